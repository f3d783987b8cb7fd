// What a user does on the page, and what they read from it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { tempDir } from "./scratch";

export const card = (page: Page, name: string | RegExp): Locator => page.getByRole("region", { name, exact: true });

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });

export const field = (page: Page, label: string): Locator =>
  page.getByLabel(label, { exact: true }).filter({ visible: true });

/** Waits for the view to show, since the last one may have fields of the same names. */
export async function goTo(page: Page, view: string): Promise<void> {
  const link = page.getByRole("navigation").getByRole("link", { name: view });
  await link.click();
  await link.and(page.locator("[aria-current]")).waitFor();
}

/** Writes a file in a folder of its own, and returns its path. */
export function file(name: string, content: string | Uint8Array): string {
  const path = join(tempDir(), name);
  writeFileSync(path, content);
  return path;
}

/** Drags files and folders in from the desktop. Chromium makes the events, so folders are walked as in real use. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  await page.getByRole("navigation").waitFor();
  const input = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await input.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
  await input.detach();
}

export async function pick(page: Page, name: string, files: string | string[]): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, name).click()]);
  await chooser.setFiles(files);
}

/** Presses a button that saves a file, and returns the file's path. */
export async function save(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return file(download.suggestedFilename(), readFileSync(await download.path()));
}

/** A table's rows, each keyed by the headings. */
export async function table(page: Page, label: string | RegExp): Promise<Record<string, string>[]> {
  return card(page, label).evaluate((region) => {
    const [head = [], ...rows] = [...region.querySelectorAll("tr")].map((tr) =>
      [...tr.cells].map((c) => c.textContent),
    );
    return rows.map((cells) => Object.fromEntries(cells.map((text, i) => [head[i], text])));
  });
}

export const number = (text: string | undefined): number => Number(text?.replaceAll(",", ""));

/** A headline number, without the detail below it. */
export const headline = (within: Locator, name: string): Promise<string> =>
  within.locator(`dt:text-is("${name}") + dd`).evaluate((dd) => dd.firstChild?.textContent ?? "");

export const alert = (page: Page, text: string | RegExp): Promise<void> =>
  page.getByRole("alert").filter({ hasText: text }).waitFor();

export interface Setup {
  spec?: string;
  seed?: number;
  speed?: string;
  sessions?: number;
  frames?: number;
  snapshots?: string;
  search?: boolean;
}

export async function startTraining(page: Page, setup: Setup): Promise<void> {
  await goTo(page, "Train");
  if (setup.spec) await field(page, "Spec").selectOption({ label: setup.spec });
  await field(page, "Seed").fill(String(setup.seed ?? 0));
  await field(page, "Speed").selectOption(setup.speed ?? "Full speed");
  if (!(await field(page, "Sessions").isVisible())) await page.getByText("Sessions, search and snapshots").click();
  await field(page, "Sessions").fill(String(setup.sessions ?? ""));
  await field(page, "Steps in each").fill(String(setup.frames ?? ""));
  await field(page, "Snapshots").selectOption(setup.snapshots ?? "last_best");
  await page.getByLabel("Run the spec's search").setChecked(!!setup.search);
  await button(page, "Train").click();
}

export const phase = (page: Page, text: string): Promise<void> =>
  card(page, "Progress").getByRole("status").getByText(text, { exact: true }).waitFor();

/** Trains to the end. Runs on one page need different seeds, by which they are told apart. */
export async function train(page: Page, setup: Setup = {}): Promise<void> {
  await startTraining(page, setup);
  await card(page, "Progress")
    .getByText(`seed ${setup.seed ?? 0} · Finished`)
    .waitFor();
}

export const steps = async (page: Page): Promise<number> =>
  Number(await page.getByRole("progressbar", { name: "Training" }).getAttribute("value"));

export async function stepsPast(page: Page, mark: number): Promise<void> {
  while ((await steps(page)) <= mark) await page.waitForTimeout(50);
}

export interface Job {
  on: string;
  episodes: number;
  seed?: number;
  sampled?: boolean;
  keep?: boolean;
  /** Only for a policy that mimics. */
  record?: boolean;
  length?: number;
}

export async function startEvaluation(page: Page, job: Job): Promise<void> {
  const { on, episodes, seed = 0, sampled, keep, record, length } = job;
  await field(page, "Run on").selectOption(on);
  await field(page, "Episodes").fill(String(episodes));
  await field(page, "Seed").fill(String(seed));
  await page.getByLabel("Sample actions").setChecked(!!sampled);
  await page.getByLabel("Keep each episode's return").setChecked(!!keep);
  if (record) await page.getByLabel("Keep states and latents").check();
  if (length) await field(page, "Episode length").fill(String(length));
  await button(page, "Evaluate").click();
}

/** Evaluates the chosen policy to the end, and returns the card of its result. */
export async function evaluate(page: Page, job: Job): Promise<Locator> {
  await startEvaluation(page, job);
  await page.getByRole("button", { name: "Evaluate", exact: true, disabled: false }).waitFor();
  const failures = await page.getByRole("alert").allTextContents();
  if (failures.length > 0) throw new Error(failures.join(" "));
  return card(page, "Result");
}

/** The 3D view on show, once it has drawn the moment that was asked for. */
export const stage = (page: Page): Locator => page.locator('[role="application"][aria-busy="false"]:visible');

export const picture = (page: Page): Promise<Buffer> => stage(page).screenshot();

export async function pictureChanges(page: Page, from: Buffer): Promise<void> {
  for (let tries = 0; tries < 50; tries++) if (!from.equals(await picture(page))) return;
  throw new Error("The 3D view did not change.");
}

/** Pauses at a frame, and waits until it is simulated. */
export async function scrub(page: Page, frame: number): Promise<void> {
  await field(page, "Time").fill(String(frame));
  await stage(page).waitFor();
}
