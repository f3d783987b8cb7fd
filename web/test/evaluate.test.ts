import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { TestContext } from "node:test";
import { zipSync } from "fflate";
import type { Page } from "playwright-core";
import type { Device } from "../src/protocol/messages";
import { browserTest, lacksShared, open, rollscope, serve, shared, staticSite, trainNatively } from "./harness";
import { leaning } from "./policies";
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

function nativeReturns(
  { episodes, seed, sampled }: Omit<Job, "on">,
  backend: string,
  policy = learner,
  ...more: string[]
): number[] {
  const flags = [...more, "--backend", backend, "--episodes", `${episodes}`, "--seed", `${seed}`, "--per-episode"];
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
  await drop(page, file("alien.safetensors", leaning(0, "MoonWalk-v9")));
  await alert(page, /^alien\.safetensors cannot be opened\..*MoonWalk-v9.*CartPole-v1/);
  await startEvaluation(page, { on: "Server: auto", episodes: 4e9 });
  await alert(page, /^learner\.safetensors was not evaluated\..*limit/);

  assert.equal(await result.innerText(), before);
  assert.equal(await headline(await evaluate(page, { on: "Server: auto", episodes: 7 }), "Episodes"), "7");
});

browserTest("an evaluation outlasts a reload and a killed server, and the page loses nothing", async (t) => {
  const server = await serve(t);
  const page = await withPolicy(t, server.url);
  const mean = await headline(await evaluate(page, { on: "Server: auto", episodes: 100 }), "Mean return");
  await page.reload();
  assert.equal(await headline(card(page, "Result"), "Mean return"), mean);

  await drop(page, learner);
  await card(page, "Policy").getByText(basename(learner)).waitFor();
  await startEvaluation(page, { on: "Server: auto", episodes: ENDLESS, seed: 5 });
  await underWay(page);
  await server.kill();
  await page
    .getByText(`No connection to ${new URL(server.url).host}`)
    .filter({ visible: true })
    .waitFor();
  assert.equal(await headline(card(page, "Result"), "Mean return"), mean);
  await server.restart();
  await page.getByText("Server connected").waitFor();
  await page.reload();
  await underWay(page);
  await button(page, "Cancel").click();
  await card(page, "Result")
    .filter({ hasText: "learner.safetensors, seed 5" })
    .getByText(/^Partial: cancelled after/)
    .waitFor();
});

browserTest("the browser evaluates while the server is away", async (t) => {
  const server = await serve(t);
  const page = await withPolicy(t, server.url);
  const mean = await headline(await evaluate(page, { on: "Server: auto", episodes: 100 }), "Mean return");
  await startEvaluation(page, { on: "Server: auto", episodes: ENDLESS });
  await underWay(page);
  await server.kill();
  await page.getByText("Reconnecting…").waitFor();
  await button(page, "Cancel").click();
  const result = await evaluate(page, { on: "This browser", episodes: 100 });
  assert.deepEqual([await headline(result, "Mean return"), await headline(result, "Back end")], [mean, "wasm"]);

  await server.restart();
  await goTo(page, "Jobs");
  await card(page, "Jobs")
    .getByText(/^Stopped/)
    .waitFor();
});

browserTest(
  "Stable-Baselines3 and ONNX files give the command line's returns, as does an exported policy",
  async (t) => {
    const job = { episodes: 60, seed: 3 };
    const page = await open(t, await staticSite(t));
    for (const name of ["sac_pendulum.onnx", "sac_pendulum.zip"]) {
      await drop(page, shared(`envs/${name}`));
      await card(page, "Policy").getByText(name).waitFor();
      await card(page, "Policy").getByText("taken to be for Pendulum-v1").waitFor();
      const want = nativeReturns(job, "reference", shared(`envs/${name}`));
      assert.deepEqual(await returns(page, { ...job, on: "This browser" }, "wasm"), want, name);
      const exported = await save(page, "Export as ONNX");
      assert.equal(basename(exported), "sac_pendulum.onnx");
      assert.deepEqual(nativeReturns(job, "reference", exported), want, `${name}, exported`);
    }
  },
  lacksShared,
);

browserTest(
  "VecNormalize statistics are applied and named, whether they come with the model or after it",
  async (t) => {
    const sample = (name: string): string => resolve("../core/policy/exchange/testdata", name);
    const [model, statistics] = [sample("ppo.zip"), sample("ppo_vecnormalize.pkl")];
    const job = { episodes: 200, seed: 1, sampled: true };
    const want = nativeReturns(job, "reference", model, "--env", "Pendulum-v1");
    const page = await open(t, (await serve(t)).url);
    const applied = card(page, "Policy").getByText("normalised by the VecNormalize statistics that are named after it");
    await drop(page, statistics, model);
    await alert(page, /Nothing says which environment/);
    await page.getByLabel("Environment", { exact: true }).selectOption("Pendulum-v1");
    await applied.waitFor();
    assert.deepEqual(await returns(page, { ...job, on: "Server: reference" }, "reference"), want);

    await drop(page, model, file("0.monitor.csv", '#{"t_start": 1, "env_id": "Pendulum-v1"}\nr,l,t\n'));
    await alert(page, /statistics were not found/);
    await page.getByLabel("VecNormalize statistics").selectOption("None");
    await card(page, "Policy").getByText("may be wrong").waitFor();
    assert.notDeepEqual(await returns(page, { ...job, on: "This browser" }, "wasm"), want);
    await drop(page, statistics);
    await applied.waitFor();
    assert.deepEqual(await returns(page, { ...job, on: "This browser" }, "wasm"), want);

    await drop(page, sample("gelu.zip"));
    await alert(page, /^gelu\.zip cannot be opened\..*GELU/);
    await drop(page, file("logs.zip", zipSync({ "ppo.csv": Buffer.from("step,reward\n1,2\n2,3\n") })));
    await page.getByRole("link", { name: "Analyse" }).and(page.locator("[aria-current]")).waitFor();
  },
);
