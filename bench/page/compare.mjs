// Runs each row of the benchmark and prints it against its target.
import { resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { logs, STRIDE, TAG } from "./generate.mjs";
import { inSession, peakMemory } from "./session.mjs";

const [binary, tensorboard, root, ...wanted] = process.argv.slice(2);
const POINTS = Number(process.env.POINTS ?? 10_000);
const RUNS = 200;

const show = (work, detail, figure, met) => console.log(`${work}\n    ${detail}\n    ${figure}: ${met ? "met" : "MISSED"}`);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const seconds = (since) => (performance.now() - since) / 1000;

/** Waits until the frame that is being prepared has been drawn. */
const painted = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

async function charted(page, runs) {
  const all = runs.toLocaleString("en-US");
  await page.waitForFunction(
    (shown) => document.querySelector(".results canvas") && document.querySelector(".selecting p")?.textContent === shown,
    `${all} of ${all} shown`,
  );
  await painted(page);
}

const serve = (start, ...paths) => start(binary, "serve", ...paths, "--no-open", "--addr", "127.0.0.1:0");

/** The two ways to open logs. Each returns once their chart is drawn. */
const ways = {
  async served(page, start, runs) {
    await page.goto(await serve(start, logs(root, runs, POINTS)), { waitUntil: "commit" });
    await charted(page, runs);
  },
  async dropped(page, start, runs) {
    await page.goto(await serve(start));
    await page.locator(".welcome input[webkitdirectory]").setInputFiles(resolve(logs(root, runs, POINTS)));
    await charted(page, runs);
  },
};

/** TensorBoard's page loads while its server reads, and is told to fetch again as soon as all runs are there. */
async function theirChart(page, start) {
  const folder = logs(root, RUNS, POINTS);
  const url = await start(tensorboard, "--logdir", folder, "--host", "127.0.0.1", "--port", "0", "--load_fast", "true");
  await page.addInitScript(() => {
    // Notes what each answer about the curves held, at no cost but a look at their ends.
    const parse = JSON.parse;
    JSON.parse = (...given) => {
      const value = parse(...given);
      const series = value?.[0]?.runToSeries;
      if (series) window.ends = Object.values(series).map((points) => points.at(-1).step);
      return value;
    };
  });
  const complete = (last) => window.ends?.filter((step) => step === last).length;
  const loading = page.goto(url);
  const served = async () => {
    const tags = await (await fetch(new URL("data/plugin/timeseries/tags", url))).json();
    return Object.values(tags.scalars.runTagInfo).filter((names) => names.includes(TAG)).length;
  };
  while ((await served()) < RUNS) await pause(100);
  await loading;
  const reload = page.locator("app-header-reload button:enabled");
  await reload.waitFor();
  for (;;) {
    if (await page.locator("scalar-card").count()) await page.waitForFunction(() => window.ends);
    if ((await page.evaluate(complete, STRIDE * POINTS)) === RUNS) break;
    await page.evaluate(() => delete window.ends);
    await reload.click();
    await reload.waitFor();
  }
  await page.waitForFunction(
    () => document.querySelector("scalar-card line-chart :is(canvas, svg path)") && !document.querySelector("scalar-card mat-spinner"),
  );
  await painted(page);
}

async function start() {
  logs(root, RUNS, POINTS);
  const timed = (open) =>
    inSession(async (page, start) => {
      const began = performance.now();
      await open(page, start, RUNS);
      return seconds(began);
    });
  const [mine, theirs] = [[], []];
  for (let i = 0; i < 3; i++) {
    mine.push(await timed(ways.served));
    theirs.push(await timed(theirChart));
  }
  // Other work on the machine only ever adds time, so the least is the fairest for both sides.
  const [ours, peer] = [Math.min(...mine), Math.min(...theirs)];
  const detail = `rollscope ${ours.toFixed(2)} s; TensorBoard ${peer.toFixed(2)} s`;
  const figure = `${(peer / ours).toFixed(1)} times sooner (target: 3)`;
  show(`From starting the server to a chart of ${RUNS} runs of ${POINTS} points`, detail, figure, peer / ours >= 3);
}

/** Runs in the page. Returns the milliseconds from an input to the frame in which every chart in sight shows its result. */
function respond([action, i]) {
  const type = (label, value) => {
    const field = document.querySelector(label);
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const actions = {
    filtering: () => type("[aria-keyshortcuts='/']", ["ppo|sac|td3", "a2c|ppo|sac", ""][i % 3]),
    smoothing: () => type("[aria-label=Smoothing]", 0.65 + 0.03 * i),
    zooming() {
      const chart = document.querySelector(".results .canvas");
      const { x, y, width } = chart.getBoundingClientRect();
      chart.dispatchEvent(new WheelEvent("wheel", { altKey: true, deltaY: -60, clientX: x + width / 2, clientY: y + 50 }));
    },
  };
  const results = document.querySelector(".results [aria-busy]");
  return new Promise((done) => {
    const began = performance.now();
    const watcher = new MutationObserver(() => {
      if (results.ariaBusy !== "false") return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
    });
    watcher.observe(results, { attributeFilter: ["aria-busy"] });
    actions[action]();
  });
}

async function responses(page, repeats) {
  const times = {};
  for (const action of ["filtering", "smoothing", "zooming"]) {
    const each = [];
    if (action === "zooming") await page.locator(".results .canvas").first().hover();
    for (let i = 0; i < repeats; i++) {
      await page.locator('.results [aria-busy="false"]:not([data-storing="true"])').waitFor();
      await pause(400); // the address is written once a gesture rests
      each.push(await page.evaluate(respond, [action, i]));
    }
    times[action] = median(each);
  }
  const detail = Object.entries(times).map(([action, time]) => `${action} ${time.toFixed(0)} ms`);
  return { detail: detail.join("; "), slowest: Math.max(...Object.values(times)) };
}

async function answer() {
  for (const [way, open] of Object.entries(ways)) {
    const { detail, slowest } = await inSession(async (page, start) => {
      await open(page, start, RUNS);
      return responses(page, 9);
    });
    show(`Answering input, ${RUNS} runs ${way}`, detail, `at most ${slowest.toFixed(0)} ms (target: 100)`, slowest <= 100);
  }
}

async function scale() {
  const runs = 10 * RUNS;
  logs(root, runs, POINTS);
  for (const [way, open] of Object.entries(ways)) {
    let detail;
    const peak = await inSession((page, start) =>
      peakMemory(async () => {
        const began = performance.now();
        await open(page, start, runs);
        detail = `a chart after ${seconds(began).toFixed(1)} s; ${(await responses(page, 3)).detail}`;
      }),
    );
    const figure = `${(peak / 1e9).toFixed(2)} GB in the server and Chromium together (target: under 2)`;
    show(`${runs} runs of ${POINTS} points ${way}`, detail, figure, peak < 2e9);
  }
}

const rows = { start, answer, scale };
for (const name of wanted.length > 0 ? wanted : Object.keys(rows)) await rows[name]();
