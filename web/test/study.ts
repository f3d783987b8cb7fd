// Logs whose results are known, and what a user reads from the Analyse view.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator, Page } from "playwright-core";
import type { View } from "../src/protocol/view";
import { tempDir } from "./scratch";
import { button, card, field, save, table } from "./user";

export const TASKS = ["Ant-v4", "HalfCheetah-v4", "Hopper-v4", "Humanoid-v4", "Walker2d-v4"];
const ALGORITHMS = ["A2C", "PPO", "SAC", "TD3"];
const RATES = [0.0003, 0.001];
const SEEDS = [1, 2, 3, 4, 5];
const ROWS = 50;

/** Writes files under a new folder of the given name, and returns its path. */
export function folder(name: string, files: Record<string, string>): string {
  const root = join(tempDir(), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** A table with a row for every 100 steps. */
export const log = (rows: number, reward: (row: number) => number | string, from = 1): string =>
  `step,reward,length\n${Array.from({ length: rows }, (_, i) => `${100 * (i + from)},${reward(i + from)},${9 - (i % 10)}\n`).join("")}`;

/** The return at which a run ends. The seeds lie 10 apart, and the third is at their mean. */
export const plateau = (algorithm: string, rate: number, task: string, seed = 3): number =>
  500 * (TASKS.indexOf(task) + 1) + 100 * ALGORITHMS.indexOf(algorithm) + 40 * RATES.indexOf(rate) + 10 * (seed - 3);

/** 200 run folders of Stable-Baselines3, of which two end in a cut line, and one more that holds no log. */
export function study(): string {
  const files: Record<string, string> = { "crashed/progress.csv": "" };
  for (const algorithm of ALGORITHMS) {
    for (const rate of RATES) {
      for (const task of TASKS) {
        for (const seed of SEEDS) {
          const run = `${algorithm.toLowerCase()}/lr${rate}/${task}/seed${seed}`;
          const rows = Array.from({ length: ROWS }, (_, i) => {
            const left = Math.max(0, 1 - i / (0.8 * ROWS));
            const progress = 1 - left ** 2 + 0.25 * left * Math.sin(i * i + 7 * seed);
            return `${20_000 * (i + 1)},${plateau(algorithm, rate, task, seed) * progress},${200 + 16 * i},${1 + left}\n`;
          });
          const cut = /^td3\/lr0.001\/Ant-v4\/seed[12]/.test(run) ? "1020000,88" : "";
          files[`${run}/progress.csv`] =
            `time/total_timesteps,rollout/ep_rew_mean,rollout/ep_len_mean,train/loss\n${rows.join("")}${cut}`;
          files[`${run}/config.json`] = JSON.stringify({ algo: algorithm, env: task, seed, lr: rate, gamma: 0.99 });
        }
      }
    }
  }
  return folder("study", files);
}

/** Waits until `read` gives what is wanted. Each change to the page is a reason to look again. */
export async function until<T>(page: Page, read: () => Promise<T>, wanted: T): Promise<void> {
  const deadline = Date.now() + Number(process.env.PAGE_TIMEOUT_MS ?? 120_000);
  for (;;) {
    const got = await read();
    try {
      return assert.deepEqual(got, wanted);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

/** Waits until what was typed is in the view, all that is shown answers to it, and the files are stored. */
export async function settled(page: Page): Promise<void> {
  await page.locator('input[aria-busy="true"]').first().waitFor({ state: "detached" });
  await page.locator('.results [aria-busy="false"]:not([data-storing="true"]):visible').waitFor();
}

export const shown = (page: Page, text: string): Promise<void> =>
  page.getByText(`${text} shown`, { exact: true }).waitFor();

export const section = (page: Page, name: string): Locator =>
  button(page.getByRole("group", { name: "Section" }), name);

export const charts = (within: Page | Locator): Locator => within.getByRole("application", { name: /^Chart of/ });

export const legend = async (page: Page): Promise<string[]> =>
  (await page.getByRole("list", { name: "Legend" }).first().getByRole("listitem").allTextContents()).map((text) =>
    text.trim(),
  );

export const runNames = async (page: Page): Promise<unknown[]> =>
  (await table(page, "Table of runs")).map((row) => row.Run);

/** One column of the first chart, which must be shown as a table. */
export const points = async (page: Page, column: string | RegExp): Promise<string[]> => {
  const rows = await card(page, /^Table of points/)
    .first()
    .evaluate((region) =>
      [...region.querySelectorAll("tr")].map((tr) => [...tr.cells].map((cell) => cell.textContent ?? "")),
    );
  const at = rows[0]?.findIndex((name) => (typeof column === "string" ? name === column : column.test(name))) ?? -1;
  return rows.slice(1).map((row) => row[at] ?? "");
};

export async function unfold(page: Page, title: string): Promise<void> {
  await page.locator("details:not([open]) > summary").getByText(title, { exact: true }).click();
}

export async function enter(page: Page, label: string, text: string): Promise<void> {
  await field(page, label).fill(text);
  await field(page, label).press("Enter");
}

export const savedView = async (page: Page): Promise<View> =>
  JSON.parse(readFileSync(await save(page, "Save view"), "utf8"));
