// The whole job, from 200 run folders to the paper's figure and a link to it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Locator, Page } from "playwright-core";
import { audit, tabTo } from "./audit";
import { browserTest, open, PLAIN_HOST, rollscope, serve, staticSite } from "./harness";
import { tempDir } from "./scratch";
import { charts, legend, plateau, section, settled, shown, study, TASKS, until } from "./study";
import { button, drop, field, file, number, table } from "./user";

/** A way to work the page. */
interface Hands {
  give(logs: string): Promise<void>;
  press(control: Locator): Promise<void>;
  type(control: Locator, text: string): Promise<void>;
  chooseNext(control: Locator): Promise<void>;
  /** Presses one of the buttons that a row shows while it is pointed at or has the focus. */
  act(row: Locator, name: string): Promise<void>;
  look(state: string): Promise<void>;
}

const mouse = (page: Page): Hands => ({
  give: (logs) => drop(page, logs),
  press: (control) => control.click(),
  type: (control, text) => control.fill(text),
  chooseNext: async (control) => void (await control.selectOption({ index: 1 })),
  async act(row, name) {
    await row.hover();
    await button(page, name).click();
  },
  async look(state) {
    await settled(page);
    await audit(page, state);
  },
});

function keyboard(page: Page): Hands {
  const key = async (control: Locator, name: string): Promise<void> => {
    await tabTo(page, control);
    await page.keyboard.press(name);
  };
  const focused = (control: Locator): Promise<boolean> => control.evaluate((element) => element.matches(":focus"));
  /** A list is one stop for Tab, and the arrows lead to its rows. */
  async function reach(control: Locator): Promise<void> {
    const row = control.locator("xpath=ancestor::*[@data-row]");
    if ((await row.count()) === 0) return tabTo(page, control);
    await tabTo(page, row.locator("..").locator('input[tabindex="0"]'));
    await page.keyboard.press("Home");
    while (!(await focused(row.getByRole("checkbox")))) await page.keyboard.press("ArrowDown");
    await tabTo(page, control);
  }
  return {
    async give(logs) {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        key(button(page, "Open folder"), "Enter"),
      ]);
      await chooser.setFiles(logs);
    },
    async press(control) {
      await reach(control);
      await page.keyboard.press("Enter");
    },
    async type(control, text) {
      await key(control, "Control+a");
      await page.keyboard.type(text);
    },
    chooseNext: (control) => key(control, "ArrowDown"),
    async act(row, name) {
      await reach(row);
      await key(button(page, name), "Enter");
    },
    async look(state) {
      await settled(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${state} is too wide`);
    },
  };
}

async function job(t: TestContext, page: Page, hands: Hands): Promise<void> {
  const logs = study();
  const side = async (name: string): Promise<void> => {
    if ((await button(page, name).getAttribute("aria-expanded")) === "false") await hands.press(button(page, name));
  };
  const saved = async (control: Locator): Promise<Buffer> => {
    const [download] = await Promise.all([page.waitForEvent("download"), hands.press(control)]);
    return readFileSync(await download.path());
  };

  // 1. Drop the folder.
  await page.getByText("Your files stay on this computer.").waitFor();
  await hands.give(logs);

  // 2. One summary, and each problem with its file, line and reason.
  await page.getByText(/^200 runs read.*2 cut short, 1 skipped/).waitFor();
  await hands.press(button(page, "3 problems"));
  const problems = await table(page, "Table of problems");
  assert.deepEqual(problems.map(({ File, Line }) => [File, Line]).sort(), [
    ["study/crashed/progress.csv", ""],
    ["study/td3/lr0.001/Ant-v4/seed1/progress.csv", "52"],
    ["study/td3/lr0.001/Ant-v4/seed2/progress.csv", "52"],
  ]);
  assert.ok(problems.every(({ Reason }) => Reason));
  await hands.look("the import report");

  // 3. A first chart with no set-up.
  await hands.press(section(page, "Curves"));
  await charts(page).first().waitFor();
  assert.deepEqual(await page.locator(".chart-panel h3").allTextContents(), TASKS);
  assert.match((await charts(page).first().getAttribute("aria-label")) ?? "", /against environment steps/);
  const groups = ["A2C", "PPO", "SAC", "TD3"].flatMap((name) => [`${name} lr=0.0003`, `${name} lr=0.001`]);
  assert.deepEqual((await legend(page)).sort(), ["95% interval of the mean", ...groups.map((name) => `${name} n = 5`)]);
  await hands.look("the first chart");

  // 4. Filter, rename, reorder and exclude.
  await side("Runs");
  await hands.type(field(page, "Filter runs"), "(PPO|sac)/lr0.001");
  await shown(page, "50 of 200");
  await hands.press(button(page, "SAC lr=0.001"));
  await hands.type(field(page, "Name"), "Ours");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "Group Ours" }).waitFor();
  await page.keyboard.press("Escape");
  await hands.act(page.getByRole("checkbox", { name: "Group Ours" }), "Move Ours up");
  const outlier = "ppo/lr0.001/Ant-v4/seed5";
  await hands.act(page.getByRole("checkbox", { name: outlier }), `Exclude ${outlier}`);
  await shown(page, "49 of 200");
  await until(page, () => legend(page), ["Ours n = 5", "PPO lr=0.001 n = 4–5", "95% interval of the mean"]);
  const exclusion = page.locator(".results").getByText(new RegExp(`1 run excluded: .*${outlier}`));
  await exclusion.waitFor();

  // 5. The table, and the statistics beside it.
  await hands.press(section(page, "Compare"));
  const scores = page
    .locator(".results")
    .getByRole("region", { name: /^Table of/ })
    .first();
  const cells = async (row: number): Promise<string[]> =>
    scores.getByRole("row").nth(row).getByRole("cell").allTextContents();
  const estimates = async (row: number): Promise<number[]> =>
    (await cells(row)).slice(1).map((text) => number(text.split(" ")[0]));
  await scores.waitFor();
  assert.deepEqual(
    await estimates(1),
    TASKS.map((task) => plateau("SAC", 0.001, task)),
  );
  // Five seeds that lie 10 apart have a standard error of √50, and Student's t for them is 2.776.
  assert.deepEqual((await cells(1)).slice(0, 2), ["Ours", "740 720 to 760, n = 5"]);
  assert.match((await cells(2))[1] ?? "", /^635 .* n = 4$/);
  for (const title of [/aggregate/i, /performance profile/i, /probability of improvement/i, /sample efficiency/i]) {
    await page.locator(".plate").getByRole("heading", { name: title, level: 2 }).waitFor();
  }
  await page
    .locator(".results .notice")
    .getByText(/seeds|runs/)
    .first()
    .waitFor();
  await exclusion.waitFor();
  await hands.look("the comparison");
  await side("Settings");
  await hands.chooseNext(field(page, "Score"));
  await page
    .locator(".about")
    .getByText(/best|highest/)
    .first()
    .waitFor();
  await hands.press(section(page, "Curves"));

  // 6. The figure, the table and the caption.
  await hands.press(button(page, "Export"));
  const exporting = page.getByRole("dialog", { name: "Export" });
  await hands.press(button(exporting, "3.25 in"));
  const pdf = await saved(exporting.getByRole("button", { name: "Download PDF", disabled: false }));
  assert.match(pdf.toString("latin1"), /^%PDF.*MediaBox ?\[0 0 234[ .]/s); // 3.25 inches, in points
  assert.match(await field(page, "Caption").inputValue(), /95.+interval.*exclu/is);
  await hands.press(button(exporting, "Tables"));
  const latex = await saved(exporting.getByRole("button", { name: "Download LaTeX", disabled: false }));
  assert.match(latex.toString(), /\\toprule.*Ours.*PPO/s);
  await page.keyboard.press("Escape");

  // 7. A link for the advisor's phone, and the command that rebuilds the files.
  await hands.press(button(page, "Share"));
  const link = await field(page, "Link").inputValue();
  await page.keyboard.press("Escape");
  const phone = await open(t, link, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  await until(phone, async () => (await legend(phone)).slice(0, 1), ["Ours n = 5"]);
  await phone.getByText(/1 run excluded/).waitFor();
  await charts(phone).first().tap();
  assert.match(await phone.getByRole("tooltip").innerText(), /Ours.*PPO/s);
  await charts(phone).first().press("+");
  await button(phone, "Reset zoom").first().waitFor();

  await side("Settings");
  const out = tempDir();
  const view = file("view.json", await saved(button(page, "Save view")));
  rollscope("analyze", logs, "--view", view, "--out", out);
  assert.equal(readFileSync(join(out, "rollscope_table_scores.tex"), "utf8"), latex.toString());
  assert.ok(readFileSync(join(out, "rollscope_figure_curves_return.pdf")).equals(pdf));
}

browserTest(
  "from 200 run folders to a figure and a link, on a static host, with no fault that axe-core finds",
  async (t) => {
    const page = await open(t, await staticSite(t));
    await job(t, page, mouse(page));
  },
);

browserTest("the same by keyboard alone, at 360 px, on a host that is no secure context", async (t) => {
  const url = new URL((await serve(t, "--allow-host", PLAIN_HOST)).url);
  url.hostname = PLAIN_HOST;
  const page = await open(t, url.href, { viewport: { width: 360, height: 740 } });
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await job(t, page, keyboard(page));
});
