import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { browserTest, open, rollscope, staticSite, trainNatively } from "./harness";
import {
  button,
  card,
  drop,
  evaluate,
  field,
  file,
  goTo,
  headline,
  number,
  phase,
  picture,
  pictureChanges,
  save,
  startTraining,
  steps,
  stepsPast,
  table,
  train,
} from "./user";

/** Waits until the chart holds a line's worth of the first line's blue, which a lone marker does not reach. */
async function curveIsDrawn(page: Page): Promise<void> {
  await page.waitForFunction(
    () => {
      const canvas = document.querySelector("canvas");
      const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const blue = (value: number, i: number): boolean =>
        i % 4 === 0 && value < 20 && (pixels[i + 2] ?? 0) > 160 && (pixels[i + 3] ?? 0) > 100;
      return [...pixels].filter(blue).length > 100;
    },
    undefined,
    { polling: 500 },
  );
}

/** Waits for the scene to change. */
async function sceneMoves(page: Page): Promise<void> {
  const before = await page.locator(".scene").innerHTML();
  await page.waitForFunction((html) => document.querySelector(".scene")?.innerHTML !== html, before);
}

browserTest("five seeds each reach 475 on fresh episodes, with no server", async (t) => {
  const page = await open(t, await staticSite(t));
  for (const seed of [0, 1, 2, 3, 4]) {
    await train(page, { seed });
    await button(page, "Evaluate").click();
    await card(page, "Policy").getByText(`trained here with seed ${seed}: the best snapshot`).waitFor();
    const result = await evaluate(page, { on: "This browser", episodes: 1000, seed: 1_000_000 + seed });
    const mean = number(await headline(result, "Mean return"));
    t.diagnostic(`seed ${seed}: ${mean}`);
    assert.ok(mean >= 475, `seed ${seed} reached ${mean}`);
  }
});

browserTest("a paused and slowed training ends in the very files that the command line writes", async (t) => {
  const frames = 20_000;
  const page = await open(t, await staticSite(t));
  await startTraining(page, { seed: 7, speed: "1×", frames });
  await page.getByText(/^Episode step/).waitFor();
  await sceneMoves(page);
  await curveIsDrawn(page);

  // The step under way may still end. After it nothing moves, even at full speed.
  await button(page, "Pause").click();
  await phase(page, "Paused");
  await field(page, "Speed").selectOption("Full speed");
  const before = await steps(page);
  await page.waitForTimeout(1500);
  assert.ok((await steps(page)) - before <= frames / 20, "the training went on");

  await button(page, "Resume").click();
  await phase(page, "Finished");
  const [native] = trainNatively("ppo-cartpole", "--seed", "7", "--frames", `${frames}`);
  assert.deepEqual(readFileSync(await save(page, "Download")), native?.best);
  await field(page, "Snapshot").selectOption("params");
  assert.deepEqual(readFileSync(await save(page, "Download")), native?.last);

  await button(page, "Table").click();
  await card(page, /^Table of points/)
    .getByRole("cell", { name: "20,000" })
    .first()
    .waitFor();
  const rows = (await table(page, /^Table of points/)).filter(({ Line }) => Line === "Training episodes");
  assert.ok(number(rows.at(-1)?.["mean return"]) > 2 * number(rows[0]?.["mean return"]), JSON.stringify(rows));
});

browserTest("logs are analysed while a training runs, and cancelling keeps its policy", async (t) => {
  const page = await open(t, await staticSite(t));
  await startTraining(page, { speed: "¼×", snapshots: "none" });
  await stepsPast(page, 0);
  await drop(page, file("ppo.csv", "step,reward\n1,2\n2,3\n"));
  assert.equal((await table(page, "Table of runs")).length, 1);

  await goTo(page, "Train");
  await stepsPast(page, await steps(page));
  await button(page, "Cancel").click();
  await phase(page, "Stopped early");
  const saved = await save(page, "Download");
  assert.ok(saved.endsWith(`_step${await steps(page)}.safetensors`), saved);
  const { results } = rollscope<{ results: { episodes: number }[] }>("eval", saved, "--episodes", "10");
  assert.equal(results[0]?.episodes, 10);
});

browserTest("each algorithm's presets train to the command line's weights, and their environments move", async (t) => {
  const page = await open(t, `${await staticSite(t)}#train`);
  await page.getByText("The spec is valid").waitFor();
  const listed = await field(page, "Spec").locator("option").allTextContents();
  // One of MuJoCo's tasks stands for all, whose presets differ only in their numbers. Gymnasium's need Python.
  const presets = listed.filter((name) => /-(cartpole|acrobot|mountaincar|pendulum|mimic)$|ppo-halfcheetah/.test(name));
  assert.ok(presets.length >= 10);
  for (const [seed, spec] of presets.entries()) {
    await train(page, { spec, seed, frames: 1500, snapshots: "last" });
    const [native] = trainNatively(spec, "--seed", `${seed}`, "--frames", "1500", "--snapshot-mode", "last");
    assert.deepEqual(readFileSync(await save(page, "Download")), native?.last, spec);
    const scene = card(page, new RegExp(`^${spec.split("-")[1]}-v`, "i"));
    await scene.getByText(/^Episode step [1-9]/).waitFor();
    if (/-(mimic|halfcheetah)$/.test(spec)) await pictureChanges(page, await picture(page));
    else await sceneMoves(page);
  }
});
