import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { unzipSync } from "fflate";
import type { Locator, Page } from "playwright-core";
import { audit } from "./audit";
import { browserTest, open, PLAIN_HOST, rollscope, serve, staticSite, trainNatively } from "./harness";
import { leaning } from "./policies";
import { behindProxy } from "./proxy";
import { tempDir } from "./scratch";
import { alert, button, card, drop, field, file, goTo, headline, number, save, stage, table } from "./user";

const ENDLESS = 40_000_000;

interface Picked {
  results: { policy: string; episodes: number; metrics: Record<string, number>; returns: number[] }[];
  verdict: { winner: string; indistinguishable: string[]; fresh: { score: number }; episodes_played: number };
}

/** A folder of checkpoints whose quality has nothing to do with their order. */
function checkpoints(count: number, name = (i: number) => `itr_${i}.safetensors`): string {
  const folder = join(tempDir(), "run");
  mkdirSync(folder);
  for (let i = 0; i < count; i++)
    writeFileSync(join(folder, name(i)), leaning((0.3 * ((37 * i + 11) % count)) / count));
  writeFileSync(join(folder, "progress.csv"), "step,reward\n1,2\n");
  return folder;
}

async function openJobs(...args: Parameters<typeof open>): Promise<Page> {
  const page = await open(...args);
  page.on("dialog", (question) => question.accept());
  await goTo(page, "Jobs");
  return page;
}

/** Fills in the form, and returns the number of episodes that it then promises not to exceed. */
async function plan(page: Page, count: number, episodes: number, race: boolean): Promise<number> {
  await page.getByText(`${count} of `).filter({ hasText: "chosen" }).waitFor();
  await page.getByLabel("Race: drop clear losers early").setChecked(race);
  await field(page, "Episodes").fill(String(episodes));
  await card(page, "Comparison")
    .locator("dd", { hasText: /\d (s|min)estimated/ })
    .waitFor();
  return number(await headline(card(page, "Comparison"), "Episodes in all"));
}

const state = (page: Page, text: string): Promise<void> =>
  card(page, "Job").getByRole("status").getByText(text, { exact: true }).waitFor();

const progress = (page: Page): Locator => page.getByRole("progressbar", { name: "Progress of the job" });

/** Waits until the open job has done more than so much, and returns how much. */
async function donePast(page: Page, mark: number): Promise<number> {
  const bar = await progress(page).elementHandle();
  await page.waitForFunction(([bar, mark]) => (bar as HTMLProgressElement).value > mark, [bar, mark] as const);
  return Number(await progress(page).getAttribute("value"));
}

const bits = (value: number): string => `0x${Buffer.from(Float32Array.of(value).buffer).reverse().toString("hex")}`;

/** Replays an episode in the open dialog, and returns its number and the bits that the page says both returns have. */
async function replayed(page: Page, which: string): Promise<{ episode: number; bits: string }> {
  const dialog = page.getByRole("dialog");
  await button(dialog, which).click();
  await dialog.getByText("the same as in the evaluation, to the last bit").waitFor();
  const [, episode, bits = ""] =
    /Episode ([\d,]+) of .*\((0x\w+)\)/.exec(await dialog.locator(".proof").innerText()) ?? [];
  return { episode: number(episode), bits };
}

browserTest(
  "the best of 500 checkpoints is picked, through a killed server, as the command line picks it",
  async (t) => {
    const folder = checkpoints(500);
    const episodes = 4000;
    const want = rollscope<Picked>("eval", folder, "--race", "--episodes", `${episodes}`, "--per-episode");
    const server = await serve(t, folder, "--allow-host", PLAIN_HOST);
    const page = await openJobs(t, server.url.replace("127.0.0.1", PLAIN_HOST));
    assert.equal(await page.evaluate(() => isSecureContext), false);
    assert.doesNotMatch(page.url(), /token/);

    await button(page, "Add the server's 500").click();
    const promised = await plan(page, 500, episodes, true);
    await button(page, "Start").click();
    await card(page, "Table of checkpoints").locator(".whisker").first().waitFor({ state: "attached" });
    await server.restart();
    await card(page, "Verdict").waitFor();
    await page.reload();

    const verdict = card(page, "Verdict");
    const winner = basename(want.verdict.winner);
    assert.equal(await verdict.locator("strong").innerText(), winner);
    assert.equal(number(await headline(verdict, "Not distinguishable")), want.verdict.indistinguishable.length);
    assert.ok(Math.abs(number(await headline(verdict, "Score on fresh seeds")) - want.verdict.fresh.score) <= 0.05);
    assert.equal(number(await headline(verdict, "Episodes played")), want.verdict.episodes_played);
    assert.ok(want.verdict.episodes_played <= promised && promised < 500 * episodes, `${promised} were promised`);
    const rows = await table(page, "Table of checkpoints");
    const played = new Map(
      rows.map((row) => [row.Checkpoint?.match(/itr_\d+\.safetensors/)?.[0], number(row.Episodes)]),
    );
    assert.deepEqual(played, new Map(want.results.map(({ policy, episodes }) => [basename(policy), episodes])));

    const hash = createHash("sha256").update(readFileSync(want.verdict.winner)).digest("hex");
    assert.equal(await field(page, "SHA-256 of the winner's file").inputValue(), hash);
    const csv = readFileSync(await save(page, "Table as CSV"), "utf8")
      .trim()
      .split("\n");
    assert.equal(csv.length, 501);
    assert.ok(csv[1]?.includes(winner) && csv[1].includes(hash), csv[1]);

    await page.getByRole("button", { name: `replay the worst episode of ${winner}` }).click();
    const returns = want.results[0]?.returns ?? [];
    for (const [which, extreme] of [
      ["Worst", Math.min],
      ["Best", Math.max],
    ] as const) {
      const { episode, bits: shown } = await replayed(page, which);
      assert.deepEqual([shown, returns[episode]], [bits(extreme(...returns)), extreme(...returns)], which);
    }
    const again = rollscope<Picked>(
      "eval",
      await save(page, "Download policy"),
      "--episodes",
      `${episodes}`,
      "--per-episode",
    );
    assert.deepEqual(again.results[0]?.returns, returns);
  },
);

browserTest("a running job's intervals narrow, it reattaches, and stopping it keeps partial results", async (t) => {
  const server = await serve(t);
  const page = await openJobs(t, server.url);
  await drop(page, checkpoints(3));
  assert.equal(await plan(page, 3, ENDLESS, false), 4 * ENDLESS);
  await button(page, "Start").click();
  await card(page, "Jobs")
    .getByText(/episodes\/s · .* left/)
    .waitFor();
  const interval = page.locator("td.interval[title*=' to ']").first();
  const width = async (): Promise<number> => {
    const [low, high] = (await interval.getAttribute("title"))?.split(" to ") ?? [];
    return number(high) - number(low);
  };
  const [first, early] = [await width(), await donePast(page, 0)];

  await server.kill();
  await page.getByText("the page reattaches by itself").filter({ visible: true }).waitFor();
  assert.equal((await table(page, "Table of checkpoints")).length, 3);
  const second = await server.restart();
  await page.getByText("Server connected").waitFor();
  await donePast(page, 2 * early);
  await second.stop();
  await page.getByText("Reconnecting…").waitFor();
  await server.restart();
  await page.getByText("Server connected").waitFor();
  await donePast(page, 3 * early);
  assert.ok((await width()) < first, `from ${first} to ${await width()}`);

  await button(page, "Stop").click();
  await state(page, "Stopped, partial");
  await page.getByText("There is no verdict").waitFor();
  const rows = await table(page, "Table of checkpoints");
  assert.ok(rows.some((row) => row.Checkpoint?.endsWith("partial") && number(row.Episodes) > 0));
  const address = page.url();
  await button(page, "Delete").click();
  await card(page, "Jobs").getByText("None yet").waitFor();
  await page.goto(address);
  await alert(page, /job/);
});

browserTest(
  "a search trains on the server to the same bytes, and its checkpoints replay to the last bit",
  async (t) => {
    const page = await open(t, (await serve(t)).url);
    await goTo(page, "Train");
    await page.getByText("Server connected").waitFor();
    const [preset] = Object.values<object>(JSON.parse(readFileSync("../core/train/presets/ppo-pendulum.json", "utf8")));
    const search = { "agent.algorithm.gamma__grid_search": [0.5, 0.9] };
    const spec = file("search.json", JSON.stringify({ swing: { ...preset, search } }));
    await drop(page, spec);
    await field(page, "Spec").locator("option:checked", { hasText: "swing" }).waitFor({ state: "attached" });
    await field(page, "Seed").fill("4");
    await field(page, "Run on").selectOption("Server: auto");
    await page.getByText("Sessions, search and snapshots").click();
    await page.getByLabel("Run the spec's search").check();
    await field(page, "Steps in each").fill("4096");
    await button(page, "Train").click();
    await state(page, "Finished");
    assert.deepEqual(
      (await table(page, "Table of sessions of the job")).map((row) => row.Steps),
      ["4,096", "4,096"],
    );
    await card(page, "Learning curve").locator("canvas").waitFor();
    await button(card(page, "Learning curve"), "Table").click();
    assert.ok((await table(page, /^Table of points/)).some((row) => row["environment steps"] === "4,096"));
    await audit(page, "a training job");

    const want = trainNatively(spec, "--seed", "4", "--search", "--frames", "4096");
    const zipped = Object.entries(unzipSync(readFileSync(await save(page, "Download run"))));
    for (const { best } of want) assert.ok(zipped.some(([, content]) => best.equals(content)));
    await button(page, "Analyse").click();
    await page.locator("canvas:visible").first().waitFor();
    assert.match(page.url(), /#analyse/);

    await goTo(page, "Jobs");
    await button(page, "Pick a checkpoint").click();
    await plan(page, 4, 300, false);
    await page.getByLabel("Sample their actions").check();
    await button(page, "Start").click();
    await button(card(page, "Verdict"), "Replay or download").click();
    const policy = await save(page, "Download policy");
    const { results } = rollscope<Picked>("eval", policy, "--episodes", "300", "--stochastic", "--per-episode");
    const { episode, bits: shown } = await replayed(page, "Median");
    assert.equal(shown, bits(results[0]?.returns[episode] ?? 0));
    await button(page.getByRole("dialog"), "All").click();
    assert.equal(await headline(card(page, "Result"), "Episodes"), "300");
  },
);

browserTest("an episode of a policy that mimics replays in 3D, to the last bit", async (t) => {
  const page = await open(t, `${(await serve(t)).url}#mimic`, { reducedMotion: "reduce" });
  await button(page, "Evaluate").click();
  await field(page, "Episodes").fill("5");
  await field(page, "Episode length").fill("20");
  await page.getByLabel("Sample actions").check();
  await button(page, "Evaluate").click();
  await card(page, "Result").waitFor();
  await goTo(page, "Jobs");
  await card(page, "Jobs").getByRole("link", { name: "walk" }).click();
  await page.getByRole("button", { name: "replay the worst episode" }).click();
  const flags = ["--episodes", "5", "--episode-length", "20", "--stochastic", "--per-episode"];
  const { episode, bits: shown } = await replayed(page, "Worst");
  assert.equal(shown, bits(rollscope<Picked>("eval", "walk", ...flags).results[0]?.returns[episode] ?? 0));
  await field(page, "Time").fill("20");
  await stage(page).waitFor();
});

browserTest("the token is asked for until it is right, and kept, also under a path prefix", async (t) => {
  const url = await behindProxy(t, () => printed.host, "/lab/rollscope/");
  const printed: URL = new URL((await serve(t, "--public-url", url)).url);
  const page = await openJobs(t, url);
  await page.getByText("need its token").filter({ visible: true }).waitFor();
  await field(page, "Token").fill("wrong ключ");
  await button(page, "Connect").click();
  await alert(page, "refused this page's token");
  await audit(page, "a wrong token");
  await field(page, "Token").fill(printed.href);
  await button(page, "Connect").click();
  await page.getByText("Server connected").waitFor();

  await page.reload();
  await drop(page, checkpoints(2));
  await plan(page, 2, 50, false);
  await button(page, "Start").click();
  await card(page, "Verdict").waitFor();
  assert.ok(page.url().startsWith(`${url}#jobs/`), page.url());
});

browserTest("hostile names stay text, bad files are left out, and every state passes axe-core", async (t) => {
  const hostile = ["<img src=x onerror=alert(1)>", "=cmd|' calc'!A0", `"quoted", & ${"long".repeat(30)}`];
  const folder = checkpoints(25, (i) => `${hostile[i % 3]} ${i}.safetensors`);
  const page = await open(t, (await serve(t)).url, { reducedMotion: "reduce" });
  await goTo(page, "Jobs");
  await page.getByText("None yet").waitFor();
  await audit(page, "no jobs");

  await goTo(page, "Train");
  await drop(page, file("a.safetensors", leaning()), file("b.onnx", "not a model"));
  await button(page, "Send them").click();
  await page.getByText("b.onnx is left out").waitFor();
  await drop(page, folder);
  await page.getByText("26 of 27 chosen").waitFor();
  await field(page, "Filter checkpoints").fill("^RUN/(");
  await field(page, "Filter checkpoints").fill("^RUN/");
  await button(page, "Only these").click();
  await plan(page, 25, 400, true);
  await audit(page, "a new comparison");
  await button(page, "Start").click();
  await card(page, "Verdict").waitFor();
  await audit(page, "a verdict");
  const names = (await table(page, "Table of checkpoints")).map((row) => row.Checkpoint ?? "");
  for (const name of hostile) assert.ok(names.filter((shown) => shown.startsWith(name)).length >= 8, name);
  assert.equal(await page.locator("main img").count(), 0);

  await button(card(page, "Verdict"), "Replay or download").press("Enter");
  await replayed(page, "Median");
  await audit(page, "a replay");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").innerText(), "Replay or download");
});

browserTest("with no server the browser races checkpoints, to the command line's verdict", async (t) => {
  const folder = checkpoints(12);
  const want = rollscope<Picked>("eval", folder, "--race", "--episodes", "2000", "--per-episode");
  const page = await openJobs(t, await staticSite(t), { reducedMotion: "reduce" });
  await page.getByText("rollscope serve PATH").filter({ visible: true }).waitFor();
  await audit(page, "no server");
  await drop(page, folder);
  await page.getByText("12 of 12 chosen").waitFor();
  await field(page, "Episodes").fill("2000");
  await button(page, "Start").click();
  await state(page, "Finished");

  const verdict = card(page, "Verdict");
  const winner = basename(want.verdict.winner);
  assert.equal(await verdict.locator("strong").innerText(), winner);
  assert.equal(number(await headline(verdict, "Episodes played")), want.verdict.episodes_played);
  const hash = createHash("sha256").update(readFileSync(want.verdict.winner)).digest("hex");
  const [, first = ""] = readFileSync(await save(page, "Table as CSV"), "utf8").split("\n");
  assert.ok(first.includes(winner) && first.includes(hash), first);
  await audit(page, "a verdict from the browser");
  await button(verdict, "Replay or download").click();
  assert.equal((await replayed(page, "Worst")).bits, bits(Math.min(...(want.results[0]?.returns ?? []))));
  await page.keyboard.press("Escape");

  await field(page, "Episodes").fill(String(ENDLESS));
  await button(page, "Start").click();
  await donePast(page, 0);
  await button(page, "Stop").click();
  await state(page, "Stopped, partial");
  assert.equal((await table(page, "Table of checkpoints")).length, 12);
});

browserTest("the browser races the server's checkpoints", async (t) => {
  const folder = checkpoints(3);
  const want = rollscope<Picked>("eval", folder, "--race", "--episodes", "500");
  const page = await openJobs(t, (await serve(t, folder)).url);
  await button(page, "Add the server's 3").click();
  await plan(page, 3, 500, true);
  await field(page, "Run on").selectOption("This browser");
  await button(page, "Start").click();
  assert.equal(await card(page, "Verdict").locator("strong").innerText(), basename(want.verdict.winner));
  await card(page, "Jobs").getByText("None yet").waitFor();
});
