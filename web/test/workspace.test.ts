// The run list, and where its runs come from: drops, the browser's storage, the sample and the server.
import assert from "node:assert/strict";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { audit } from "./audit";
import { browserTest, open, serve, staticSite } from "./harness";
import { storedKinds } from "./stored";
import {
  charts,
  enter,
  folder,
  legend,
  log,
  points,
  runNames,
  savedView,
  section,
  settled,
  shown,
  unfold,
  until,
} from "./study";
import { alert, button, card, drop, field, file, pick, save } from "./user";

const seeds = (algorithm: string, ...seeds: number[]): Record<string, string> =>
  Object.fromEntries(seeds.map((seed) => [`${algorithm}_seed${seed}.csv`, log(10, (i) => seed * i)]));

const colours = (page: Page): Promise<Record<string, string>> =>
  page
    .getByRole("list", { name: "Legend" })
    .evaluate((list) =>
      Object.fromEntries(
        [...list.querySelectorAll<HTMLElement>(".swatch:not(.band)")].map((swatch) => [
          swatch.parentElement?.textContent.split(" ")[0],
          swatch.style.borderTopColor,
        ]),
      ),
    );

browserTest(
  "the workspace takes more files, keeps its colours, and survives a reload without the originals",
  async (t) => {
    const url = await staticSite(t);
    const page = await open(t, url);
    const first = folder("first", seeds("sac", 1, 2));
    await drop(page, first);
    await shown(page, "2 of 2");
    await settled(page);
    const { sac = "" } = await colours(page);

    await drop(page, folder("second", seeds("a2c", 1, 2)));
    await until(page, async () => Object.keys(await colours(page)), ["a2c", "sac"]);
    assert.equal((await colours(page)).sac, sac);

    // A folder that comes again replaces its copy, and another of the same name goes beside it.
    appendFileSync(join(first, "sac_seed1.csv"), "1100,11,0\n");
    writeFileSync(
      join(first, "sac_seed3.csv"),
      log(10, (i) => 3 * i),
    );
    await drop(page, first);
    await shown(page, "5 of 5");
    await drop(page, folder("second", { "a2c_seed1.csv": log(10, (i) => -i) }));
    await shown(page, "6 of 6");

    const steps = (): Promise<number> => page.evaluate(() => history.length);
    const before = await steps();
    await field(page, "Filter runs").fill("sac");
    await shown(page, "3 of 6");
    await until(page, steps, before + 1);
    await settled(page);
    rmSync(first, { recursive: true });
    await page.goto("about:blank");
    await page.goto(url); // with no view in the address
    await shown(page, "3 of 6");
    await until(page, () => colours(page), { sac });

    await section(page, "Import").click();
    await button(page, "Close second").click();
    await shown(page, "3 of 4");
    await button(page, "Close all logs").click();
    await button(page, "Open sample data").waitFor();
    await until(page, () => page.evaluate(() => location.hash), "#analyse");
    await until(page, () => storedKinds(page), []);
    await page.reload();
    await button(page, "Open sample data").waitFor();
  },
);

browserTest("the empty page offers the sample, which makes way for the user's own logs, and training", async (t) => {
  const page = await open(t, await staticSite(t));
  await button(page, "Train now").click();
  await button(page, "Train").waitFor();
  await page.goBack();
  await button(page, "Open sample data").click();
  await charts(page).nth(1).waitFor();
  assert.ok((await legend(page)).filter((entry) => /n = \d/.test(entry)).length > 1);
  await drop(page, folder("mine", seeds("ppo", 1)));
  await shown(page, "1 of 1");
});

browserTest("a view is saved to a file and opened again, and a bad file or address loses nothing", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, folder("logs", { ...seeds("ppo", 1, 2), ...seeds("sac", 1, 2) }));
  await field(page, "Filter runs").fill("ppo");
  await shown(page, "2 of 4");
  const saved = await save(page, "Save view");
  for (const give of [() => pick(page, "Open view", saved), () => drop(page, saved)]) {
    await button(page, "Reset view").click();
    await shown(page, "4 of 4");
    await give();
    await shown(page, "2 of 4");
    assert.equal(await field(page, "Filter runs").inputValue(), "ppo");
  }
  await pick(page, "Open view", file("later.json", '{"version": 99}'));
  await alert(page, /later.json cannot be opened.*version 99/);
  await page.goto(page.url().slice(0, -6));
  await alert(page, /view in the address.*cut/);
  await shown(page, "2 of 4");
});

browserTest("2,000 runs are listed, sorted, ticked and filtered", async (t) => {
  const rows = Array.from({ length: 2000 }, (_, i) =>
    [1, 2].map((step) => `${i % 2 ? "sac" : "ppo"},${i >> 1},${step},${i}\n`),
  );
  const page = await open(t, await staticSite(t));
  await drop(page, file("all.csv", `algorithm,seed,step,reward\n${rows.flat().join("")}`));
  await shown(page, "2,000 of 2,000");
  const list = card(page, "Table of runs");
  const boxes = list.getByRole("checkbox");
  const seedsListed = async (): Promise<string[]> => list.locator("td:nth-child(3)").allTextContents();
  assert.ok((await boxes.count()) < 60, "only the rows in sight exist");
  assert.deepEqual((await seedsListed()).slice(8, 12), ["8", "9", "10", "11"]);
  await boxes.first().press("End");
  await list.locator('[aria-rowindex="2001"]:focus-within').waitFor();
  await page.keyboard.press("Home");
  await button(list, "Seed").click();
  await button(list, "Seed").click();
  await until(page, async () => (await seedsListed()).slice(0, 3), ["999", "999", "998"]);

  await boxes.nth(1).click();
  await boxes.nth(5).click({ modifiers: ["Shift"] });
  await shown(page, "1,995 of 2,000");
  for (const [name, count] of [
    ["Invert", "5"],
    ["None", "0"],
    ["All", "2,000"],
  ] as const) {
    await button(page, name).click();
    await shown(page, `${count} of 2,000`);
  }
  await page.getByRole("checkbox", { name: /^Group sac/i }).click();
  await shown(page, "1,000 of 2,000");
  await boxes.nth(2).hover();
  await list.getByRole("button", { name: /^Only/ }).click();
  await shown(page, "1 of 2,000");
  await button(page, "All").click();

  await field(page, "Filter runs").fill("SAC");
  await shown(page, "1,000 of 2,000");
  await field(page, "Filter runs").fill("SAC|(");
  await page.getByText("The filter is not a regular expression").waitFor();
  await shown(page, "1,000 of 2,000");
});

browserTest("runs are renamed, regrouped and recoloured, aliased across libraries, and joined", async (t) => {
  const page = await open(t, await staticSite(t));
  const other = (text: string): string => text.replace("length", "ep_len");
  await drop(
    page,
    folder("logs", {
      "ppo_Ant-v4_seed1.csv": log(20, (i) => i),
      "sac_Ant-v5_seed1.csv": other(log(10, (i) => i)),
      "sac_Ant-v5_seed1_resumed.csv": other(log(10, (i) => i, 11)),
    }),
  );
  await shown(page, "3 of 3");
  await section(page, "Import").click();
  await field(page, "Task as logged").selectOption("Ant-v5");
  await enter(page, "Task shown as", "Ant-v4");
  await button(page, "Remove the alias of Ant-v5").waitFor();
  await field(page, "Column as logged").selectOption("ep_len");
  await enter(page, "Column shown as", "length");
  await field(page, "This run").selectOption({ index: 2 });
  await field(page, "Is continued by").selectOption({ index: 3 });
  await button(page, "Join these").click();
  await shown(page, "2 of 2");
  await audit(page, "aliases and joins");

  await section(page, "Curves").click();
  await page.getByRole("checkbox", { name: "length" }).click();
  await until(page, () => page.locator(".chart-panel h3").allTextContents(), ["Ant-v4", "Ant-v4"]);
  await until(page, () => page.locator(".plate").last().locator(".legend .swatch:not(.band)").count(), 2);

  await card(page, "Table of runs").getByRole("button", { name: /^sac/ }).click();
  await enter(page, "Name", "second try");
  await page.getByLabel("Exclude from every result").click();
  await enter(page, "Reason, which is listed with the results", "wrong commit");
  await audit(page, "a run's dialog");
  await page.keyboard.press("Escape");
  await page.getByText(/1 run excluded: .*\(wrong commit\)/).waitFor();
  assert.ok((await runNames(page)).includes("second try"));

  await unfold(page, "Grouping");
  await field(page, "Colour by").selectOption("A pattern in the name…");
  await enter(page, "Colour by what this pattern captures", "(unclosed");
  await page
    .locator(".fault")
    .getByText(/unclosed/)
    .waitFor();
  await enter(page, "Colour by what this pattern captures", "_(see)d");
  await button(page, "see").click();
  await enter(page, "Colour as text", "#102030");
  await page.keyboard.press("Escape");
  await page.locator('.legend .swatch[style*="rgb(16, 32, 48)"]').first().waitFor();
});

browserTest("`serve PATH` charts its folders, follows them and keeps the zoom, also across a restart", async (t) => {
  const logs = folder("growing", seeds("ppo", 1));
  const server = await serve(t, logs);
  const page = await open(t, server.url);
  await page.getByText("Following growing on the server.").waitFor();
  assert.equal(page.workers().length, 0, "the browser reads nothing");
  await charts(page).press("-");
  const { zoom } = await savedView(page);
  assert.deepEqual(zoom, [-350, 1450]);
  await button(page, "Table").click();
  const last = async (): Promise<unknown> => (await points(page, /reward|return/i)).at(-1);

  appendFileSync(join(logs, "ppo_seed1.csv"), "1100,77,0\n");
  await until(page, last, "77");
  await server.kill();
  appendFileSync(join(logs, "ppo_seed1.csv"), "1200,88,0\n");
  writeFileSync(
    join(logs, "sac_seed1.csv"),
    log(10, () => 99),
  );
  await server.restart();
  await shown(page, "2 of 2");
  await until(page, async () => (await points(page, /reward|return/i)).includes("88"), true);
  assert.deepEqual((await savedView(page)).zoom, zoom);

  await drop(page, folder("mine", seeds("dqn", 1, 2, 3)));
  await shown(page, "3 of 3");
  await page.getByText("Kept in this browser").waitFor();
  await page.reload();
  await shown(page, "3 of 3");
  await button(page, "Show the server's logs").click();
  await shown(page, "2 of 2");
  await page.reload();
  await shown(page, "2 of 2");

  const stranger = await open(t, new URL("/", server.url).href);
  await stranger
    .getByText(/need its token/)
    .filter({ visible: true })
    .waitFor();
  assert.equal(await charts(stranger).count(), 0);
});
