// Presses Train on ppo-halfcheetah as a student would, with the 3D view playing, and waits for a return of 2,000: bench/robots/run.sh
import { chromium } from "playwright-core";
import { executablePath, hostSite } from "../test/host";
import { cpuSeconds } from "./cpu";

const MARK = 2000;

if (!executablePath) throw new Error("Have Chromium on PATH or named by CHROMIUM.");

const site = await hostSite();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`${site.url}#train`);
  await page.getByLabel("Spec", { exact: true }).selectOption({ label: "ppo-halfcheetah" });
  await page.getByRole("region", { name: "HalfCheetah-v5" }).waitFor();

  const before = await cpuSeconds(browser);
  const reached = await page.getByRole("button", { name: "Train", exact: true }).evaluate(
    (train: HTMLElement, mark) =>
      new Promise<object>((done, fail) => {
        const began = performance.now();
        const stalls = [0];
        new PerformanceObserver((list) => stalls.push(...list.getEntries().map(({ duration }) => duration))).observe({
          type: "longtask",
        });
        const look = (): void => {
          const figures = document.querySelectorAll("[aria-label=Progress] dd");
          const [frames, score = 0] = [...figures].map((dd) => Number(dd.firstChild?.textContent?.replaceAll(",", "")));
          const phase = document.querySelector("[aria-label=Progress] [role=status]")?.textContent;
          const seconds = (performance.now() - began) / 1000;
          if (score > mark) done({ seconds, frames, return: score, longest_task_ms: Math.max(...stalls) });
          else if (phase === "Finished" || phase === "Failed") fail(new Error(`${phase} at a return of ${score}`));
        };
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
        train.click();
      }),
    MARK,
  );
  console.log(JSON.stringify({ ...reached, cpu_seconds: (await cpuSeconds(browser)) - before }));
} finally {
  await browser.close();
  site.close();
}
