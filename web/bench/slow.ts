// Slows a whole browser down. Chromium's own CPU throttling holds back only a page's main thread, and not its workers.
import { once } from "node:events";
import { Worker as Thread } from "node:worker_threads";
import type { Browser, Page } from "playwright-core";

// One burst for each frame of a 60 Hz display. In shorter ones, stopping and waking every thread takes much of the time.
const RUN_MS = 4;

/** Lets a process group run for one part in so many, until the flag is raised. It runs in a thread of its own. */
function dutyCycle(group: number, times: number, runMs: number, flag: Int32Array): void {
  while (Atomics.load(flag, 0) === 0) {
    const began = performance.now();
    Atomics.wait(flag, 0, 0, runMs);
    process.kill(-group, "SIGSTOP");
    Atomics.wait(flag, 0, 0, (times - 1) * Math.min(performance.now() - began, 2 * runMs));
    process.kill(-group, "SIGCONT");
  }
}

/** Does some work while every process of the browser, which Playwright starts in a group of their own, is slowed. */
export async function slowed<Result>(browser: Browser, times: number, work: () => Promise<Result>): Promise<Result> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const group = processInfo.find(({ type }) => type === "browser")?.id;
  if (!group) throw new Error("Chromium did not name its process.");
  const flag = new Int32Array(new SharedArrayBuffer(4));
  const script = `import("node:worker_threads").then(({ workerData }) => (${dutyCycle})(...workerData))`;
  const ended = once(new Thread(script, { eval: true, workerData: [group, times, RUN_MS, flag] }), "exit");
  try {
    return await work();
  } finally {
    Atomics.store(flag, 0, 1);
    await ended;
  }
}

/** How many milliseconds a fixed sum takes in a Web Worker. */
export const workerTime = (page: Page): Promise<number> =>
  page.evaluate(() => {
    const sum = (): void => {
      const began = performance.now();
      let x = 1;
      for (let i = 0; i < 2e8; i++) x = (Math.imul(x, 31) + i) | 0;
      postMessage([performance.now() - began, x]);
    };
    const worker = new Worker(URL.createObjectURL(new Blob([`(${sum})()`])));
    return new Promise<number>((done) => worker.addEventListener("message", ({ data }) => done(data[0])));
  });
