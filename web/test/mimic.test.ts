import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { browserTest, open, rollscope, serve, staticSite } from "./harness";
import { wave } from "./motions";
import { tempDir } from "./scratch";
import {
  button,
  card,
  drop,
  evaluate,
  field,
  goTo,
  headline,
  number,
  picture,
  pictureChanges,
  save,
  scrub,
  stage,
  table,
} from "./user";

const paused = { reducedMotion: "reduce", viewport: { width: 900, height: 700 } } as const;

interface Evaluated {
  results: [{ metrics: Record<string, number>; episode_metrics: Record<string, number[]> }];
}

async function errors(page: Page): Promise<{ pose: number; drift: number; fallen: boolean }[]> {
  await button(card(page, "Error over time"), "Table").click();
  const rows = await table(page, "Table of error over time");
  await button(card(page, "Error over time"), "Chart").click();
  return rows.map((row) => ({
    pose: number(row["Pose error (m)"]),
    drift: number(row["Root drift (m)"]),
    fallen: row.Fallen === "yes",
  }));
}

/** Shoves at a frame, and pauses again at a later one. */
async function shove(page: Page, at: number, strength: number, until: number): Promise<void> {
  await scrub(page, at);
  await field(page, "Shove, in newton seconds").fill(String(strength));
  await button(page, "Shove left").click();
  await button(page, "Pause").click();
  await scrub(page, until);
}

browserTest("the 3D view loads on demand, and plays a shipped policy as the command line does", async (t) => {
  const page = await open(t, await staticSite(t), paused);
  const loaded = (): Promise<boolean> =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("stage.js")));
  await goTo(page, "Train");
  await page.getByText("The spec is valid").waitFor();
  assert.equal(await loaded(), false);
  await goTo(page, "Mimic");
  const start = await picture(page);
  assert.equal(await loaded(), true);

  await scrub(page, 50);
  await pictureChanges(page, start);
  await scrub(page, 0);
  assert.deepEqual(await picture(page), start);

  const box = (await stage(page).boundingBox()) ?? assert.fail();
  const gestures = [
    () => page.keyboard.press("ArrowLeft"),
    () => page.keyboard.press("+"),
    () => stage(page).dragTo(stage(page), { targetPosition: { x: 30, y: box.height / 2 } }),
    () => page.keyboard.press("."),
  ];
  await stage(page).focus();
  for (const gesture of gestures) {
    const before = await picture(page);
    await gesture();
    await pictureChanges(page, before);
  }

  await field(page, "Policy").selectOption("backflip");
  await page.getByText("backflip, simulated live").waitFor();
  await field(page, "Playback speed").selectOption("¼×");
  await button(page, "Play").click();
  await page.waitForFunction(() => Number(document.querySelector<HTMLInputElement>("[aria-label=Time]")?.value) > 3);

  // On its own reference the error is next to nothing, which would agree with anything.
  const motion = wave("wave.txt", 60);
  await drop(page, motion);
  await button(page, "Pause").click();
  await button(page, "Train on it").waitFor();
  await field(page, "Policy").selectOption("walk");
  await field(page, "Motion").selectOption({ label: "wave" });
  await page.getByText("wave, simulated live").waitFor();
  await scrub(page, 50);
  const played = await errors(page);
  const [{ metrics }] = rollscope<Evaluated>(
    "eval",
    "walk",
    "--motion",
    motion,
    "--episodes",
    "1",
    "--episode-length",
    "50",
  ).results;
  const mean = played.reduce((sum, { pose }) => sum + pose, 0) / played.length;
  assert.equal(played.length, 50);
  assert.ok(mean > 0.01 && Math.abs(mean / (metrics["eval/episode_pose_error"] ?? 0) - 1) < 1e-4, `${mean}`);
});

browserTest("a shoved character recovers or falls, and its past stays as it was", async (t) => {
  const page = await open(t, `${await staticSite(t)}#mimic`, paused);
  await stage(page).waitFor();
  await scrub(page, 150);
  const calm = await errors(page);

  await shove(page, 30, 10, 150);
  const nudged = await errors(page);
  assert.deepEqual(nudged.slice(0, 30), calm.slice(0, 30));
  assert.ok((nudged[35]?.drift ?? 0) > (calm[35]?.drift ?? 0) + 0.005);
  assert.ok(!nudged.some(({ fallen }) => fallen));

  // Only a low root counts as fallen, and a character that tumbles can keep its root up. So one shove may not do.
  const fell = async (): Promise<boolean> => (await errors(page)).some(({ fallen }) => fallen);
  for (let frame = 31; frame < 35 && !(await fell()); frame++) await shove(page, frame, 100, 150);
  assert.ok(await fell());
  assert.notEqual(await headline(card(page, "Error over time"), "Fallen"), "0%");

  await button(page, "Start again, without shoves").click();
  await scrub(page, 150);
  assert.deepEqual(await errors(page), calm);
});

browserTest("a replay is saved as a video that plays", async (t) => {
  const page = await open(t, `${await staticSite(t)}#mimic`, paused);
  await drop(page, wave("wave.txt", 45));
  await page.getByText(/^wave: 4\d frames/).waitFor();
  await stage(page).waitFor();
  const path = await save(page, "Save as video");
  assert.match(path, /wave\.(mp4|webm)$/);

  const player = (await page.context().browser()?.newPage()) ?? assert.fail(); // without the page's content policy
  t.after(() => player.close());
  const [width, frames] = await player.evaluate(
    async (bytes) => {
      const video = Object.assign(document.body.appendChild(document.createElement("video")), { muted: true });
      video.src = URL.createObjectURL(new Blob([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))]));
      await Promise.all([new Promise((ended) => video.addEventListener("ended", ended)), video.play()]);
      return [video.videoWidth, video.getVideoPlaybackQuality().totalVideoFrames];
    },
    readFileSync(path, "base64"),
  );
  assert.equal(width, Number(await stage(page).getAttribute("width")));
  assert.ok((frames ?? 0) > 2, `${frames} frames`);
});

browserTest("without WebGL the view says so, and still simulates", async (t) => {
  const page = await open(t, await staticSite(t), paused);
  await page.evaluate(() => {
    const { prototype } = HTMLCanvasElement;
    prototype.getContext = new Proxy(prototype.getContext, {
      apply: (get, canvas, args) => (args[0] === "2d" ? Reflect.apply(get, canvas, args) : null),
    });
  });
  await goTo(page, "Mimic");
  await page.getByText("The 3D view needs WebGL 2").waitFor();
  await field(page, "Time").fill("30");
  await page.getByText("mean of 1.0 s").first().waitFor();
});

browserTest("a humanoid's episodes have the command line's bits, in the browser and on the server", async (t) => {
  const [out, motions] = [tempDir(), [wave("short.txt", 12), wave("long.txt", 30)]];
  const [states, latents] = [join(out, "states.npy"), join(out, "latents.npy")];
  const trained = rollscope<{ sessions: [{ last: string }] }>(
    "train",
    "cvae-mimic",
    "--frames",
    "1",
    "--out",
    tempDir(),
  );
  const policy = trained.sessions[0].last;
  const job = ["--episodes", "5", "--episode-length", "40", "--seed", "3", "--stochastic", "--per-episode"];
  const references = motions.flatMap((motion) => ["--motion", motion]);
  const [native] = rollscope<Evaluated>(
    "eval",
    policy,
    ...job,
    ...references,
    "--states",
    states,
    "--latents",
    latents,
  ).results;

  const page = await open(t, (await serve(t)).url, paused);
  await drop(page, policy);
  await card(page, "Motions").waitFor();
  await drop(page, ...motions);
  await field(page, "Follow").waitFor();
  for (const on of ["This browser", "Server: auto"]) {
    const result = await evaluate(page, {
      on,
      episodes: 5,
      length: 40,
      seed: 3,
      sampled: true,
      keep: true,
      record: true,
    });
    await result.getByText("episodes of up to 40 steps, action repeat 1, following short, long").waitFor();
    assert.equal(await headline(result, "Pose error"), `${native.metrics["eval/episode_pose_error"]?.toFixed(3)} m`);
    assert.deepEqual(readFileSync(await save(page, "States as .npy")), readFileSync(states), on);
    assert.deepEqual(readFileSync(await save(page, "Latents as .npy")), readFileSync(latents), on);
    const [head = [], ...rows] = readFileSync(await save(page, "Returns as CSV"), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(","));
    const drifts = rows.map((row) => Number(row[head.indexOf("eval/episode_root_drift")]));
    assert.deepEqual(drifts, native.episode_metrics["eval/episode_root_drift"]);
  }

  await button(page, "Watch in 3D").click();
  await page.getByText("short, simulated live").waitFor();
  await scrub(page, 8);
  await button(card(page, "Latents"), "Table").click();
  const rows = await table(page, "Table of latents");
  assert.equal(rows.length, 8);
  assert.notEqual(number(rows[7]?.z1), 0);
});
