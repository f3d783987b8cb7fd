// The workspace over time: older and newer stores, second drops, Undo, two tabs, and a server's restarts.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { merged } from "../src/analyse/files";
import { audit } from "./audit";
import { browserTest, open, serve, staticSite } from "./harness";
import { storedKinds } from "./stored";
import { folder, log, points, section, settled, shown, until } from "./study";
import { alert, button, drop, field, save } from "./user";

const run = (seed: number): string => log(10, (i) => seed * i);

const seeds = (algorithm: string, ...seeds: number[]): Record<string, string> =>
  Object.fromEntries(seeds.map((seed) => [`${algorithm}_seed${seed}.csv`, run(seed)]));

async function give(page: Page, path: string, runs: string): Promise<void> {
  await drop(page, path);
  await shown(page, runs);
  await settled(page);
}

test("a folder replaces the one that is open only if it is the same", async () => {
  const files = (date: number, texts: Record<string, string>) =>
    Object.entries(texts).map(([name, text]) => ({
      path: `x/${name}`,
      file: new File([text], "", { lastModified: date }),
    }));
  const open = files(1, { "a.csv": run(1), "b.csv": run(2), "c.csv": run(3), "config.json": "{}" });
  const after = async (date: number, texts: Record<string, string>): Promise<string> =>
    (await merged(open, files(date, texts)))
      .map(({ path }) => path.replace(/^x\/|\.\w+$/g, ""))
      .sort()
      .join();
  const others = { "d.csv": run(4), "e.csv": run(5), "f.csv": run(6) };
  assert.equal(await after(1, { "a.csv": run(1), ...others }), "a,d,e,f", "a log that is untouched");
  assert.equal(await after(2, { "a.csv": `${run(1)}9,9,9\n`, ...others }), "a,d,e,f", "a log that has grown");
  assert.equal(await after(2, { "a.csv": run(1), "b.csv": run(2) }), "a,b", "a copy");
  assert.equal(await after(2, { "config.json": "{}", "d.csv": run(4) }), "a,b,c,config,d", "only the same settings");
  assert.equal(await after(2, { "d.csv": run(4) }), "a,b,c,config,x (2)/x/d", "nothing in common");
  assert.equal(await after(1, { "a.csv": run(7) }), "a,b,c,config,x (2)/x/a", "other logs under the same names");
});

// The samples are spelt out, so that a change of the stored format cannot pass unnoticed.
for (const version of [1, 2]) {
  browserTest(
    `a workspace of version ${version} opens whole, takes more, and says if storing it was cut off`,
    async (t) => {
      const site = await staticSite(t);
      const page = await open(t, `${site}learn.html`);
      await page.evaluate(
        async ({ version, text }) => {
          const opening = indexedDB.open("rollscope-workspace", version);
          opening.onupgradeneeded = () => {
            const [files, state] = ["files", "state"].map((name) => opening.result.createObjectStore(name));
            const chunks = version > 1 && opening.result.createObjectStore("chunks");
            const bytes = new TextEncoder().encode(text).buffer;
            for (const path of ["logs/ppo_1.csv", "logs/sac_1.csv"]) {
              files?.put(chunks ? { stamp: 1.5, size: bytes.byteLength, lastModified: 0 } : new File([text], ""), path);
              if (chunks) for (const at of [0, 30]) chunks.put(bytes.slice(at, at ? undefined : 30), [path, 1.5, at]);
            }
            state?.put('{"version":1,"filter":"sac"}', "view");
            state?.put(true, "unfinished");
          };
          await new Promise((opened) => opening.addEventListener("success", opened));
        },
        { version, text: log(3, (i) => 7 * i) },
      );
      await page.goto(site);
      await shown(page, "1 of 2");
      await alert(page, "Drop them again");
      await button(page, "Table").click();
      assert.deepEqual(await points(page, "Raw"), ["7", "14", "21"]);
      await give(page, folder("more", seeds("sac", 2)), "2 of 3");
      await page.reload();
      await shown(page, "2 of 3");
    },
  );
}

browserTest("a workspace that a newer release stored is refused by name", async (t) => {
  const site = await staticSite(t);
  const page = await open(t, `${site}learn.html`);
  await page.evaluate(
    () => new Promise((opened) => indexedDB.open("rollscope-workspace", 3).addEventListener("success", opened)),
  );
  await page.goto(site);
  await alert(page, "A newer Rollscope has stored data");
});

browserTest("files are stored as bytes, also one that takes several transactions", async (t) => {
  const page = await open(t, await staticSite(t));
  const padding = "x".repeat(10_000);
  const rows = Array.from({ length: 1700 }, (_, i) => `${i + 1},${i + 1},${padding}\n`);
  const logs = folder("large", { "ppo.csv": `step,reward,note\n${rows.join("")}` });
  await give(page, logs, "1 of 1");
  assert.deepEqual(await storedKinds(page), ["ArrayBuffer", "Object"]);
  rmSync(logs, { recursive: true });
  await page.reload();
  await page.getByRole("application").press("End");
  await page.getByRole("tooltip").getByText("1,700").first().waitFor();
});

browserTest("a run that was deleted on disk goes when its folder is dropped again", async (t) => {
  const page = await open(t, await staticSite(t));
  const logs = folder("logs", seeds("ppo", 1, 2, 3));
  await give(page, logs, "3 of 3");
  await give(page, folder("other", seeds("sac", 1)), "4 of 4");
  rmSync(join(logs, "ppo_seed2.csv"));
  await give(page, logs, "3 of 3");
  await page.getByText("Closed 1 file that the dropped folder no longer holds.").waitFor();
  await button(page, "Undo").click();
  await shown(page, "4 of 4");
  await settled(page);
  await give(page, logs, "3 of 3");
  await page.reload();
  await shown(page, "3 of 3");
});

browserTest("Undo brings back closed logs and their view, though the originals are gone", async (t) => {
  const page = await open(t, await staticSite(t));
  const logs = folder("logs", seeds("ppo", 1, 2));
  await give(page, logs, "2 of 2");
  await give(page, folder("other", seeds("sac", 1)), "3 of 3");
  await field(page, "Filter runs").fill("ppo");
  await shown(page, "2 of 3");
  rmSync(logs, { recursive: true });

  await button(page, "Close all logs").click();
  await button(page, "Open sample data").waitFor();
  await until(page, () => storedKinds(page), []);
  await audit(page, "closed logs");
  await button(page, "Undo").click();
  await shown(page, "2 of 3");

  await section(page, "Import").click();
  await button(page, "Close other").click();
  await shown(page, "2 of 2");
  await button(page, "Undo").click();
  await shown(page, "2 of 3");
  await settled(page);
  await page.reload();
  await shown(page, "2 of 3");
});

browserTest("two tabs have one workspace, before a reload and after", async (t) => {
  const site = await staticSite(t);
  const first = await open(t, site);
  const second = await first.context().newPage();
  await second.goto(site);
  async function both(runs: string): Promise<void> {
    for (const page of [first, second]) await shown(page, runs);
    for (const page of [first, second]) await settled(page);
  }
  await Promise.all([drop(first, folder("a", seeds("ppo", 1, 2))), drop(second, folder("b", seeds("sac", 1)))]);
  await both("3 of 3");
  await drop(second, folder("a", { "ppo_seed1.csv": run(9) }));
  await both("4 of 4");

  await button(first, "Close all logs").click();
  await button(second, "Open sample data").waitFor();
  await drop(second, folder("c", seeds("dqn", 1, 2)));
  await both("2 of 2");
  await Promise.all([first.reload(), second.reload()]);
  await both("2 of 2");
});

browserTest("an open page follows again after each restart of the server", async (t) => {
  const logs = folder("growing", seeds("ppo", 1));
  let server = await serve(t);
  const page = await open(t, server.url);
  await button(page, "Open sample data").waitFor();
  server = await server.restart(logs);
  await shown(page, "1 of 1");

  for (const [i, end] of (["stop", "kill", "stop"] as const).entries()) {
    await server[end]();
    await page.getByText("Reconnecting…").waitFor();
    server = await server.restart();
    await page.getByText("Server connected").waitFor();
    writeFileSync(join(logs, `ppo_seed${i + 2}.csv`), run(i + 2));
    await shown(page, `${i + 2} of ${i + 2}`);
    await settled(page);
    assert.deepEqual(await page.getByRole("alert").allTextContents(), []);
  }
});

browserTest("an open Export dialog follows the logs, also after a restart", async (t) => {
  const logs = folder("growing", seeds("ppo", 1));
  const server = await serve(t, logs);
  const page = await open(t, server.url);
  await button(page, "Export").click();
  const plotted = async (): Promise<string> => readFileSync(await save(page, "Plotted data"), "utf8");
  assert.doesNotMatch(await plotted(), /sac/i);

  await server.stop();
  await page.getByText("Reconnecting…").waitFor();
  await server.restart();
  await page.getByText("Server connected").waitFor();
  writeFileSync(join(logs, "sac_seed1.csv"), run(2));
  await until(page, async () => /sac/i.test(await plotted()), true);
});
