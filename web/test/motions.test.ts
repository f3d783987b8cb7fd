import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { browserTest, lacksShared, open, shared, staticSite, trainNatively } from "./harness";
import { amass, HOPPER, hop, npy, wave } from "./motions";
import {
  alert,
  button,
  card,
  drop,
  field,
  file,
  goTo,
  headline,
  phase,
  picture,
  pictureChanges,
  save,
  scrub,
  startTraining,
  stepsPast,
  table,
} from "./user";

const paused = { reducedMotion: "reduce", viewport: { width: 900, height: 700 } } as const;

browserTest("a second skeleton loads by drop, and trains to the command line's bits across a reload", async (t) => {
  const motion = hop();
  const [native] = trainNatively("apg-mimic", "--character", HOPPER, "--motion", motion, "--frames", "20000");
  const page = await open(t, await staticSite(t), paused);
  await drop(page, motion);
  await alert(page, /hop\.npy: .*65/);
  await drop(page, HOPPER); // which the refused motion was waiting for
  await page.getByText("hop: 40 frames").waitFor();
  const standing = await picture(page);
  await scrub(page, 20);
  await pictureChanges(page, standing);

  await button(page, "Train on it").click();
  await page.getByText("Motions: hop").waitFor();
  await startTraining(page, { frames: 20_000, speed: "¼×" });
  await stepsPast(page, 1000);
  await button(page, "Cancel").click();
  await phase(page, "Stopped early");
  await page.reload();
  await page.getByRole("button", { name: /^apg_mimic, seed 0/ }).click();
  await field(page, "Speed").selectOption("Full speed");
  await button(page, "Continue").click();
  await phase(page, "Finished");
  assert.deepEqual(readFileSync(await save(page, "Download")), native?.best);
  const names = Object.keys(unzipSync(readFileSync(await save(page, "Download run"))));
  assert.ok(names.some((name) => name.endsWith("/rollscope_task.bin")));

  await button(card(page, "Learning curve"), "Table").click();
  const last = (await table(page, /^Table of points/)).findLast((row) => row.Line === "Greedy evaluation");
  const shown = Number.parseFloat(await headline(card(page, "Progress"), "Pose error"));
  assert.ok(Math.abs(Number(last?.["pose error (m)"]) - shown) < 6e-4);
  await button(page, "Watch in 3D").click();
  await page.getByText("hop, simulated live").waitFor();
});

browserTest("an AMASS file is retargeted to either character, and clips and episodes are saved", async (t) => {
  const page = await open(t, await staticSite(t), paused);
  await drop(page, amass("arm_poses.npz", 61));
  await page.getByText("arm_poses: 31 frames").waitFor();
  await page.getByText("Joints matched in arm_poses").click();
  await page.getByText("left_thigh follows left_hip").waitFor();
  await field(page, "Character").selectOption("smpl");
  await page.getByText("left_hand follows left_wrist").waitFor();
  assert.match(readFileSync(await save(page, "Clip as .bvh"), "utf8"), /JOINT left_clavicle.*Frames: 31\n/s);
  const trajectory = readFileSync(await save(page, "Clip as .npy"));

  await button(page, "Close the motions").click();
  await page.getByText("walk, simulated live").waitFor();
  assert.match(readFileSync(await save(page, "Episode as .npy"), "latin1"), /'shape': \(\d+, 182\)/);
  await drop(page, file("again.npy", trajectory));
  await page.getByText("again: 31 frames").waitFor();
  assert.equal(await field(page, "Character").locator("option:checked").textContent(), "Automatic: smpl");
  await button(page, "Train on it").click();
  await startTraining(page, { frames: 1 });
  await phase(page, "Finished");
  await button(page, "Watch in 3D").click();
  await page.getByText("again, simulated live").waitFor();
});

browserTest("a character alone stands at rest, and a mask cuts a clip short", async (t) => {
  const page = await open(t, await staticSite(t), paused);
  await drop(page, wave("wave.txt", 20));
  await button(page, "Train on it").waitFor();
  await drop(page, HOPPER);
  await page.getByText("hopper: 4 bodies at rest").waitFor();
  await page.getByText(/The motions were closed.*wave\.txt/).waitFor();
  await drop(
    page,
    hop(),
    npy(
      "hop_mask.npy",
      [40],
      Array.from({ length: 40 }, (_, i) => Number(i < 25)),
    ),
  );
  await page.getByText("hop: 25 frames").waitFor();
  await button(page, "Remove the mask").click();
  await page.getByText("hop: 40 frames").waitFor();
});

browserTest("bad motion files are named, and the page keeps what it had", async (t) => {
  const page = await open(t, await staticSite(t), paused);
  await drop(page, HOPPER, hop());
  await page.getByText("hop: 40 frames").waitFor();
  await scrub(page, 12);
  const refusals: [string[], RegExp][] = [
    [[hop("nan.npy", () => Number.NaN)], /nan\.npy: .*NaN/],
    [[file("empty.bvh", ""), hop(), npy("flat.npy", [3], [1, 2, 3])], /empty\.bvh: it is empty.*flat\.npy: /],
    [[file("<b>cut.txt", '{"Frames": [[0.03, 1')], /<b>cut\.txt: /],
    [[file("limbless.json", '{"bodies": [], "joints": []}')], /limbless\.json: a character has from 2/],
    [[HOPPER, HOPPER], /both a character/],
    [[file("empty.safetensors", "")], /empty\.safetensors cannot be opened/],
  ];
  for (const [files, message] of refusals) {
    await drop(page, ...files);
    await alert(page, message);
    await page.getByText("hop: 40 frames").waitFor();
    assert.equal(await field(page, "Time").inputValue(), "12");
  }
  await goTo(page, "Analyse");
  await drop(page, file("notes.txt", "step,reward\n1,2\n2,3\n"));
  await page
    .getByText(/1 run read|No training log/)
    .first()
    .waitFor();
});

browserTest(
  "public clips of each format are previewed, and several go to the preset with an encoder",
  async (t) => {
    const page = await open(t, await staticSite(t), paused);
    const clips = ["deepmimic/humanoid3d_spinkick.txt", "walk.npy", "cmu/02_01.bvh"].map((name) =>
      shared(`mimic/${name}`),
    );
    await drop(page, ...clips);
    await page.getByText(/^humanoid3d_spinkick: /).waitFor();
    for (const name of ["walk", "02_01"]) {
      const before = await picture(page);
      await field(page, "Motion").selectOption({ label: name });
      await pictureChanges(page, before);
    }
    await drop(page, clips[2] as string, file("map.json", '{"bodies": {"pelvis": "Nowhere"}}'));
    await alert(page, /02_01\.bvh: .*joint map/);
    await button(page, "Train on them").click();
    await page.getByText("The spec is valid").waitFor();
    assert.equal(await field(page, "Spec").locator("option:checked").textContent(), "cvae-mimic");
  },
  lacksShared,
);
