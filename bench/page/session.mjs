// Starts the programs that are measured, each time afresh, and measures their memory.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const { chromium } = createRequire(new URL("../../web/", import.meta.url))("playwright-core");
const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((dir) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(dir, name)))
    .find(existsSync);

/**
 * Runs `work` with a blank page and a function that starts a server and returns the address that it prints.
 * The profile is on disk, as a user's is: a private one would keep the page's stored files in memory.
 */
export async function inSession(work) {
  const home = mkdtempSync(join(tmpdir(), "rollscope-bench-"));
  const context = await chromium.launchPersistentContext(join(home, "profile"), {
    executablePath,
    viewport: { width: 1440, height: 900 },
  });
  context.setDefaultTimeout(180_000);
  const servers = [];
  const start = (command, ...args) =>
    new Promise((resolve, reject) => {
      const folders = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map((name) => [name, home]);
      const server = spawn(command, args, { env: { ...process.env, ...Object.fromEntries(folders) } });
      servers.push([server, new Promise((ended) => server.on("exit", ended))]);
      let printed = "";
      for (const stream of [server.stdout, server.stderr]) {
        stream.on("data", (text) => {
          printed += text;
          const url = printed.match(/(http:\/\/127\.0\.0\.1\S+)\s/)?.[1];
          if (url) resolve(url);
        });
      }
      server.on("error", reject).on("exit", () => reject(new Error(`${command} ended: ${printed}`)));
    });
  try {
    return await work(context.pages()[0], start);
  } finally {
    await context.close();
    for (const [server] of servers) server.kill("SIGINT");
    await Promise.all(servers.map(([, ended]) => ended));
    rmSync(home, { recursive: true, force: true });
  }
}

/** The bytes that all processes below this one hold, with shared pages counted once. */
function memory(pid = process.pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" ").filter(Boolean),
    );
    const own = pid === process.pid ? 0 : readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/Pss: +(\d+)/)[1];
    return children.reduce((sum, child) => sum + memory(child), 1024 * own);
  } catch {
    return 0; // it ended while it was being looked at
  }
}

export async function peakMemory(work) {
  let peak = 0;
  const look = () => {
    peak = Math.max(peak, memory());
  };
  const watching = setInterval(look, 250);
  await work().finally(() => clearInterval(watching));
  look();
  return peak;
}
