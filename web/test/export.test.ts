import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import type { Locator, Page } from "playwright-core";
import { audit, tabTo } from "./audit";
import { browserTest, open, rollscope, serve, staticSite } from "./harness";
import { tempDir } from "./scratch";
import { enter, savedView } from "./study";
import { alert, button, drop, field, file, save, train } from "./user";

const HOSTILE = "<img src=x onerror=alert(1)> & $\\x{1}";

/** Writes the folder "runs": two algorithms on three tasks, five seeds each. */
function runs(): string {
  const folder = join(tempDir(), "runs");
  mkdirSync(folder);
  for (const [a, algorithm] of ["ppo", "dqn"].entries()) {
    for (const [k, task] of ["Acrobot-v1", "CartPole-v1", "Pendulum-v1"].entries()) {
      for (let seed = 1; seed <= 5; seed++) {
        const rows = Array.from({ length: 200 }, (_, i) => {
          const value = 100 * (k + 1) * Math.tanh(i / (40 + 30 * a + 4 * seed)) + 15 * Math.sin(i * i * seed + k);
          return `${5000 * (i + 1)},${value.toFixed(3)}\n`;
        });
        writeFileSync(join(folder, `${algorithm}_${task}_seed${seed}.csv`), `step,return\n${rows.join("")}`);
      }
    }
  }
  return folder;
}

async function openExport(page: Page): Promise<Locator> {
  await button(page, "Export").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  await drawn(page);
  return dialog;
}

const drawn = (page: Page): Promise<void> => page.locator('.export-preview[aria-busy="false"] img').waitFor();

/** Downloads every file, and compares each with what the command line writes for the view. */
async function assertSameFiles(page: Page, logs: string, view: object): Promise<Record<string, Uint8Array>> {
  const files = unzipSync(readFileSync(await save(page, "Download all")));
  const out = tempDir();
  rollscope("analyze", logs, "--view", file("view.json", JSON.stringify(view)), "--out", out);
  const reports = ["rollscope_report.json", "rollscope_scores.csv"];
  assert.deepEqual([...Object.keys(files), ...reports].sort(), readdirSync(out).sort());
  const differing = Object.entries(files).filter(([name, content]) => !readFileSync(join(out, name)).equals(content));
  assert.deepEqual(
    differing.map(([name]) => name),
    [],
  );
  return files;
}

browserTest("what is edited and downloaded in the page is what the command line rebuilds, byte for byte", async (t) => {
  const logs = runs();
  const page = await open(t, await staticSite(t));
  await drop(page, logs);
  await button(page, "Export").waitFor();
  const loaded = (): Promise<boolean> =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("export.wasmz")));
  assert.equal(await loaded(), false);
  const dialog = await openExport(page);

  await button(dialog, "3.25 in").click();
  await enter(page, "Font size (pt)", "7");
  await field(page, "Typeface").selectOption("Serif");
  await enter(page, "Y axis title", HOSTILE);
  await enter(page, "Title of CartPole-v1", "Größe τ");
  await enter(page, "Columns", "2");
  await field(page, "Show Acrobot-v1").uncheck();
  await button(dialog, "Move Pendulum-v1 earlier").click();
  await button(dialog, "SVG").click();
  const svg = readFileSync(await save(page, "Download SVG"));
  const texts = await page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("text")].map((e) => e.textContent),
    svg.toString(),
  );
  assert.deepEqual(
    texts.filter((text) => /-v1|τ/.test(text)),
    ["Pendulum-v1", "Größe τ"],
  );
  assert.ok(texts.join("").replaceAll(" ", "").includes(HOSTILE.replaceAll(" ", "")), texts.join("\n")); // it is wrapped
  await drawn(page);
  const picture = dialog.getByRole("img", { name: /^Preview/ });
  assert.equal(await picture.evaluate((image: HTMLImageElement) => image.decode().then(() => image.naturalWidth)), 312);
  assert.match(await field(page, "Caption").inputValue(), /Based on 30 runs.*Rollscope [^;]+; SHA-256/);

  await button(dialog, "PDF").click();
  const pdf = readFileSync(await save(page, "Download PDF"));
  await button(dialog, "Tables").click();
  const latex = readFileSync(await save(page, "Download LaTeX"));
  assert.equal(await field(page, "LaTeX").inputValue(), latex.toString());
  const plotted = readFileSync(await save(page, "Plotted data"));

  await button(dialog, "Close").click();
  const view = await savedView(page);
  assert.deepEqual(view.export, { width: 3.25, font_size: 7, serif: true });
  await openExport(page);
  const files = await assertSameFiles(page, logs, view);
  const single = {
    "figure_curves_return.svg": svg,
    "figure_curves_return.pdf": pdf,
    "table_scores.tex": latex,
    "plotted.csv": plotted,
  };
  for (const [name, content] of Object.entries(single))
    assert.ok(content.equals(files[`rollscope_${name}`] ?? assert.fail(name)), name);
});

browserTest("figures from the server's logs, and from an HTML file, are exported too", async (t) => {
  const logs = runs();
  const served = await open(t, (await serve(t, logs)).url);
  await openExport(served);
  const files = await assertSameFiles(served, logs, {});

  const html = join(tempDir(), "shared.html");
  rollscope("analyze", logs, "--html", html);
  const shared = await open(t, `file://${html}`);
  await openExport(shared);
  const pdf = readFileSync(await save(shared, "Download PDF"));
  assert.ok(pdf.equals(files["rollscope_figure_curves_return.pdf"] ?? assert.fail()));
});

browserTest("the dialog can be used by everyone, and says what it could not draw", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, runs());
  const dialog = await openExport(page);
  await tabTo(page, field(page, "Title of CartPole-v1"));
  await page.keyboard.type("実験\n");
  await dialog.getByRole("status").getByText("code points such as [5B9F] stand in").waitFor();
  await audit(page, "exporting a figure");
  await page.setViewportSize({ width: 360, height: 700 });
  assert.ok(await dialog.evaluate((element) => element.scrollWidth <= element.clientWidth));

  await button(dialog, "PNG").click();
  await enter(page, "Resolution (dpi)", "1200");
  await enter(page, "Panel height (in)", "10");
  await alert(page, "lower the resolution");
  await enter(page, "Resolution (dpi)", "72");
  const png = readFileSync(await save(page, "Download PNG"));
  assert.equal(png.readUInt32BE(16), 5.5 * 72);

  await button(dialog, "Tables").click();
  await button(dialog, "Markdown").click();
  await enter(page, "Title", "Final return");
  assert.match(readFileSync(await save(page, "Download Markdown"), "utf8"), /^\| ppo \|.*^Table: Final return\./ms);
  await audit(page, "exporting a table");
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  assert.ok(await button(page, "Export").evaluate((element) => element === document.activeElement));
});

browserTest("a downloaded run has the graphs that the command line draws", async (t) => {
  const out = tempDir();
  rollscope("train", "ppo-cartpole", "--seed", "3", "--frames", "4000", "--sessions", "1", "--out", out);
  const page = await open(t, await staticSite(t));
  await train(page, { spec: "ppo-cartpole", seed: 3, frames: 4000, sessions: 1 });
  const graphs = Object.entries(unzipSync(readFileSync(await save(page, "Download run"))))
    .filter(([name]) => name.endsWith(".png"))
    .map(([name, content]) => ({ name: name.slice(name.indexOf("/") + 1), content }));
  const native = readdirSync(out, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".png"));
  assert.ok(native.length > 5);
  assert.deepEqual(graphs.map(({ name }) => name).sort(), native.sort());
  for (const { name, content } of graphs) assert.ok(readFileSync(join(out, name)).equals(content), name);
});
