import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import type { Report } from "../src/protocol/go/analysis";
import { browserTest, lacksShared, open, rollscope, shared, staticSite, trainNatively } from "./harness";
import { tempDir } from "./scratch";
import {
  alert,
  button,
  card,
  drop,
  evaluate,
  field,
  file,
  goTo,
  headline,
  phase,
  save,
  startTraining,
  steps,
  stepsPast,
  table,
  train,
} from "./user";

const editor = "The spec, in JSON or YAML";

const net = { type: "MLPNet", hid_layers: [16], hid_layers_activation: "tanh", optim_spec: { name: "Adam", lr: 0.01 } };
const agent = {
  name: "Reinforce",
  algorithm: { name: "Reinforce", gamma: 0.99, training_frequency: 1 },
  memory: { name: "OnPolicyReplay" },
  net,
};
const meta = { log_frequency: 500, eval_frequency: 500, max_session: 2 };

/** Downloads the run on show, and returns the folder into which it unpacks. */
async function unpack(page: Page): Promise<string> {
  const out = tempDir();
  const files = Object.entries(unzipSync(readFileSync(await save(page, "Download run"))));
  for (const [name, content] of files) {
    mkdirSync(dirname(join(out, name)), { recursive: true });
    writeFileSync(join(out, name), content);
  }
  return join(out, files[0]?.[0].split("/")[0] ?? "");
}

async function lastSnapshot(page: Page): Promise<Buffer> {
  await field(page, "Snapshot").selectOption("params");
  return readFileSync(await save(page, "Download"));
}

async function openSpec(page: Page, path: string): Promise<void> {
  await drop(page, path);
  await field(page, "Spec").locator("optgroup").nth(1).waitFor({ state: "attached" });
}

const keptRun = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name: new RegExp(`^${name}`) }).click();

browserTest("a run survives a reload, and goes on to the same bits in the page or on the command line", async (t) => {
  const [whole] = trainNatively("dqn-cartpole", "--seed", "5", "--frames", "12000");
  const page = await open(t, await staticSite(t));
  await startTraining(page, { spec: "dqn-cartpole", seed: 5, frames: 12_000, speed: "1×" });
  await stepsPast(page, 3500);
  await page.reload();

  await keptRun(page, "dqn_cartpole, seed 5");
  await phase(page, "Stopped early");
  assert.ok((await steps(page)) > 2000);
  await page.locator("canvas").waitFor();
  assert.deepEqual(trainNatively("--resume", await unpack(page)), [whole]);

  await button(page, "Continue").click();
  await stepsPast(page, 4500);
  await button(page, "Cancel").click();
  await phase(page, "Stopped early");
  await field(page, "Speed").selectOption("Full speed");
  await button(page, "Continue").click();
  await phase(page, "Finished");
  await page.reload();
  await keptRun(page, "dqn_cartpole, seed 5");
  await phase(page, "Finished");
  assert.deepEqual(readFileSync(await save(page, "Download")), whole?.best);
  assert.deepEqual(await lastSnapshot(page), whole?.last);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete dqn_cartpole, seed 5").click();
  await phase(page, "Ready");
  await page.getByText("Runs kept in this browser").waitFor({ state: "detached" });
});

browserTest("a tab that continues a run takes it from the tab that was training it", async (t) => {
  const first = await open(t, await staticSite(t));
  await startTraining(first, { seed: 2, frames: 8000, speed: "¼×" });
  await stepsPast(first, 200);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await keptRun(second, "ppo_cartpole, seed 2");
  await field(second, "Speed").selectOption("Full speed");
  await button(second, "Continue").click();
  await alert(first, "goes on in another tab");
  await phase(first, "Stopped early");
  await phase(second, "Finished");

  await first.reload();
  await keptRun(first, "ppo_cartpole, seed 2");
  await phase(first, "Finished");
  assert.deepEqual(
    await lastSnapshot(first),
    trainNatively("ppo-cartpole", "--seed", "2", "--frames", "8000")[0]?.last,
  );
});

browserTest("a search runs its sessions side by side, and its folder reads the same everywhere", async (t) => {
  const search = { "agent.algorithm.gamma__grid_search": [0.5, 0.99] };
  const spec = file(
    "search.json",
    JSON.stringify({ tiny: { agent, env: { name: "CartPole-v0", max_frame: 2000 }, meta, search } }),
  );
  const page = await open(t, `${await staticSite(t)}#train`);
  await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  await openSpec(page, spec);
  await startTraining(page, { seed: 4, search: true, speed: "¼×" });
  await page.getByText("The spec is valid: 2 trials, 4 sessions, 8,000 steps.").waitFor();
  await stepsPast(page, 0);
  const statuses = async (): Promise<unknown[]> =>
    (await table(page, "Table of sessions of the run")).map((row) => row.Status);
  assert.deepEqual(await statuses(), ["training", "training", "training", "waiting"]);
  await field(page, "Speed").selectOption("Full speed");
  await phase(page, "Finished");

  const native = trainNatively(spec, "--seed", "4", "--search");
  await page.getByRole("radio", { name: "Trial 1, session 1" }).check();
  await card(page, "Learning curve").getByText("Trial 1, session 1").waitFor();
  assert.deepEqual(await lastSnapshot(page), native[3]?.last);
  await button(page, "Evaluate").click();
  const result = await evaluate(page, { on: "This browser", episodes: 50 });
  await result.getByText("tiny_t1_s1_params.safetensors").waitFor();
  assert.equal(await headline(result, "Episodes"), "50");
  await page.goBack();

  const folder = await unpack(page);
  const { trials } = rollscope<Report>("analyze", folder);
  const strength = Number(trials.find(({ trial, kind }) => trial === 1 && kind === "eval")?.metrics.strength);
  const written = JSON.parse(readFileSync(join(folder, "info/tiny_t1_trial_metrics_scalar.json"), "utf8"));
  assert.ok(Math.abs(written.strength - strength) < 1e-9, `${written.strength} against ${strength}`);
  await button(page, "Analyse").click();
  const inPage: Report = JSON.parse(readFileSync(await save(page, "Report as JSON"), "utf8"));
  assert.deepEqual(
    inPage.trials.map(({ metrics }) => Number(metrics.strength).toPrecision(10)),
    trials.map(({ metrics }) => Number(metrics.strength).toPrecision(10)),
  );
});

browserTest("each body of a space session has its row, its scene and its snapshots", async (t) => {
  const env = ["CartPole-v0", "MountainCarContinuous-v0"].map((name) => ({ name, max_frame: 1500 }));
  const space = { agent: [agent], env, body: { product: "outer", num: 1 }, meta: { ...meta, max_session: 1 } };
  const spec = file("space.json", JSON.stringify({ space }));
  const page = await open(t, `${await staticSite(t)}#train`);
  await openSpec(page, spec);
  await train(page);
  const rows = await table(page, "Table of sessions of the run");
  assert.deepEqual(
    rows.map((row) => row.Environment),
    ["CartPole-v0", "MountainCarContinuous-v0"],
  );
  await page.getByRole("radio", { name: "a0_e1_b0" }).check();
  await card(page, "MountainCarContinuous-v0")
    .getByText(/^Episode step/)
    .waitFor();
  assert.deepEqual(await lastSnapshot(page), trainNatively(spec)[1]?.last);
});

browserTest("the editor names each fault before training, and divergence is explained", async (t) => {
  const page = await open(t, `${await staticSite(t)}#train`);
  await page.getByText("The spec is valid").waitFor();
  await button(page, "Edit spec").click();
  const preset = await field(page, editor).inputValue();

  await field(page, editor).fill('{\n  "a": {\n    "agent" 1');
  await alert(page, /line 3/);
  await field(page, editor).fill(preset.replace("CartPole-v1", "PongNoFrameskip-v4").replace("MLPNet", "RecurrentNet"));
  await alert(page, "PongNoFrameskip-v4");
  await alert(page, "RecurrentNet");
  await button(page, "Train").click();
  await drop(page, file("notes.yaml", "just: [some"));
  await alert(page, /^notes\.yaml cannot be opened\..*line/);
  await drop(page, file("empty.json", "{}"));
  await alert(page, /^empty\.json cannot be opened\..*no spec/);
  await phase(page, "Ready");
  assert.match(await field(page, editor).inputValue(), /Pong/);

  await button(page, "Undo all edits").click();
  await page.getByText("The spec is valid").waitFor();
  await field(page, editor).fill(preset.replace(/"lr": [\d.e-]+/, '"lr": 1e30'));
  await startTraining(page, {});
  await phase(page, "Failed");
  await alert(page, /diverged at frame \d+.*learning rate/);
});

browserTest("where storage is refused, a run still trains and the page says that it is not kept", async (t) => {
  const page = await open(t, await staticSite(t));
  await page.evaluate(() => {
    indexedDB.open = () => {
      throw new DOMException("storage is turned off", "SecurityError");
    };
  });
  await train(page, { frames: 2000 });
  await alert(page, /cannot store the run \(storage is turned off\)/);
  assert.equal(rollscope<Report>("analyze", await unpack(page)).runs.length, 1);
});

// The sample is spelt out, so that a change of the stored format cannot pass unnoticed.
browserTest("a run stored in version 1 of the database opens", async (t) => {
  const page = await open(t, await staticSite(t));
  await page.evaluate(async () => {
    const opening = indexedDB.open("rollscope", 1);
    opening.onupgradeneeded = () => {
      const info = { id: "1-2-3", name: "old", created: 1e12, seed: 9, sessions: 1, finished: 1, owner: "4-5-6" };
      const checkpoints = [{ body: 0, eval: true, frame: 100, return: 42.5 }];
      const best = "model/old_t0_s0/params_best.safetensors";
      const bodies = [{ name: "", env: "CartPole-v1", best, last: "", bestScore: 42.5, checkpoints }];
      const session = { trial: 0, session: 0, frames: 100, total: 100, finished: true, bodies };
      opening.result.createObjectStore("runs").put(info, "1-2-3");
      opening.result.createObjectStore("sessions").put(session, ["1-2-3", 0]);
      opening.result.createObjectStore("files").put(new Blob(["weights"]), ["1-2-3", best]);
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    opening.result.close();
  });
  await goTo(page, "Train");
  await keptRun(page, "old, seed 9");
  await phase(page, "Finished");
  await button(page, "Table").click();
  assert.equal((await table(page, /^Table of points/))[0]?.["mean return"], "42.5");
  assert.equal(readFileSync(await save(page, "Download"), "utf8"), "weights");
});

browserTest(
  "a file of SLM Lab's with several specs offers each of them",
  async (t) => {
    const path = shared("slm-lab/specs/v4/dqn_cartpole.json");
    const page = await open(t, `${await staticSite(t)}#train`);
    await openSpec(page, path);
    const spec = "ddqn_per_boltzmann_cartpole";
    await train(page, { spec, sessions: 1, frames: 1000 });
    const [native] = trainNatively(path, "--spec-name", spec, "--sessions", "1", "--frames", "1000");
    assert.deepEqual(await lastSnapshot(page), native?.last);
  },
  lacksShared,
);

browserTest("a saved spec keeps its seed, and one of several pasted specs can be chosen", async (t) => {
  const out = tempDir();
  const spec = { agent, env: { name: "CartPole-v1", max_frame: 1000 }, meta: { ...meta, max_session: 1 } };
  const [want] = rollscope<{ sessions: { last: string }[] }>(
    ...["train", file("one.json", JSON.stringify({ one: spec })), "--seed", "77", "--out", out],
  ).sessions;
  const page = await open(t, `${await staticSite(t)}#train`);
  await openSpec(page, join(out, "one_spec.json"));
  await field(page, "Speed").selectOption("Full speed");
  await button(page, "Train").click();
  await card(page, "Progress").getByText("one, seed 77 · Finished").waitFor();
  assert.deepEqual(await lastSnapshot(page), readFileSync(want?.last ?? ""));
  await train(page, { seed: 0 });

  await button(page, "Edit spec").click();
  await field(page, editor).fill(JSON.stringify({ first: spec, second: spec }));
  await field(page, "Which of its specs").selectOption("second");
  await button(page, "Train").click();
  await card(page, "Progress").getByText("second, seed 0 · Finished").waitFor();
});

browserTest("edits to a preset and to an opened spec outlast Esc and a reload", async (t) => {
  const page = await open(t, `${await staticSite(t)}#train`);
  await page.getByText("The spec is valid").waitFor();
  await button(page, "Edit spec").click();
  await field(page, editor).fill("half: {written");
  await openSpec(page, file("mine.json", JSON.stringify({ mine: { agent, env: { name: "CartPole-v1" }, meta } })));
  await field(page, editor).fill("# mine, edited");
  await page.keyboard.press("Escape");
  await page.reload();
  assert.equal(await field(page, editor).inputValue(), "# mine, edited");
  await field(page, "Spec").selectOption({ label: "ppo-cartpole" });
  assert.equal(await field(page, editor).inputValue(), "half: {written");

  await button(page, "Undo all edits").click();
  await page.reload();
  await page.getByText("The spec is valid").waitFor();
});

browserTest("specs that were stored in version 1 of their format open", async (t) => {
  const page = await open(t, `${await staticSite(t)}#train`);
  const sample = '{"opened":[{"name":"a","text":"{}","from":"f.json"}],"edits":{"f.json/a":"# x"},"chosen":"f.json/a"}';
  await page.evaluate((stored) => localStorage.setItem("rollscope.specs.1", stored), sample);
  await page.reload();
  await page.getByText("From f.json").waitFor();
  assert.equal(await field(page, editor).inputValue(), "# x");

  const environment = {
    env: "Ant-v5",
    args: { xml_file: "m.xml" },
    files: { "m.xml": btoa("<mujoco><oops/></mujoco>") },
  };
  const withRobot = JSON.stringify({ chosen: "Presets/ppo-ant", environment });
  await page.evaluate((stored) => localStorage.setItem("rollscope.specs.1", stored), withRobot);
  await page.reload();
  await page.getByText(/m\.xml, line 1: <oops>/).waitFor();
});
