// Students bring Firefox and Safari. Each must compute what native Go computes, and open what Chromium shares.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import type { Setup } from "../src/lessons/protocol";
import { finish, handIn, phase, sample, storedLinks } from "./classroom";
import { engines, Tab } from "./engines";
import { browserTest, open, staticSite } from "./harness";
import { executablePath } from "./host";
import { tempDir } from "./scratch";
import { link } from "./sharing";
import { log, section, settled } from "./study";
import { drop, file } from "./user";

/** The first run of each lesson that native Go has recorded. */
const recorded = (JSON.parse(sample("hashes.json")) as { setup: Setup; steps: number; hash: string }[]).filter(
  ({ setup }, i, all) => setup.lesson !== all[i - 1]?.setup.lesson,
);

/** A script that trains them all again in the page, and returns their hashes. */
function rerun(): string {
  const folder = "../core/lesson/lessons";
  const lessons = readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, "utf8"));
  const { outputFiles } = buildSync({
    entryPoints: ["test/rerun.ts"],
    bundle: true,
    define: { LESSONS: `[${lessons.join()}]` },
    globalName: "rerun",
    write: false,
  });
  return `() => { ${outputFiles[0]?.text}; return rerun.hashes(${JSON.stringify(recorded)}); }`;
}

const native = recorded.map(({ hash }) => hash);

browserTest("every lesson gives native Go's bits in Chromium", async (t) => {
  const page = await open(t, `${await staticSite(t)}learn.html`);
  assert.deepEqual(await page.evaluate(`(${rerun()})()`), native);
});

const logs = ["ppo", "dqn"].flatMap((algorithm, a) =>
  [1, 2, 3].map((seed) =>
    file(
      `${algorithm}_CartPole-v1_seed${seed}.csv`,
      log(40, (row) => (row * (a + 1)) / 3 + Math.sin(row * seed)),
    ),
  ),
);

const press = (name: string): string => `//button[normalize-space()="${name}" and not(@aria-disabled="true")]`;
const saying = (text: string): string => `//*[text()[contains(., "${text}")]]`;
const LINK = '//dialog//label[.="Link"]/following::input[1]';
const SCORES = '//*[contains(@class, "results")]//*[@aria-busy="false"]//table[contains(., "n = 3")]';

/** No driver can drag from the desktop, so the page is sent the event that such a drag ends in. */
function dropFiles(files: { name: string; text: string }[]): void {
  const dataTransfer = new DataTransfer();
  for (const { name, text } of files) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}

for (const engine of engines) {
  const skip = engine.lacking ?? (!executablePath && "needs Chromium, on PATH or named by CHROMIUM");
  test(`a lesson, a drop and shared links give the same bits in ${engine.name}`, {
    skip,
    timeout: 900_000,
  }, async (t) => {
    const site = await staticSite(t);
    const chromium = await open(t, `${site}learn.html#bandits`);
    await phase(chromium, "Ready");
    await finish(chromium);
    const handedIn = await handIn(chromium, "Ada");
    await chromium.goto(site);
    await drop(chromium, ...logs);
    await settled(chromium);
    await section(chromium, "Compare").click();
    const scores = await chromium.locator(`xpath=${SCORES}`).first().textContent();
    const shared = await link(chromium);
    await chromium.close();

    await Tab.open(engine, tempDir(), async (tab) => {
      await tab.goto(`${site}learn.html#bandits`);
      await tab.click('//option[.="Fastest"]');
      await tab.click(press("Play"));
      await tab.read(saying("Finished"));
      await tab.read(saying("The agent after 2,000 pulls"));
      await tab.click(press("Hand in"));
      await tab.type('//label[.="Your name"]/following::input[1]', "Ada");
      assert.equal(await tab.read(`${LINK}[ancestor::*[@aria-busy="false"]]`, "value"), handedIn);
      assert.deepEqual(await tab.evaluate(rerun(), null), native);

      await tab.goto(`${site}learn.html${storedLinks()[1]}`);
      await tab.read('//p[contains(., "Zoë handed in, reproduced bit for bit")]');

      await tab.goto(site);
      await tab.read(press("Open files"));
      await tab.evaluate(
        dropFiles,
        logs.map((path) => ({ name: basename(path), text: readFileSync(path, "utf8") })),
      );
      await tab.click(press("Compare"));
      assert.equal(await tab.read(SCORES), scores);
      await tab.click(press("Share"));
      assert.equal(await tab.read(LINK, "value"), shared);

      // WebKit's driver has a private window, which refuses to store a Blob.
      await tab.read('//*[@data-storing="false"]');
      await tab.goto(site);
      assert.equal(await tab.read(SCORES), scores);

      await tab.goto(shared);
      await tab.read('//*[@aria-label="What was shared"]');
      assert.equal(await tab.read(SCORES), scores);
    });
  });
}
