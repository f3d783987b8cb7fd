// MuJoCo's tasks and dropped robots.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { BEST, Governor } from "../src/mimic/quality";
import { audit } from "./audit";
import { browserTest, open, rollscope, serve, staticSite, trainNatively } from "./harness";
import { OBJ, STL } from "./meshes";
import { leaning } from "./policies";
import { tempDir } from "./scratch";
import { dialog, htmlFile, link, read } from "./sharing";
import {
  alert,
  button,
  card,
  drop,
  evaluate,
  field,
  file,
  picture,
  pictureChanges,
  save,
  scrub,
  stage,
  train,
} from "./user";

const paused = { reducedMotion: "reduce", viewport: { width: 900, height: 700 } } as const;

const tally = (page: Page): Promise<string | null> => page.getByText(/^Step \d+, return/).textContent();

const MODEL = `<mujoco model="stool"><compiler meshdir="assets"/>
  <asset><mesh file="seat.STL" scale=".2 .2 .2"/><mesh file="leg.obj" scale=".1 .1 -.3"/></asset>
  <default><default class="skin"><geom type="mesh" contype="0" conaffinity="0" mass="0" rgba="1 0 0 1"/></default></default>
  <worldbody><body pos="0 0 1"><freejoint/><geom size=".1" group="3"/><geom class="skin" mesh="seat"/>
    <body pos="0 0 -.2"><joint name="hip" axis="0 1 0"/><geom size=".05" group="3"/><geom class="skin" mesh="leg"/></body>
  </body></worldbody>
  <actuator><motor joint="hip" ctrlrange="-1 1"/></actuator></mujoco>`;
const SCENE = `<mujoco model="stool"><include file="stool.xml"/><worldbody><geom type="plane" size="0 0 1"/></worldbody></mujoco>`;

function folder(files: Record<string, string | Buffer>): string {
  const root = join(tempDir(), "stool");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

browserTest("the worst episode of a server's evaluation replays on a phone, to the bit", async (t) => {
  const [trained] = trainNatively("ppo-hopper", "--frames", "1");
  const page = await open(t, `${(await serve(t)).url}#evaluate`, paused);
  const loaded = (): Promise<boolean> =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("full.wasmz")));
  await drop(page, file("cart.safetensors", leaning()));
  await button(page, "Export as ONNX").waitFor();
  assert.equal(await loaded(), false);

  await drop(page, file("hopper.safetensors", trained?.last ?? ""));
  await stage(page).waitFor();
  assert.equal(await loaded(), true);
  await scrub(page, 20);
  const calm = await tally(page);
  await scrub(page, 2);
  await button(page, "Shove left").click();
  await button(page, "Pause").click();
  await scrub(page, 20);
  assert.notEqual((await tally(page))?.replace(" (shoved)", ""), calm);

  await evaluate(page, { on: "Server: auto", episodes: 40, sampled: true });
  const proof = await page.getByText("to the last bit").textContent();
  await button(card(page, "3D view"), "Share").click();
  const urls = [await link(page), await htmlFile(page)];
  await button(dialog(page), "Close").click();
  await page.close();
  for (const url of urls) {
    const phone = await read(t, url, { reducedMotion: "reduce" });
    assert.equal(await phone.getByText("to the last bit").textContent(), proof);
    await stage(phone).waitFor();
    if (url === urls[0]) await audit(phone, "a robot's replay");
    await phone.close();
  }
});

browserTest(
  "a dropped robot falls with its meshes, and trains to the command line's bits after a reload",
  async (t) => {
    const page = await open(t, await staticSite(t), paused);
    await drop(page, folder({ "scene.xml": SCENE }));
    await alert(page, /scene\.xml.*stool\.xml/);
    await drop(page, folder({ "scene.xml": SCENE, "stool.xml": MODEL, "assets/leg.obj": "v 0 0 0\n" }));
    await page.getByText("One of its meshes is not among the files").waitFor();
    await page.getByText("leg.obj is not drawn: it holds no triangle").waitFor();
    const bare = await picture(page);

    const whole = folder({ "scene.xml": SCENE, "stool.xml": MODEL, "assets/seat.STL": STL, "assets/leg.obj": OBJ });
    await drop(page, whole);
    await page.getByText("is not drawn").waitFor({ state: "detached" });
    await card(page, "Robot").getByText("stool: 7 degrees of freedom, 1 actuator").waitFor();
    await pictureChanges(page, bare);
    const held = await picture(page);
    await scrub(page, 60);
    await pictureChanges(page, held);

    await button(page, "Train as Ant-v5").click();
    await page.getByText("Keyword arguments: 3 set").click();
    await field(page, "target_speed").and(page.getByPlaceholder("2.5")).waitFor(); // the preset's, not the task's
    await field(page, "ctrl_cost_weight").fill("0.25");
    await page.keyboard.press("Tab");
    await page.reload();
    await page.getByText("Robot: scene.xml").waitFor();
    await train(page, { frames: 1 });
    const args = [`xml_file=${whole}/scene.xml`, "frame_skip=10", "healthy_z_range=0.5,2", "ctrl_cost_weight=0.25"];
    const [native] = trainNatively("ppo-quadruped", "--frames", "1", ...args.flatMap((arg) => ["--env-arg", arg]));
    assert.deepEqual(readFileSync(await save(page, "Download")), native?.best);
    await stage(page).waitFor();
  },
);

browserTest("a humanoid's returns in Chromium are those of the command line", async (t) => {
  const [trained] = trainNatively("ppo-humanoid", "--frames", "1");
  const policy = file("humanoid.safetensors", trained?.last ?? "");
  const flags = ["--episodes", "19", "--stochastic", "--per-episode"];
  const { results } = rollscope<{ results: [{ returns: number[] }] }>("eval", policy, ...flags);
  const page = await open(t, await staticSite(t), paused);
  await drop(page, policy);
  await card(page, "3D view").waitFor();
  await evaluate(page, { on: "This browser", episodes: 19, sampled: true, keep: true });
  const [, ...rows] = readFileSync(await save(page, "Returns as CSV"), "utf8")
    .trim()
    .split("\n");
  assert.deepEqual(
    rows.map((row) => Number(row.split(",")[1])),
    results[0].returns.map(Math.fround),
  );
});

test("the 3D view lowers its quality while frames are slow, and not for one stall", () => {
  const after = (...times: number[]) => {
    const governor = new Governor();
    for (const time of times) governor.record(time);
    return governor.quality;
  };
  assert.deepEqual(after(16, 2000, 16, 16, 16, 16, 16, 16, 16, 16), BEST);
  assert.deepEqual(after(70, 70, 70, 70, 70), { ...BEST, pixelRatio: 1 });
  assert.deepEqual(after(70, 70, 70, 70, 70, ...Array(100).fill(16)), BEST);
  assert.deepEqual(after(1000, 1000, 1000, 1000, 1000), {
    pixelRatio: 0.5,
    antialias: false,
    shadows: false,
    meshes: true,
  });
});
