// The lessons' player: every lesson's views, the grid's editor, and playing by hand.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { audit, tabTo } from "./audit";
import {
  chartIn,
  drawnIn,
  finish,
  gridIn,
  inputs,
  openLesson,
  phase,
  projectorFaults,
  steps,
  TWO_BANDS,
} from "./classroom";
import { browserTest } from "./harness";
import { button, card, field } from "./user";

const FOLDER = "../core/lesson/lessons";
const lessons: { id: string; question: string }[] = readdirSync(FOLDER).map((name) =>
  JSON.parse(readFileSync(`${FOLDER}/${name}`, "utf8")),
);

browserTest("every lesson takes a step, fills its three views and fits a projector", async (t) => {
  const page = await openLesson(t, "?projector#sandbox", { viewport: { width: 1280, height: 720 } });
  for (const { id, question } of lessons) {
    await page.evaluate((id) => location.assign(`#${id}`), id);
    await page.getByRole("heading", { name: question }).waitFor();
    await phase(page, "Ready");
    await page.keyboard.press(".");
    await phase(page, "Paused");
    assert.ok((await steps(page)) > 0, id);
    await card(page, "Environment")
      .getByText(/^(Training step|The agent after [1-9])/)
      .waitFor();
    await chartIn(page, "Learning curve").waitFor();
    await card(page, "What it has learned").getByRole("img").waitFor();
    assert.deepEqual(await projectorFaults(page), [], id);
  }
  await page.evaluate(() => location.assign("#cliff"));
  await field(page, "Method").waitFor();
  await finish(page);
  await button(page, "Try 5 seeds").click();
  await button(page, "Hide the bands").waitFor();
  assert.deepEqual(await projectorFaults(page), [], "five seeds");
  await page.keyboard.press("Escape");
  await page.getByRole("banner").waitFor();
});

browserTest("five seeds go on from the highest seed to the lowest", async (t) => {
  const page = await openLesson(t, "#bandits");
  await field(page, "Seed").fill(String(2 ** 32 - 1));
  await field(page, "Seed").blur();
  await finish(page);
  await button(page, "Try 5 seeds").click();
  await button(page, "Hide the bands").waitFor();
  assert.match(await drawnIn(page, "Learning curve"), TWO_BANDS);
});

browserTest("each kind of view passes axe-core", async (t) => {
  const page = await openLesson(t, "#bandits", { reducedMotion: "reduce" });
  await finish(page);
  await button(page, "Take the controls").click();
  await audit(page, "bandits");
  for (const id of ["dqn", "humanoid"]) {
    await page.evaluate((id) => location.assign(`#${id}`), id);
    await page.getByRole("heading", { name: lessons.find((lesson) => lesson.id === id)?.question }).waitFor();
    await phase(page, "Ready");
    await audit(page, id);
  }
});

const startIsWorth = (page: Page, value: string): Promise<void> =>
  page.locator(`dt:text-is("Value of the start") + dd:text-is("${value}")`).waitFor();

/** The middle of a cell, in the picture of a grid of 9 by 6 cells that is centred in its box. */
async function cell(page: Page, column: number, row: number): Promise<{ position: { x: number; y: number } }> {
  const { width = 0, height = 0 } = (await gridIn(page).boundingBox()) ?? {};
  const size = Math.min(width / 9, height / 6);
  return { position: { x: width / 2 + (column - 4) * size, y: height / 2 + (row - 2.5) * size } };
}

browserTest("redrawing the grid updates the values at once, by mouse, keyboard and touch", async (t) => {
  const page = await openLesson(t, "#values", { hasTouch: true });
  const grid = gridIn(page);
  await finish(page);
  await startIsWorth(page, "3.14"); // the treasure: 10 × 0.9¹¹
  await grid.click(await cell(page, 3, 2)); // a wall in the nearest gap, which leaves the way by the bottom row
  await grid.click(await cell(page, 3, 5));
  await startIsWorth(page, "0.9"); // and with that shut, the coin
  await button(page, "Treasure").tap();
  await grid.tap(await cell(page, 2, 3));
  await startIsWorth(page, "9");
  await tabTo(page, grid);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await startIsWorth(page, "10");
  await page.getByText("Column 2, row 4: Treasure").waitFor({ state: "attached" });
  await audit(page, "a grid");
  await button(page, "Restore the grid").click();
  await startIsWorth(page, "3.14");
  assert.equal(await card(page, "Learning curve").getByText("earlier").count(), 0);
});

browserTest("a student takes the controls, and compares returns with the agent", async (t) => {
  const page = await openLesson(t, "#cliff", inputs.touch.options);
  await finish(page);
  await button(page, "Take the controls").tap();
  for (const key of ["Up", "Up", ...Array(11).fill("Right"), "Down", "Down"]) await page.keyboard.press(`Arrow${key}`);
  await page.getByText(/Your return: −15\. The agent's: −\d+\./).waitFor();
  await button(page, "Try again").tap();
  await button(page, "Right").tap();
  await page.getByText("Your return: −100.").waitFor();

  // Here time runs by itself, and a pole that is only ever pushed one way falls within a dozen steps.
  await page.evaluate(() => location.assign("#baseline"));
  await field(page, "Baseline").waitFor();
  await button(page, "Take the controls").tap();
  await button(page, "Push left").tap();
  await page.getByText(/pole fell.* Your return: (8|9|10|11)\./).waitFor();
  await button(page, "Play").tap();
  await button(page, "Take the controls").waitFor();
});

browserTest("the guide leads from Play through the lesson's change to five seeds, and to the text", async (t) => {
  const page = await openLesson(t, "#bandits", { reducedMotion: "reduce" });
  await page.getByText("Press Play").waitFor();
  await finish(page);
  await button(page, "Exploration ε: 0").click();
  await card(page, "Learning curve").getByText("Exploration ε: 0.1 (earlier)").waitFor();
  await page.getByText("Could the difference be luck?").waitFor();
  assert.equal(await field(page, "Exploration ε").inputValue(), "0");
  await button(page, "Read the lesson").click();
  assert.ok(await card(page, "The lesson").evaluate((text) => text.getBoundingClientRect().top < innerHeight / 2));
});

browserTest("with reduced motion, an episode is shown at its end until animation is asked for", async (t) => {
  const page = await openLesson(t, "#cliff", { reducedMotion: "reduce" });
  await finish(page);
  const world = card(page, "Environment");
  await world.getByText("The agent after 30,000 steps").waitFor();
  assert.equal(await world.getByText(/^Return /).count(), 1);
  await button(page, "Animate the episodes").click();
  await world.getByText(/^Step \d+, return/).waitFor();
});

browserTest("only the robots' lesson fetches their module, and its hopper trains in 3D", async (t) => {
  const page = await openLesson(t, "#bandits", { reducedMotion: "reduce" });
  const fetched = (): Promise<boolean> =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("robots.wasmz")));
  assert.equal(await fetched(), false);
  await page.evaluate(() => location.assign("#rewards"));
  await page.getByRole("application", { name: /HalfCheetah-v5/ }).waitFor();
  assert.equal(await fetched(), true);
  await field(page, "Robot").selectOption({ label: "Hopper, fined 5" });
  await page.getByRole("application", { name: /Hopper-v5/ }).waitFor();
  await finish(page);
  await page.getByText(/It has learned to lose its balance/).waitFor();
});
