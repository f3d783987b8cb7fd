// Bundles the lessons' page and the service worker, given the options that build.mjs uses for the page.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { build } from "esbuild";

const LESSONS = "../core/lesson/lessons";

export async function buildLessons(page) {
  const lessons = readdirSync(LESSONS)
    .sort()
    .map((name) => JSON.parse(readFileSync(join(LESSONS, name), "utf8")));
  await build({
    ...page,
    entryPoints: [
      { in: "src/lessons/main.tsx", out: "learn" },
      { in: "src/lessons/style/all.css", out: "learn" },
    ],
    format: "iife",
    define: { LESSONS: JSON.stringify(lessons) },
  });
  copyFileSync("learn.html", join(page.outdir, "learn.html"));
}

const integrity = (bytes) => `sha256-${createHash("sha256").update(bytes).digest("base64")}`;

/** Lists every file of the folder, so it is built last. */
export async function buildServiceWorker(page) {
  const files = {};
  for (const name of readdirSync(page.outdir, { recursive: true }).sort()) {
    const path = join(page.outdir, name);
    if (name !== "sw.js" && statSync(path).isFile()) files[name.replaceAll(sep, "/")] = integrity(readFileSync(path));
  }
  const site = { version: integrity(JSON.stringify(files)), files };
  await build({ ...page, entryPoints: { sw: "offline/main.ts" }, define: { SITE: JSON.stringify(site) } });
}
