// Times one character in the built page, and prints the rate as JSON: npm run -s bench:mimic
// Each round seeks from the start of the shipped walk to its end, so it counts the policy, the physics and the worker's messages.
// It leaves out drawing, which a machine without a GPU does on the same cores, and compiling, which is printed apart.
import { chromium } from "playwright-core";
import { executablePath, hostSite } from "../test/host";

const ROUNDS = 5;

if (!executablePath) throw new Error("Have Chromium on PATH or named by CHROMIUM.");

const site = await hostSite();
const browser = await chromium.launch({ executablePath, args: ["--disable-3d-apis"] });
try {
  const page = await browser.newPage({ reducedMotion: "reduce" }); // so that it starts paused
  const began = performance.now();
  await page.goto(`${site.url}#mimic`);
  await page.getByRole("region", { name: "Error over time", exact: true }).waitFor({ timeout: 120_000 });
  const start = (performance.now() - began) / 1000;

  const slider = page.getByRole("slider", { name: "Time" });
  const simulated = Number((await slider.getAttribute("aria-valuetext"))?.match(/of ([\d.]+) s/)?.[1]);
  const rounds: number[] = [];
  while (rounds.length < ROUNDS) {
    await page.getByRole("button", { name: "Start again" }).click();
    await page.getByText("mean of 0.0 s").first().waitFor();
    rounds.push(
      await slider.evaluate(
        (time: HTMLInputElement, end) =>
          new Promise<number>((done) => {
            const began = performance.now();
            const figures = document.querySelector(".mimic .figures") as HTMLElement;
            const look = (): unknown => figures.textContent.includes(end) && done((performance.now() - began) / 1000);
            new MutationObserver(look).observe(figures, { subtree: true, childList: true, characterData: true });
            time.value = time.max;
            time.dispatchEvent(new Event("input"));
          }),
        `mean of ${simulated.toFixed(1)} s`,
      ),
    );
  }
  const seconds = rounds.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)] as number;
  console.log(
    JSON.stringify({
      times_real_time: simulated / seconds,
      simulated_seconds: simulated,
      seconds,
      rounds,
      start_seconds: start,
      chromium: browser.version(),
    }),
  );
} finally {
  await browser.close();
  site.close();
}
