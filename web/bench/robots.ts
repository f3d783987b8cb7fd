// Plays each policy's first episode in the built page, and prints how many times real time that is: bench/robots/run.sh
// Each round seeks from the start to the end, so it counts the policy, the physics, the poses and the worker's messages.
// Time is the CPU's, of the page and its workers. Drawing is left out, since a machine without a GPU does it on the same cores.
import { basename } from "node:path";
import { chromium, type Page } from "playwright-core";
import { executablePath, hostSite } from "../test/host";
import { cpuSeconds } from "./cpu";

/** Rounds go on until they have simulated this much, or there have been so many. */
const SIMULATED_SECONDS = 30;
const MOST_ROUNDS = 10;
/** Without WebGL the view is hidden, and still counts its steps. */
const UNDRAWN = { state: "attached" } as const;

/** Returns the simulated seconds. */
function playToEnd(page: Page): Promise<number> {
  return page.getByRole("slider", { name: "Time" }).evaluate(
    (time: HTMLInputElement) =>
      new Promise<number>((done) => {
        const tally = document.querySelector(".viewport .legend") as HTMLElement;
        const look = (): unknown =>
          tally.textContent.includes("episode over") && done(Number.parseFloat(time.ariaValueText ?? ""));
        new MutationObserver(look).observe(tally, { subtree: true, childList: true, characterData: true });
        time.value = time.max;
        time.dispatchEvent(new Event("input"));
      }),
  );
}

if (!executablePath) throw new Error("Have Chromium on PATH or named by CHROMIUM.");

const site = await hostSite();
const browser = await chromium.launch({ executablePath, args: ["--disable-3d-apis"] });
try {
  const page = await browser.newPage({ reducedMotion: "reduce" }); // so that it starts paused
  page.setDefaultTimeout(120_000);
  await page.goto(`${site.url}#evaluate`);
  console.log(`Chromium ${browser.version()}. The first start includes loading MuJoCo's module.\n`);
  console.log("| Policy | Start, CPU s | Episode, s | Times real time |\n|---|---|---|---|");
  for (const policy of process.argv.slice(2)) {
    const opened = await cpuSeconds(browser);
    await page.getByRole("region", { name: "Policy" }).locator("input[type=file]").setInputFiles(policy);
    await page.getByText(basename(policy), { exact: true }).waitFor();
    await page.getByText("Step 0,").waitFor(UNDRAWN);
    const start = (await cpuSeconds(browser)) - opened;
    const episode = await playToEnd(page); // by whose end the browser has optimised the code

    let [simulated, spent] = [0, 0];
    for (let round = 0; round < MOST_ROUNDS && simulated < SIMULATED_SECONDS; round++) {
      await page.getByRole("button", { name: "Start again" }).click();
      await page.getByText("Step 0,").waitFor(UNDRAWN);
      const before = await cpuSeconds(browser);
      simulated += await playToEnd(page);
      spent += (await cpuSeconds(browser)) - before;
    }
    const cells = [basename(policy, ".safetensors"), start.toFixed(2), episode, Math.round(simulated / spent)];
    console.log(`| ${cells.join(" | ")} |`);
  }
} finally {
  await browser.close();
  site.close();
}
