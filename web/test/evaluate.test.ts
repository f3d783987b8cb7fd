import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { TestContext } from "node:test";
import type { Page } from "playwright-core";
import type { Device } from "../src/protocol/messages";
import { browserTest, open, rollscope, serve, staticSite, trainNatively } from "./harness";
import {
  alert,
  button,
  card,
  drop,
  evaluate,
  file,
  goTo,
  headline,
  type Job,
  number,
  pick,
  save,
  startEvaluation,
  table,
  train,
} from "./user";

const ENDLESS = 100_000_000;

interface Evaluated {
  results: { returns: number[] }[];
}

const { devices } = rollscope<{ devices: Device[] }>("devices");

const usable = (name: string): boolean => devices.some(({ backend, usable }) => usable && backend === name);

/** A small network that mostly pushes the way that the pole leans, so that its returns differ from episode to episode. */
function leaning(env = "CartPole-v1"): Buffer {
  const noise = (length: number): number[] => Array.from({ length }, (_, i) => Math.sin(i * i) / 50);
  const weights = [0, 0, 20, 0, ...noise(28), ...noise(8), -2, ...noise(7), 2, ...noise(7), 0, 0];
  const header = JSON.stringify({
    __metadata__: { format: "rollscope-policy", version: "1", env, head: "categorical", activation: "tanh" },
    "layers.0.weight": { dtype: "F32", shape: [8, 4], data_offsets: [0, 128] },
    "layers.0.bias": { dtype: "F32", shape: [8], data_offsets: [128, 160] },
    "layers.1.weight": { dtype: "F32", shape: [2, 8], data_offsets: [160, 224] },
    "layers.1.bias": { dtype: "F32", shape: [2], data_offsets: [224, 232] },
  });
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, Buffer.from(header), Buffer.from(Float32Array.from(weights).buffer)]);
}

const learner = file("learner.safetensors", leaning());

async function withPolicy(t: TestContext, url: string, policy = learner): Promise<Page> {
  const page = await open(t, url);
  await drop(page, policy);
  await card(page, "Policy").getByText(basename(policy)).waitFor();
  return page;
}

async function returns(page: Page, job: Job, backend: string): Promise<number[]> {
  const result = await evaluate(page, { ...job, keep: true });
  assert.equal(await headline(result, "Back end"), backend);
  const [, ...rows] = readFileSync(await save(page, "Returns as CSV"), "utf8")
    .trim()
    .split("\n");
  return rows.map((row) => Number(row.split(",")[1]));
}

function nativeReturns({ episodes, seed, sampled }: Omit<Job, "on">, backend: string, policy = learner): number[] {
  const flags = ["--backend", backend, "--episodes", `${episodes}`, "--seed", `${seed}`, "--per-episode"];
  const { results } = rollscope<Evaluated>("eval", policy, ...flags, ...(sampled ? ["--stochastic"] : []));
  assert.ok(new Set(results[0]?.returns).size > 20, "these returns are too alike to tell back ends apart");
  return results[0]?.returns.map(Math.fround) ?? [];
}

const underWay = (page: Page): Promise<void> => card(page, "Evaluating").getByText("episodes/s").waitFor();

browserTest("a policy trained in the page plays 100,000 episodes on the server", async (t) => {
  const page = await open(t, (await serve(t)).url);
  await train(page);
  await button(page, "Evaluate").click();
  const result = await evaluate(page, { on: "Server: auto", episodes: 100_000 });
  assert.equal(await headline(result, "Episodes"), "100,000");
  assert.ok(number(await headline(result, "Mean return")) >= 475);
  assert.ok(usable(await headline(result, "Back end")));
  await result.getByText(/^Server: ./).waitFor();

  const distribution = card(page, "Distribution of returns");
  await distribution.locator("canvas").waitFor();
  await button(distribution, "Table").click();
  const bins = await table(page, "Table of returns");
  assert.equal(
    bins.reduce((sum, bin) => sum + number(bin.Episodes), 0),
    100_000,
  );
});

browserTest("Chromium's returns are those of the native back ends, greedy and sampled", async (t) => {
  // CartPole's returns are whole numbers. Pendulum's show any difference in the last bit.
  const swinging = file("swinging.safetensors", trainNatively("ppo-pendulum", "--frames", "500")[0]?.last ?? "");
  for (const policy of [learner, swinging]) {
    const page = await withPolicy(t, await staticSite(t), policy);
    for (const sampled of [false, true]) {
      const job = { episodes: 101, seed: 12345, sampled };
      const inBrowser = await returns(page, { ...job, on: "This browser" }, "wasm");
      for (const backend of ["reference", "wasm", "cpu"].filter(usable)) {
        assert.deepEqual(inBrowser, nativeReturns(job, backend, policy), backend);
      }
    }
  }
});

browserTest("the server runs the back end that the page names", async (t) => {
  const page = await withPolicy(t, (await serve(t)).url);
  const job = { episodes: 150, seed: 9, sampled: true };
  const want = nativeReturns(job, "reference");
  for (const backend of ["reference", "wasm"]) {
    assert.deepEqual(await returns(page, { ...job, on: `Server: ${backend}` }, backend), want, backend);
  }
});

browserTest(
  "a job from the page runs on OpenCL with the same bits",
  async (t) => {
    const page = await withPolicy(t, (await serve(t)).url);
    for (const sampled of [false, true]) {
      const job = { episodes: 1000, seed: 77, sampled };
      assert.deepEqual(
        await returns(page, { ...job, on: "Server: opencl" }, "opencl"),
        nativeReturns(job, "reference"),
      );
    }
  },
  usable("opencl") ? undefined : "needs an OpenCL device, such as PoCL",
);

browserTest("cancelling keeps a partial result, on the server and in the browser", async (t) => {
  const page = await withPolicy(t, (await serve(t)).url);
  for (const [seed, on] of ["Server: auto", "This browser"].entries()) {
    await startEvaluation(page, { on, episodes: ENDLESS, seed });
    await underWay(page);
    await button(page, "Cancel").click();
    const result = card(page, "Result").filter({ hasText: `seed ${seed}` });
    await result.getByText(/^Partial: cancelled after/).waitFor();
    const played = number(await headline(result, "Episodes"));
    assert.ok(played > 0 && played < ENDLESS, `${on} played ${played}`);
  }
});

browserTest("a bad policy or job is explained, and the page keeps its policy and result", async (t) => {
  const page = await withPolicy(t, (await serve(t)).url);
  const result = await evaluate(page, { on: "Server: auto", episodes: 100 });
  const before = await result.innerText();
  const good = readFileSync(learner);

  await drop(page, file("cut.safetensors", good.subarray(0, good.length - 100)));
  await alert(page, /^cut\.safetensors cannot be opened\..*cut/i);
  await pick(page, "Open a policy file", file("notes.safetensors", "These are my notes on the policy."));
  await alert(page, /^notes\.safetensors cannot be opened/);
  await drop(page, file("alien.safetensors", leaning("MoonWalk-v9")));
  await alert(page, /^alien\.safetensors cannot be opened\..*MoonWalk-v9.*CartPole-v1/);
  await startEvaluation(page, { on: "Server: auto", episodes: 4e9 });
  await alert(page, /^learner\.safetensors was not evaluated\..*limit/);

  assert.equal(await result.innerText(), before);
  assert.equal(await headline(await evaluate(page, { on: "Server: auto", episodes: 7 }), "Episodes"), "7");
});

browserTest("a lost connection is named, loses nothing, and mends by itself", async (t) => {
  const server = await serve(t);
  const { host } = new URL(server.url);
  const page = await withPolicy(t, server.url);
  await drop(page, file("ppo.csv", "step,reward\n1,2\n2,3\n"));
  const runs = await table(page, "Table of runs");
  await goTo(page, "Evaluate");
  const mean = await headline(await evaluate(page, { on: "Server: auto", episodes: 100 }), "Mean return");

  await startEvaluation(page, { on: "Server: auto", episodes: ENDLESS });
  await underWay(page);
  await server.kill();
  await alert(page, new RegExp(`stopped after .* connection to the server at ${host} was lost`));
  await page.getByText("Reconnecting…").waitFor();
  assert.equal(await headline(card(page, "Result"), "Mean return"), mean);
  assert.equal(await headline(await evaluate(page, { on: "This browser", episodes: 100 }), "Mean return"), mean);

  await server.restart();
  await page.getByText("Server connected").waitFor();
  assert.equal(await headline(await evaluate(page, { on: "Server: auto", episodes: 100 }), "Mean return"), mean);
  await goTo(page, "Analyse");
  assert.deepEqual(await table(page, "Table of runs"), runs);
});
