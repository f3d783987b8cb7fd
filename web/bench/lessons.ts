// Times each lesson from a lecturer's link, with the browser slowed and the link narrowed. See bench/lessons/run.sh.
import { readdirSync, readFileSync } from "node:fs";
import { type Browser, chromium, type Page } from "playwright-core";
import { executablePath, hostSite } from "../test/host";
import { slowed, workerTime } from "./slow";

const SLOWDOWN = 4;
const BITS_PER_SECOND = 10e6;
const WATCH_MS = 5000; // for how long the frames are counted, at least
const PATIENCE_MS = 30_000;
const FOLDER = "../core/lesson/lessons";
const viewport = { width: 1280, height: 720 };

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** At full speed: a lecturer's link, and the step at which the curve is half-way from its start to its final level. */
async function rehearse(browser: Browser, url: string, whole: boolean): Promise<{ hash: string; halfway: number }> {
  const page = await browser.newPage({ viewport, serviceWorkers: "block", reducedMotion: "reduce" });
  await page.goto(url);
  await button(page, "Make a lesson").click();
  const { hash } = new URL(await page.getByLabel("Link", { exact: true }).inputValue());
  await button(page, "Close").click();
  let halfway = 0;
  if (whole) {
    await page.getByLabel("Speed").selectOption("Fastest");
    await button(page, "Play").click();
    await page.getByText("Finished", { exact: true }).waitFor();
    await button(page, "Show as a table").click();
    const rows = await page.locator("tbody").first().locator("tr").allInnerTexts();
    const points = rows.map((row) => row.replaceAll(",", "").replaceAll("−", "-").split("\t").map(Number));
    const tail = points.slice(-Math.ceil(points.length / 5));
    const [first = 0, final] = [points[0]?.[1], tail.reduce((sum, [, y = 0]) => sum + y, 0) / tail.length];
    if (!(final > first)) throw new Error(`The curve of ${url} goes from ${first} to ${final}.`);
    // Three points in a row, so that one lucky point does not count.
    const high = (i: number): boolean => points.slice(i - 2, i + 1).every(([, y = 0]) => y > (first + final) / 2);
    halfway = points.find((_, i) => i >= 2 && high(i))?.[0] ?? Number.POSITIVE_INFINITY;
  }
  await page.close();
  return { hash, halfway };
}

/** Runs in the page from its first moment. It presses Play as soon as the lesson is on screen, and watches. */
async function watch([halfway, watchMs, patienceMs]: readonly [number, number, number]) {
  const frame = (): Promise<number> => new Promise((drawn) => requestAnimationFrame(() => drawn(performance.now())));
  const text = (selector: string): string => document.querySelector(selector)?.textContent ?? "";
  const world = (): string => text(".caption") + (document.querySelector(".scene-box")?.innerHTML ?? "");
  while (!text(".caption").startsWith("The agent") || document.querySelector("canvas[aria-busy=true]")) await frame();
  const usable = await frame();
  const still = world();
  document.querySelector<HTMLElement>(".lesson-toolbar .primary")?.click();
  let [moves, risen]: (number | undefined)[] = [];
  const frames: number[] = [];
  for (let now = 0; now < patienceMs && (now < watchMs || risen === undefined); ) {
    now = (await frame()) - usable;
    if (text(".counter span") === "Training") frames.push(now);
    if (moves === undefined && world() !== still) moves = now;
    if (Number.parseInt(text(".counter b").replaceAll(",", ""), 10) >= halfway) risen ??= now;
  }
  const span = (frames.at(-1) ?? 0) / 1000;
  const seconds = Array.from({ length: Math.floor(span) }, (_, s) =>
    frames.filter((at) => Math.floor(at / 1000) === s),
  );
  return { usable, moves, risen, rate: frames.length / span, worst: Math.min(...seconds.map(({ length }) => length)) };
}

async function attend(browser: Browser, url: string, halfway: number): Promise<Awaited<ReturnType<typeof watch>>> {
  const page = await browser.newPage({ viewport }); // a fresh profile, so nothing is cached
  await page.addInitScript(`window.watched = (${watch})(${JSON.stringify([halfway, WATCH_MS, PATIENCE_MS])})`);
  const watched = await slowed(browser, SLOWDOWN, async () => {
    await page.goto(url, { waitUntil: "commit" });
    return page.evaluate(() => (window as unknown as { watched: ReturnType<typeof watch> }).watched);
  });
  await page.close();
  return watched;
}

if (!executablePath) throw new Error("Have Chromium on PATH or named by CHROMIUM.");
const named = process.argv.slice(2);
const lessons = readdirSync(FOLDER)
  .map((name): { id: string; number: string } => JSON.parse(readFileSync(`${FOLDER}/${name}`, "utf8")))
  .filter(({ id }) => (named.length > 0 ? named.includes(id) : id !== "sandbox"));
const [fast, slow] = [await hostSite(), await hostSite({ bitsPerSecond: BITS_PER_SECOND })];
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  const free = await workerTime(page);
  const ours = await slowed(browser, SLOWDOWN, () => workerTime(page));
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  const theirs = await workerTime(page);
  await page.close();
  const [by, against] = [ours, theirs].map((time) => (time / free).toFixed(1));
  console.log(
    `Chromium ${browser.version()}. A worker is slowed ${by} times (by Chromium's own throttle: ${against}).\n`,
  );

  console.log("| Lesson | Usable (6 s) | Moves (2 s) | Risen (30 s) | Frames a second (30) | In the worst second |");
  console.log("|---|---|---|---|---|---|");
  const seconds = (ms?: number): string => (ms === undefined ? "never" : `${(ms / 1000).toFixed(1)} s`);
  for (const { id, number } of lessons) {
    const rises = id !== "humanoid"; // which takes minutes
    const { hash, halfway } = await rehearse(browser, `${fast.url}learn.html#${id}`, rises);
    const { usable, moves, risen, rate, worst } = await attend(browser, `${slow.url}learn.html${hash}`, halfway);
    const cells = [
      `${number} ${id}`,
      seconds(usable),
      seconds(moves),
      rises ? seconds(risen) : "",
      rate.toFixed(0),
      worst,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
} finally {
  await browser.close();
  fast.close();
  slow.close();
}
