import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browserTest, open, staticSite } from "./harness";
import { tempDir } from "./scratch";

declare const Go: new () => {
  argv: string[];
  env: Record<string, string>;
  exit(status: number): void;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
};

const go = (...args: string[]): string =>
  execFileSync("go", args, { cwd: "..", encoding: "utf8", env: { ...process.env, GOOS: "js", GOARCH: "wasm" } }).trim();

test("the core stays under 4 MB gzipped", (t) => {
  const { length } = readFileSync("../site/rollscope.wasmz");
  t.diagnostic(`${length} bytes`);
  assert.ok(length < 4e6);
});

browserTest("the Go tests of the wasm back end, with their random programs, pass in Chromium", async (t) => {
  const path = join(tempDir(), "tests.wasm");
  go("test", "-c", "-o", path, "./core/engine/wasm");
  const page = await open(t, await staticSite(t));
  const printed: string[] = [];
  page.on("console", (message) => printed.push(message.text()));
  await page.route("**/tests.wasm", (route) => route.fulfill({ path }));
  await page.evaluate(readFileSync(join(go("env", "GOROOT"), "lib/wasm/wasm_exec.js"), "utf8"));
  const status = await page.evaluate(async (seed) => {
    const program = Object.assign(new Go(), { argv: ["tests", "-test.v"], env: { RAPID_SEED: seed } });
    const { instance } = await WebAssembly.instantiateStreaming(fetch("tests.wasm"), program.importObject);
    return new Promise((resolve, reject) => {
      program.exit = resolve;
      program.run(instance).catch(reject);
    });
  }, process.env.RAPID_SEED ?? "0");
  assert.equal(status, 0, printed.join("\n"));
  assert.match(printed.join("\n"), /\[rapid\] OK, passed/);
});
