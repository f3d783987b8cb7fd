// Trains a spec file in the built page at full speed, and prints the rate as JSON: npm run -s bench:train -- SPEC [SEED]
// The clock runs from the press of Train until the page says "Finished", so it counts compiling, evaluating and storing.
import { resolve } from "node:path";
import { chromium } from "playwright-core";
import { executablePath, hostSite } from "../test/host";

const [spec, seed = "0"] = process.argv.slice(2);
if (!spec || !executablePath) throw new Error("Name a spec file, and have Chromium on PATH or named by CHROMIUM.");

const site = await hostSite();
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ reducedMotion: "reduce" }); // the animation would take a share of the cores
  const field = (label: string) => page.getByLabel(label, { exact: true }).filter({ visible: true });
  await page.goto(`${site.url}#train`);
  await page.locator('input[accept^=".json,.yaml"]').setInputFiles(resolve(process.env.INIT_CWD ?? "", spec));
  await field("Spec").locator("optgroup").nth(1).or(page.getByRole("alert")).waitFor({ state: "attached" });
  await field("Seed").fill(seed);
  await field("Speed").selectOption("Full speed");
  await page.waitForTimeout(2000); // for the workers to start

  const { seconds, longest } = await page.getByRole("button", { name: "Train", exact: true }).evaluate(
    (train: HTMLElement) =>
      new Promise<{ seconds: number; longest: number }>((done, fail) => {
        const began = performance.now();
        let longest = 0; // of the tasks over 50 ms, which are those that a browser reports
        new PerformanceObserver((tasks) => {
          longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
        }).observe({ type: "longtask" });
        const look = (): void => {
          const failure = document.querySelector("[role=alert]")?.textContent;
          const phase = document.querySelector("[aria-label=Progress] [role=status]")?.textContent;
          if (failure) fail(new Error(failure));
          else if (phase === "Finished") done({ seconds: (performance.now() - began) / 1000, longest });
        };
        new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
        look();
        train.click();
      }),
  );
  const frames = Number(await page.getByRole("progressbar", { name: "Training" }).getAttribute("value"));
  console.log(
    JSON.stringify({
      frames,
      seconds,
      frames_per_second: frames / seconds,
      longest_task_ms: longest,
      chromium: browser.version(),
    }),
  );
} finally {
  await browser.close();
  site.close();
}
