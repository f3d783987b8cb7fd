// Drops a folder of policies on the built page, and prints as JSON the seconds that the browser then takes to play them: bench/doors/run.sh
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { executablePath, hostSite } from "../test/host";
import { button, card, drop, evaluate, field } from "../test/user";

const [folder = "", episodes = ""] = process.argv.slice(2);
const [first = "", ...others] = readdirSync(folder);
if (!executablePath) throw new Error("Have Chromium on PATH or named by CHROMIUM.");

const site = await hostSite();
const browser = await chromium.launch({ executablePath, args: ["--disable-3d-apis"] });
try {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  page.setDefaultTimeout(600_000);
  await page.goto(site.url + (others.length > 0 ? "#jobs" : "#evaluate"));
  const began = performance.now();
  if (others.length > 0) {
    await drop(page, folder);
    await page
      .getByText(`${others.length + 1} of `)
      .filter({ hasText: "chosen" })
      .waitFor();
    await page.getByLabel("Race: drop clear losers early").uncheck();
    await field(page, "Episodes").fill(episodes);
    await button(page, "Start").click();
    await card(page, "Verdict").waitFor();
  } else {
    await drop(page, join(folder, first));
    await button(page, "Export as ONNX").waitFor();
    await (await evaluate(page, { on: "This browser", episodes: Number(episodes) })).waitFor();
  }
  console.log(JSON.stringify({ seconds: (performance.now() - began) / 1000 }));
} finally {
  await browser.close();
  site.close();
}
