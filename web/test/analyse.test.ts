import assert from "node:assert/strict";
import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import type { Report } from "../src/protocol/go/analysis";
import type { Session, Trial } from "../src/protocol/go/report";
import { audit } from "./audit";
import { browserTest, lacksShared, open, rollscope, shared, staticSite } from "./harness";
import { charts, enter, legend, log, points, runNames, section, settled, shown, until } from "./study";
import { alert, button, card, drop, field, file, number, pick, save, table } from "./user";

const json = <T>(path: string): T => JSON.parse(readFileSync(path, "utf8"));

function near(got: number, want: number, tolerance: number, what: string): void {
  assert.ok(Math.abs(got - want) <= tolerance * Math.abs(want), `${what} is ${got}, want ${want}`);
}

const seeds = (): string[] =>
  [1, 2, 3].map((seed) =>
    file(
      `ppo_seed${seed}.csv`,
      log(10, (i) => seed * i),
    ),
  );

const report = async (page: Page): Promise<Report> => json(await save(page, "Report as JSON"));

/** The first cell of the table of groups by tasks. */
const score = (page: Page): Promise<number> =>
  page.locator(".results td .scored").first().innerText().then(Number.parseFloat);

for (const name of ["v4.1-search", "v4.2-complete", "v4.2-interrupted"]) {
  browserTest(
    `a dropped SLM Lab folder shows the metrics of ${name}`,
    async (t) => {
      const want = json<{ folder: string; rel_tolerance: number; sessions: Session[]; trials: Trial[] }>(
        shared(`slm-lab/${name}/expected.json`),
      );
      const page = await open(t, await staticSite(t));
      await drop(page, shared(`slm-lab/${name}/${want.folder}`));
      await charts(page).first().waitFor();
      const saved = await report(page);
      const key = (row: Session | Trial): string => `${row.kind} ${row.trial} ${"session" in row ? row.session : ""}`;
      for (const level of ["sessions", "trials"] as const) {
        assert.equal(saved[level].length, want[level].length);
        for (const row of want[level]) {
          const got = saved[level].find((other) => key(other) === key(row));
          for (const [metric, value] of Object.entries(row.metrics)) {
            near(Number(got?.metrics[metric]), Number(value), want.rel_tolerance, `${metric} of ${key(row)}`);
          }
        }
      }

      await section(page, "SLM Lab").click();
      const { trial, kind } = want.sessions.at(-1) as Session;
      if (await field(page, "Trial").isEnabled()) await field(page, "Trial").selectOption(String(trial));
      if (await field(page, "Log").isVisible()) await field(page, "Log").selectOption(kind);
      await settled(page);
      const rows = (await table(page, /^Table of Trial /)).filter(({ Session }) => Session !== "Trial");
      const sessions = want.sessions.filter((row) => row.trial === trial && row.kind === kind);
      assert.equal(rows.length, sessions.length);
      for (const [i, { metrics }] of sessions.entries()) {
        for (const [metric, value] of Object.entries(metrics)) {
          near(number(rows[i]?.[metric.replaceAll("_", " ")]), Number(value), 5e-4, `the table's ${metric}`);
        }
      }
      await page.getByText("What the columns mean").first().click();
      await page
        .getByRole("definition")
        .filter({ hasText: /random/ })
        .first()
        .waitFor();
      if (name === "v4.1-search") await audit(page, "a trial");
      await field(page, "Session").selectOption({ index: 1 });
      await settled(page);
      await page.locator(".chart-panel").first().scrollIntoViewIfNeeded();
      await charts(page).first().waitFor();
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
      await until(page, () => legend(page), ["PPO n = 3", "95% interval of the mean"]);
      const { runs, groups } = await report(page);
      for (const [i, run] of runs.entries())
        near(Number(run.series[0]?.last_y), Number(want[i]), 1e-9, "the last return");
      for (const end of ["point", "low", "high"] as const) {
        near(Number(groups[0]?.tasks[0]?.mean[end]), Number(native?.[end]), 1e-12, end);
      }
      await button(page, "Table").click();
      assert.match((await points(page, "Band"))[0] ?? "", /\d to -?\d/);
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
      assert.deepEqual(outline(await report(page)), outline(rollscope<Report>("analyze", folder)));
    }
  },
  lacksShared,
);

browserTest("a long reading can be cancelled, and a file past the limit is refused unread", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...seeds());
  const before = await runNames(page);
  const long = file(
    "long.csv",
    log(1e6, (i) => i % 7),
  );
  await drop(page, ...Array<string>(200).fill(long));
  await card(page, "Analysing").getByText("bytes/s").waitFor();
  await button(card(page, "Analysing"), "Cancel").click();
  await settled(page);

  const huge = file(
    "huge.csv",
    log(10, (i) => i),
  );
  truncateSync(huge, 1e9 + 1); // sparse, so it takes no disk
  await drop(page, huge);
  await button(page, "1 problem").click();
  assert.match((await table(page, "Table of problems"))[0]?.Reason ?? "", /limit of 1 GB/);
  assert.deepEqual(await runNames(page), before);
});

browserTest("the columns and the score can be corrected in place", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...seeds());
  await section(page, "Compare").click();
  await enter(page, "Final share", "0.01");
  await until(page, () => score(page), 20);
  await enter(page, "Budget", "0.5k");
  await until(page, () => score(page), 10);

  await section(page, "Import").click();
  await page.getByLabel(/^Return column of /).selectOption("length");
  await section(page, "Compare").click();
  await until(page, () => score(page), 5);
  await field(page, "Score").selectOption("Best");
  await until(page, () => score(page), 9);
});

browserTest("a table of baselines normalises the aggregates, and a bad one is explained", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(
    page,
    ...[1, 2, 3].map((seed) =>
      file(
        `ppo_CartPole-v1_seed${seed}.csv`,
        log(10, () => 10 * seed),
      ),
    ),
  );
  await section(page, "Compare").click();
  const median = async (): Promise<number> =>
    Number.parseFloat((await table(page, /^Table of Aggregate/))[0]?.Median ?? "");
  const unicodeText = Buffer.from("\ufefftask\tlow\thigh\r\nCartPole-v1\t0\t40\r\n", "utf16le"); // as Excel saves it
  await pick(page, "Open baselines", file("baselines.txt", unicodeText));
  await until(page, median, 0.5);
  await pick(page, "Open baselines", file("notes.txt", "no table here"));
  await page.getByText(/notes.txt cannot be used.*baselines/).waitFor();
  assert.equal(await median(), 0.5);
  await button(page, "Remove").click();
  await until(page, median, 20);
});

browserTest("a table whose columns are not recognised can be read by naming them", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, file("versuch.csv", "Zeitpunkt;Ertrag;Fehler\n1;2,5;7\n2;3,5;6\n3;4,5;5\n"));
  await page.getByText("say below which columns to read").waitFor();
  await field(page, "Steps column").selectOption("Zeitpunkt");
  await field(page, "Return column").selectOption("Ertrag");
  await button(page, "Table").click();
  await until(page, () => points(page, "Ertrag"), ["2.5", "3.5", "4.5"]);
});

browserTest("a file that is no log is named, the others load, and a bad drop keeps what is shown", async (t) => {
  const page = await open(t, await staticSite(t));
  const noise = Uint8Array.from({ length: 5000 }, (_, i) => (i * i * 31) % 256);
  await drop(page, ...seeds(), file("holiday.csv", noise), file("cut.csv", `${log(10, (i) => i)}1100,`));
  await button(page, "2 problems").click();
  const problems = await table(page, "Table of problems");
  assert.ok(problems.find((row) => row.File === "holiday.csv")?.Reason);
  assert.equal(problems.find((row) => row.File === "cut.csv")?.Line, "12");
  await shown(page, "4 of 4");

  await drop(
    page,
    file("letter.txt", "Dear all,\nthe cluster is down.\n"),
    file("broken.zip", "PK\x03\x04 and no more"),
  );
  await alert(page, "No training log was found in those files");
  await page.getByText("What became of each file").click();
  const refused = (await table(page, "Table of files")).filter(({ File = "" }) => /broken|letter/.test(File));
  assert.equal(refused.filter(({ Reason }) => Reason).length, 2);
  await shown(page, "4 of 4");
});

browserTest("after a worker crashes, the logs are still there to work on", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, ...seeds());
  await charts(page).waitFor();
  await settled(page);
  const [worker] = page.workers();
  assert.ok(worker);
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => postMessage({ stopped: "it most likely ran out of memory" }));
  await closed;
  await page.getByRole("checkbox", { name: "length" }).click();
  await page.getByRole("application", { name: /^Chart of length/ }).waitFor();
});
