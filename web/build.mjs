// Bundles the page into ../site or, given the argument "tests", its tests into .cache.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildLessons, buildServiceWorker } from "./build-lessons.mjs";
import { recordBundled, writePageNotices } from "./notices/page.mjs";
import { packWasm } from "./pack-wasm.mjs";

if (process.argv[2] === "tests") {
  const outdir = ".cache";
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: ["test/*.test.ts"],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
    sourcemap: "inline",
  });
} else {
  // Go's JavaScript glue has to come from the very toolchain that built the WebAssembly.
  const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
  const target = ["chrome123", "firefox120", "safari17.5"];
  const page = { outdir: "../site", bundle: true, minify: true, target, plugins: [recordBundled] };
  await build({
    ...page,
    entryPoints: { main: "src/main.tsx", style: "src/style/all.css", worker: "worker/main.ts" },
    format: "iife",
    alias: { "go-glue": join(goRoot, "lib/wasm/wasm_exec.js") },
  });
  await build({ ...page, entryPoints: { stage: "src/mimic/stage.ts" }, format: "esm" }); // loaded on demand
  await buildLessons(page);
  copyFileSync("../index.html", "../site/index.html");
  copyFileSync("icon.svg", "../site/icon.svg");
  copyFileSync("sample/sample.zip", "../site/sample.zip");
  writePageNotices();
  await import("./shell.mjs");
  cpSync("../core/train/shipped", "../site/shipped", { recursive: true });
  // Only the packed form ships. Its name does not end in .gz, which some hosts would have the browser unpack.
  for (const name of readdirSync("../site").filter((name) => name.endsWith(".wasm"))) {
    const path = join("../site", name);
    writeFileSync(`${path}z`, packWasm(readFileSync(path)));
    rmSync(path);
  }
  await buildServiceWorker(page);
}
