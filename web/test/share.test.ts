// An analysis, shared in each of the three ways.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { audit, tabTo } from "./audit";
import { engines, Tab } from "./engines";
import { browserTest, open, PLAIN_HOST, rollscope, serve, staticSite } from "./harness";
import { tempDir } from "./scratch";
import {
  assertUnharmed,
  dialog,
  HOSTILE,
  htmlFile,
  link,
  payloadOf,
  plain,
  read,
  shortLink,
  startSharing,
} from "./sharing";
import { charts, enter, folder, legend, log, section, settled, shown, until } from "./study";
import { alert, button, card, drop, field, file, goTo, save, table } from "./user";

/** Two groups of three noisy runs. Their settings name a machine, a folder and a secret. */
function logs(): string {
  const files: Record<string, string> = {};
  for (const [a, algo] of [HOSTILE, "PPO"].entries()) {
    for (const seed of [1, 2, 3]) {
      const reward = (row: number): number =>
        (a + 1) * 100 * (1 - Math.exp(-row / 500)) + 30 * Math.sin(row * row + seed);
      const private_ = {
        hostname: `gpu-box-${seed}`,
        log_dir: `/home/alice/out/${a}${seed}`,
        api_token: "s3cret",
      };
      files[`${a}/seed${seed}/progress.csv`] = log(2000, reward).replace(
        /^(?=.)/gm,
        (_, at) => `${at ? algo : "algorithm"},`,
      );
      files[`${a}/seed${seed}/config.json`] = JSON.stringify({ env: "Hopper-v4", seed, ...private_ });
    }
  }
  return folder("runs", files);
}

const LEGEND = [`${HOSTILE} n = 3`, "PPO n = 3", "95% interval of the mean"];
const PRIVATE = /gpu-box|alice|s3cret|rollscope-\w{6}\/|127\.0\.0\.1/;

async function scores(page: Page): Promise<unknown> {
  await section(page, "Compare").click();
  return table(page, "Table of Mean score on each task");
}

/** The reader sees the sender's curves, can point at them, and finds the sender's scores. */
async function assertSame(page: Page, wanted: unknown): Promise<void> {
  await until(page, () => legend(page), LEGEND);
  await charts(page).first().tap();
  await page.getByRole("tooltip").getByText(HOSTILE).waitFor();
  await assertUnharmed(page);
  assert.deepEqual(await scores(page), wanted);
}

async function sender(page: Page): Promise<unknown> {
  await until(page, () => legend(page), LEGEND);
  const wanted = await scores(page);
  await section(page, "Curves").click();
  await settled(page);
  return wanted;
}

browserTest(
  "a link holds a reduced analysis, is copied over plain HTTP, and leaves the reader's work alone",
  async (t) => {
    const site = plain(await staticSite(t));
    const page = await open(t, site);
    assert.equal(await page.evaluate(() => isSecureContext || "clipboard" in navigator), false);
    await drop(page, logs());
    const wanted = await sender(page);

    await tabTo(page, button(page, "Share"));
    await page.keyboard.press("Enter");
    const url = await link(page);
    assert.ok(url.startsWith(`${site}#link/`) && url.length > 1700 && url.length <= 2000, `${url.length} characters`);
    assert.doesNotMatch(payloadOf(url), PRIVATE);
    await dialog(page)
      .getByText(`${url.length.toLocaleString("en-US")} characters`, { exact: true })
      .waitFor();
    await dialog(page).getByText("Reduced", { exact: true }).waitFor();
    await tabTo(page, button(page, "Copy"));
    await page.keyboard.press("Enter");
    await button(page, "QR code").click();
    await page.getByRole("img", { name: "QR code of the link" }).waitFor();
    await audit(page, "the dialog's link");
    await field(page, "Rollscope page that opens it").press("Control+v");
    assert.equal(await field(page, "Rollscope page that opens it").inputValue(), url);

    const phone = await read(t, url);
    await card(phone, "What was shared").getByText("Reduced", { exact: true }).waitFor();
    await assertSame(phone, wanted);
    await phone.waitForURL(/#link\/[\w-]+\/[\w-]+$/);
    await phone.reload();
    await card(phone, "Table of Mean score on each task").waitFor();
    await phone.goBack();
    await charts(phone).first().waitFor();
    await settled(phone);
    await audit(phone, "a shared analysis");

    const reader = await open(t, site);
    await drop(reader, folder("mine", { "sac_seed1.csv": log(5, (row) => row) }));
    await settled(reader);
    await reader.goto(url);
    await shown(reader, "6 of 6");
    await enter(reader, "Filter runs", "PPO");
    await shown(reader, "3 of 6");
    await goTo(reader, "Analyse");
    await reader.reload();
    await shown(reader, "1 of 1");
    assert.equal(await field(reader, "Filter runs").inputValue(), "");
  },
);

browserTest("an HTML file, from the button or the command, opens offline and exports", async (t) => {
  const runs = logs();
  const page = await open(t, plain(await staticSite(t)));
  await drop(page, runs);
  const wanted = await sender(page);
  const saved = await htmlFile(page);
  await audit(page, "the dialog's file");
  const written = join(tempDir(), "figure.html");
  rollscope("analyze", runs, "--html", written);
  const [ours, theirs] = [fileURLToPath(saved), written].map((path) => readFileSync(path, "utf8")) as [string, string];
  const parts = (html: string): string[] => html.split('<script type="text/plain" data-shared>').slice(-2);
  assert.ok(parts(ours)[0] === parts(theirs)[0], "the two files hold the same page");
  for (const html of [ours, theirs]) assert.doesNotMatch(payloadOf(parts(html)[1] ?? ""), PRIVATE);

  await assertSame(await read(t, pathToFileURL(written).href), wanted);
  const phone = await read(t, saved);
  assert.equal(await phone.getByText("Reduced", { exact: true }).count(), 0);
  await assertSame(phone, wanted);
  await settled(phone);
  await audit(phone, "an HTML file");
  const report = rollscope<{ runs: unknown[] }>("analyze", await save(phone, "Save the data"));
  assert.equal(report.runs.length, 6);
  await button(phone, "Export").click();
  await phone
    .getByRole("dialog")
    .locator("img[src^='blob:']")
    .first()
    .evaluate((image: HTMLImageElement) => image.decode());

  for (const length of [ours.length / 2, ours.length - 1000]) {
    await alert(await read(t, pathToFileURL(file("cut.html", ours.slice(0, length))).href), "file is cut short");
  }
});

for (const engine of engines) {
  browserTest(
    `an HTML file opens in ${engine.name}`,
    async () => {
      const path = join(tempDir(), "figure.html");
      rollscope("analyze", logs(), "--html", path);
      await Tab.open(engine, tempDir(), async (tab) => {
        await tab.goto(pathToFileURL(path).href);
        assert.equal((await tab.read("//*[@aria-label='Legend']/li[1]")).trim(), LEGEND[0]);
      });
    },
    engine.lacking,
  );
}

browserTest("a short link opens without the token, outlasts a restart, and is revoked", async (t) => {
  const server = await serve(t, logs(), "--allow-host", PLAIN_HOST);
  const page = await open(t, plain(server.url));
  const wanted = await sender(page);
  await startSharing(page, "Short link");
  await page.getByLabel("Add the metrics and settings").check();
  const url = await shortLink(page, HOSTILE);
  assert.match(url, /^http:\/\/rollscope\.test:\d+\/s\/[\w-]{20,}$/);
  await dialog(page).getByRole("link", { name: HOSTILE }).waitFor();
  await audit(page, "the dialog's short links");
  await assertUnharmed(page);
  const stored = await fetch(url.replace(PLAIN_HOST, "127.0.0.1").replace("/s/", "/shares/"));
  const payload = payloadOf(Buffer.from(await stored.arrayBuffer()).toString("base64url"));
  assert.match(payload, /length/);
  assert.doesNotMatch(payload, PRIVATE);

  await server.restart();
  const phone = await read(t, url);
  await assertSame(phone, wanted);
  assert.equal(await phone.getByText(/token/i).filter({ visible: true }).count(), 0);

  await button(page, `Revoke ${HOSTILE}`).click();
  await dialog(page).getByText("None.").waitFor();
  phone.removeAllListeners("console"); // which reports the server's 404
  await phone.reload();
  await alert(phone, "has been revoked");
});

browserTest("a link made on this computer says so, and takes a hosted page's address without its token", async (t) => {
  const page = await open(t, (await serve(t, logs())).url);
  await settled(page);
  assert.doesNotMatch(await link(page), /token/);
  await dialog(page).getByText("opens only on this computer").waitFor();
  await enter(page, "Rollscope page that opens it", "ftp://example.org");
  await alert(page, "Give the address");
  await enter(page, "Rollscope page that opens it", " https://me:pw@example.org/lab/?token=abc#train ");
  assert.match(await link(page), /^https:\/\/example\.org\/lab\/#link\/[\w-]+$/);
  assert.equal(await dialog(page).getByText("opens only on this computer").count(), 0);
  await field(page, "Length to aim for").selectOption("8000");
  await dialog(page).getByText("may cut a link").waitFor();
  const { length } = await link(page);
  assert.ok(length > 2000 && length <= 8000, `${length} characters`);
});

browserTest("a link of the first release opens, and a cut, damaged or newer one says so", async (t) => {
  const site = await staticSite(t);
  const text = readFileSync("../cli/testdata/analysis1.txt", "utf8").trim();
  const page = await read(t, `${site}#link/${text}).`);
  await until(page, () => legend(page), LEGEND);
  const changed = `${text.slice(0, 99)}${text[99] === "A" ? "B" : "A"}${text.slice(100)}`;
  for (const [fragment, message] of [
    [`link/${text.slice(0, text.length / 2)}`, /cut short: only 49% of it arrived/],
    [`link/${changed}`, /damaged/],
    ["link", /cut short/],
    [`link/Ag${text.slice(2)}`, /newer Rollscope/],
    ["shared/..%2F..", /cut or mistyped/],
  ] as const) {
    await page.goto(`${site}#${fragment}`);
    await alert(page, message);
  }
  await audit(page, "a link that does not open");
});
