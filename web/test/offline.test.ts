// The service worker. Each test takes its host away, or changes what the host holds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Page } from "playwright-core";
import { finish, phase } from "./classroom";
import { browserTest, open, serve } from "./harness";
import { type Hosting, hostSite } from "./host";
import { tempDir } from "./scratch";
import { button } from "./user";

async function visit(t: TestContext, hosting: Hosting, place: string) {
  const host = await hostSite(hosting);
  t.after(host.close);
  const page = await open(t, host.url + place, { serviceWorkers: "allow" });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return { host, page };
}

browserTest("after one visit, every file is there without the host", async (t) => {
  const { host, page } = await visit(t, {}, "learn.html");
  host.close();
  await page.goto(`${host.url}learn.html?projector#bandits`);
  await phase(page, "Ready");
  await finish(page);
  const names = readdirSync("../site", { recursive: true, encoding: "utf8" }).filter((name) => /(?<!^sw)\./.test(name));
  const sizes = await page.evaluate(
    (names) => Promise.all(names.map(async (name) => (await (await fetch(name)).blob()).size)),
    names,
  );
  assert.deepEqual(
    sizes,
    names.map((name) => readFileSync(join("../site", name)).length),
  );
  await page.goto(host.url);
  await button(page, "Open files").waitFor();
});

/** Marks two files with a version, and builds the worker that lists them. */
function publish(folder: string, version: string): void {
  for (const name of ["learn.css", "stage.js"])
    appendFileSync(join(folder, name), name.endsWith("css") ? `body{--version:${version}}\n` : `/*${version}*/`);
  const build = `import("./build-lessons.mjs").then((b) => b.buildServiceWorker({ outdir: process.argv[1] }))`;
  execFileSync(process.execPath, ["-e", build, folder]);
}

const versions = (page: Page): Promise<string[]> =>
  page.evaluate(() =>
    Promise.all(["learn.css", "stage.js"].map(async (name) => (await (await fetch(name)).text()).slice(-4, -2))),
  );

/** Has the browser look for a new version, as it does on each visit, and returns what became of that. */
const update = (page: Page): Promise<string | undefined> =>
  page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const found = registration.installing;
    if (found) await new Promise((settled) => found.addEventListener("statechange", settled));
    return registration.waiting?.state;
  });

browserTest("an update is taken whole, and never under an open page", async (t) => {
  const folder = tempDir();
  cpSync("../site", folder, { recursive: true, filter: (path) => !/(rollscope|full|export)\.wasmz$/.test(path) });
  publish(folder, "v1");
  const { host, page } = await visit(t, { folder }, "learn.html");

  // Half-way through an upload, one file is still the old one.
  const old = readFileSync(join(folder, "stage.js"));
  publish(folder, "v2");
  const next = readFileSync(join(folder, "stage.js"));
  writeFileSync(join(folder, "stage.js"), old);
  assert.equal(await update(page), undefined);
  assert.deepEqual(await versions(page), ["v1", "v1"]);

  writeFileSync(join(folder, "stage.js"), next);
  assert.equal(await update(page), "installed");
  const second = await page.context().newPage();
  await second.goto(`${host.url}learn.html#bandits`);
  await phase(second, "Ready");
  assert.deepEqual([await versions(page), await versions(second)].flat(), ["v1", "v1", "v1", "v1"]);

  await second.close();
  await page.reload();
  await page.waitForFunction(() => getComputedStyle(document.body).getPropertyValue("--version") === "v2");
  assert.deepEqual(await versions(page), ["v2", "v2"]);
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);
});

browserTest("the server's page replaces a static copy that was kept at its address", async (t) => {
  const server = await serve(t);
  await server.kill();
  const { host, page } = await visit(t, { port: Number(new URL(server.url).port), prefix: "/" }, "");
  await page.goto("about:blank");
  host.close();
  await page.goto((await server.restart()).url);
  await page.getByText("Server connected").waitFor();
});
