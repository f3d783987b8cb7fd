// Gives a folder to the page in Chromium, and prints the wall and CPU seconds until its result shows.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";

const { chromium } = createRequire(new URL("../../web/", import.meta.url))("playwright-core");
const [binary, folder] = process.argv.slice(2);
const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((dir) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(dir, name)))
    .find(existsSync);

const server = spawn(binary, ["serve", "--no-open", "--addr", "127.0.0.1:0"], { stdio: ["ignore", "pipe", "inherit"] });
let browser;
try {
  let url;
  for await (const line of createInterface({ input: server.stdout })) {
    if ((url = line.match(/http:\/\/\S+/)?.[0])) break;
  }
  browser = await chromium.launch({ executablePath });
  const system = await browser.newBrowserCDPSession();
  const cpu = async () =>
    (await system.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, process) => sum + process.cpuTime, 0);
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForTimeout(3000); // the worker starts while a person finds the folder

  // The page's own clock leaves out the time that the driver takes to hand the files over and to look.
  await page.evaluate(() => {
    window.timing = new Promise((done) => {
      let start;
      addEventListener("change", () => (start = performance.now()), { capture: true });
      new MutationObserver(() => {
        const found = document.body.textContent.match(/\d+ runs read from \d+ files/)?.[0];
        if (found) done({ wall: (performance.now() - start) / 1000, found });
      }).observe(document.body, { childList: true, subtree: true });
    });
  });
  const before = await cpu();
  await page.locator(".welcome input[webkitdirectory]").setInputFiles(resolve(folder));
  const timing = await page.evaluate(() => window.timing);
  console.log(JSON.stringify({ ...timing, cpu: (await cpu()) - before }));
} finally {
  await browser?.close();
  server.kill();
}
