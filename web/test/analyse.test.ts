import assert from "node:assert/strict";
import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import type { Report, Session, Trial } from "../src/protocol/report";
import { browserTest, lacksShared, open, rollscope, shared, staticSite } from "./harness";
import { alert, button, card, drop, field, file, number, pick, save, table } from "./user";

const json = <T>(path: string): T => JSON.parse(readFileSync(path, "utf8"));

function near(got: number, want: number, tolerance: number, what: string): void {
  assert.ok(Math.abs(got - want) <= tolerance * Math.abs(want), `${what} is ${got}, want ${want}`);
}

/** A log whose return climbs by `slope` a row for ten rows, and whose episodes shorten. */
const log = (slope: number): string =>
  `step,reward,length\n${Array.from({ length: 10 }, (_, i) => `${100 * (i + 1)},${slope * (i + 1)},${9 - i}\n`).join("")}`;

const seeds = (): string[] => [1, 2, 3].map((seed) => file(`ppo_seed${seed}.csv`, log(seed)));

const runs = async (page: Page, column: string): Promise<unknown[]> =>
  (await table(page, "Table of runs")).map((row) => row[column]);

const cell = (page: Page, text: string): Promise<void> =>
  card(page, "Table of runs").getByRole("cell", { name: text, exact: true }).first().waitFor();

for (const name of ["v4.1-search", "v4.2-complete", "v4.2-interrupted"]) {
  browserTest(
    `a dropped SLM Lab folder shows the metrics of ${name}`,
    async (t) => {
      const want = json<{ folder: string; rel_tolerance: number; sessions: Session[]; trials: Trial[] }>(
        shared(`slm-lab/${name}/expected.json`),
      );
      const page = await open(t, await staticSite(t));
      await drop(page, shared(`slm-lab/${name}/${want.folder}`));
      await page
        .getByRole("img", { name: /^Chart of/ })
        .locator("canvas")
        .waitFor();
      const report = json<Report>(await save(page, "Report as JSON"));

      for (const level of ["sessions", "trials"] as const) {
        const shown = await table(page, new RegExp(`^Table of ${level}`));
        assert.equal(shown.length, want[level].length);
        const key = (row: Session | Trial): string => `${row.kind} ${row.trial} ${"session" in row ? row.session : ""}`;
        for (const row of want[level]) {
          const saved = report[level].find((other) => key(other) === key(row));
          const cells = shown.find((cells) => `${cells.Log} ${cells.Trial} ${cells.Session ?? ""}` === key(row));
          for (const [metric, value] of Object.entries(row.metrics)) {
            const what = `${metric} of ${key(row)}`;
            near(Number(saved?.metrics[metric]), Number(value), want.rel_tolerance, what);
            near(number(cells?.[metric.replaceAll("_", " ")]), Number(value), 5e-5, `the table's ${what}`);
          }
        }
      }
    },
    lacksShared,
  );
}

browserTest(
  "a file for each seed gives one banded curve, as a folder, as files or in a zip",
  async (t) => {
    const folder = shared("logs/plain/file-per-seed");
    const names = readdirSync(folder).filter((name) => name.endsWith(".csv"));
    const paths = names.map((name) => join(folder, name));
    const zip = file("logs.zip", zipSync(Object.fromEntries(names.map((n) => [n, readFileSync(join(folder, n))]))));
    const want = json<Report>(join(folder, "expected.json")).runs.map(({ series }) => series[0]?.last_y);
    const native = rollscope<Report>("analyze", ...paths).groups[0]?.tasks[0]?.mean;
    const url = await staticSite(t);
    for (const give of [
      (page: Page) => pick(page, "Open folder", folder),
      (page: Page) => pick(page, "Open files", paths),
      (page: Page) => drop(page, ...paths),
      (page: Page) => drop(page, zip),
    ]) {
      const page = await open(t, url);
      await give(page);
      const panel = card(page, "CartPole-v1");
      assert.match(await panel.getByRole("listitem").innerText(), /^PPO \(n = 3, .+\)$/);
      (await table(page, "Table of runs")).forEach((row, i) => {
        near(number(row["Last return"]), Number(want[i]), 5e-5, "the last return");
      });
      const score = json<Report>(await save(page, "Report as JSON")).groups[0]?.tasks[0]?.mean;
      for (const end of ["point", "low", "high"] as const)
        near(Number(score?.[end]), Number(native?.[end]), 1e-12, end);
      await button(panel, "Table").click();
      assert.match((await table(page, /^Table of points/))[0]?.Band ?? "", /\d to \d/);
    }
  },
  lacksShared,
);

browserTest(
  "the page reads every format as the command line does",
  async (t) => {
    const outline = ({ runs, import: { summary } }: Report): unknown => ({
      summary,
      runs: runs.map(({ series, task, seed }) => [task, seed, series.map((s) => [s.y, s.count, s.last_x, s.last_y])]),
    });
    const url = await staticSite(t);
    for (const folder of ["logs", "awkward", "slm-lab"].map(shared)) {
      const page = await open(t, url);
      await drop(page, folder);
      const report = json<Report>(await save(page, "Report as JSON"));
      assert.deepEqual(outline(report), outline(rollscope<Report>("analyze", folder)));
    }
  },
  lacksShared,
);

browserTest("a long reading can be cancelled, and a file past the limit is refused unread", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...seeds());
  const before = await table(page, "Table of runs");
  const long = file("long.csv", `step,reward\n${Array.from({ length: 1e6 }, (_, i) => `${i},${i % 7}\n`).join("")}`);
  await drop(page, ...Array<string>(200).fill(long));
  await card(page, "Analysing").getByText("bytes/s").waitFor();
  await button(card(page, "Analysing"), "Cancel").click();

  const huge = file("huge.csv", log(1));
  truncateSync(huge, 1e9 + 1); // sparse, so it takes no disk
  await drop(page, huge);
  assert.match((await table(page, "Table of warnings in Files not read"))[0]?.Reason ?? "", /limit of 1 GB/);
  assert.deepEqual(await table(page, "Table of runs"), before);
});

browserTest("the columns, the grouping and the score can be corrected in place", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...seeds());
  assert.deepEqual(await runs(page, "Last return"), ["10", "20", "30"]);

  await field(page, "Y column").selectOption("length");
  await cell(page, "length");
  assert.deepEqual(await runs(page, "Last return"), ["0", "0", "0"]);
  await field(page, "Score").selectOption("Best");
  await cell(page, "9");
  await field(page, "Score").selectOption("Final");
  await field(page, "Budget").fill("500");
  await field(page, "Budget").press("Enter");
  await card(page, "Scores").getByText("Budget: 500.").waitFor();
  assert.deepEqual(await runs(page, "Score"), ["5", "5", "5"]);
  await field(page, "X column").selectOption("reward");
  await cell(page, "30");
  assert.deepEqual(await runs(page, "Last x"), ["10", "20", "30"]);

  const legend = page.getByRole("list", { name: "Legend" }).getByRole("listitem");
  await field(page, "Lines by").selectOption("Run");
  await legend.nth(2).waitFor();
  await field(page, "Lines by").selectOption("A pattern in the name…");
  const pattern = field(page, "Lines by what this pattern captures");
  await pattern.fill("(unclosed");
  await pattern.press("Enter");
  await alert(page, /unclosed.*still shown/);
  assert.equal(await legend.count(), 3);
  await pattern.fill("_(see)d");
  await pattern.press("Enter");
  await legend.getByText(/^see \(n = 3/).waitFor();

  // New files start afresh.
  await drop(page, file("sac.csv", log(7)));
  await cell(page, "70");
  assert.equal(await field(page, "Y column").inputValue(), "");
});

browserTest("a table of baselines normalises the aggregates, and a bad one is explained", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...[1, 2, 3].map((seed) => file(`ppo_CartPole-v1_seed${seed}.csv`, log(seed))));
  const unicodeText = Buffer.from("\ufefftask\tlow\thigh\r\nCartPole-v1\t0\t40\r\n", "utf16le"); // as Excel saves it
  await pick(page, "Open baselines", file("baselines.txt", unicodeText));
  await card(page, "Table of aggregates")
    .getByText(/^0\.5 /)
    .first()
    .waitFor();
  await pick(page, "Open baselines", file("notes.txt", "no table here"));
  await alert(page, /baselines.*still shown/);
  await button(page, "Remove").click();
  await card(page, "Table of aggregates").getByText(/^20 /).first().waitFor();
});

browserTest("smoothing changes the curve and no table", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, file("ppo.csv", log(1)));
  const before = await table(page, "Table of runs");
  await button(page, "Table").click();
  await field(page, "Smoothing").fill("0.5");
  // TensorBoard's average of 1 and 2 at weight 0.5 is (0.25 + 1) / 0.75.
  await card(page, /^Table of points/)
    .getByRole("cell", { name: "1.6667" })
    .waitFor();
  assert.deepEqual(await table(page, "Table of runs"), before);
});

browserTest("a table whose columns are not recognised can be read by naming them", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, file("versuch.csv", "Zeitpunkt;Ertrag;Fehler\n1;2,5;7\n2;3,5;6\n3;4,5;5\n"));
  await alert(page, "No training log was found");
  await field(page, "X column").selectOption("Zeitpunkt");
  await field(page, "Y column").selectOption("Ertrag");
  await button(page, "Read again").click();
  assert.deepEqual(await runs(page, "Last return"), ["4.5"]);
});

browserTest("a file that is no log is named, the others load, and a bad drop keeps what is shown", async (t) => {
  const page = await open(t, await staticSite(t));
  const noise = Uint8Array.from({ length: 5000 }, (_, i) => (i * i * 31) % 256);
  await drop(page, ...seeds(), file("holiday.csv", noise), file("cut.csv", `${log(5)}1100,`));
  const warnings = await table(page, "Table of warnings in Import report");
  assert.ok(warnings.find((row) => row.File === "holiday.csv")?.Reason);
  assert.equal(warnings.find((row) => row.File === "cut.csv")?.Line, "12");
  const before = await table(page, "Table of runs");
  assert.equal(before.length, 4);

  await drop(
    page,
    file("letter.txt", "Dear all,\nthe cluster is down.\n"),
    file("broken.zip", "PK\x03\x04 and no more"),
  );
  await alert(page, /No training log was found.*still shown/);
  const refused = await table(page, "Table of warnings in Files not read");
  assert.deepEqual(refused.map((row) => row.File).sort(), ["broken.zip", "letter.txt"]);
  assert.deepEqual(await table(page, "Table of runs"), before);

  await field(page, "Y column").selectOption("length"); // the earlier files are still there to work on
  await cell(page, "length");
});

browserTest("markup in a name stays text in the legend, the tables and the tooltip", async (t) => {
  const name = "<img src=x onerror=alert(1)>{b}";
  const page = await open(t, await staticSite(t));
  await drop(page, file("runs.csv", `algorithm,step,reward\n${[1, 2, 3].map((i) => `${name},${i},${i}\n`).join("")}`));
  assert.ok((await page.getByRole("list", { name: "Legend" }).innerText()).includes(name));
  await page.locator("canvas").hover();
  assert.ok((await page.locator(".tooltip").innerText()).includes(name));
  assert.equal(await page.locator("main img").count(), 0);
});

browserTest("after a worker crashes, the logs are still there to work on", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...seeds());
  await cell(page, "reward");
  const [worker] = page.workers();
  assert.ok(worker);
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => postMessage({ stopped: "it most likely ran out of memory" }));
  await closed;
  await field(page, "Y column").selectOption("length");
  await cell(page, "length");
});
