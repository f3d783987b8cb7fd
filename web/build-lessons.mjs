// Bundles the lessons' page and the service worker, given the options that build.mjs uses for the page.
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { build } from "esbuild";

export async function buildLessons(page) {
  await build({ ...page, entryPoints: { learn: "src/lessons/main.tsx" }, format: "iife" });
  copyFileSync("learn.html", join(page.outdir, "learn.html"));
}

const integrity = (bytes) => `sha256-${createHash("sha256").update(bytes).digest("base64")}`;

/** Lists every file of the folder, so it is built last. */
export async function buildServiceWorker(page) {
  const names = readdirSync(page.outdir).sort();
  const files = {};
  for (const name of names.filter((name) => name !== "sw.js" && !names.includes(`${name}.gz`))) {
    const bytes = readFileSync(join(page.outdir, name));
    // Some hosts label a .gz file as an encoding, and the browser then hashes what is inside.
    files[name] = [bytes, ...(name.endsWith(".gz") ? [gunzipSync(bytes)] : [])].map(integrity).join(" ");
  }
  const site = { version: integrity(JSON.stringify(files)), files };
  await build({ ...page, entryPoints: { sw: "offline/main.ts" }, define: { SITE: JSON.stringify(site) } });
}
