// Starts what the browser tests drive: Chromium, the built binary's server, and a static host for site/.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, type TestContext, test } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { executablePath, hostSite } from "./host";
import { tempDir } from "./scratch";

const root = resolve(".."); // npm runs the tests in web/
const binary = join(root, "bin/rollscope");
const sharedData = resolve(root, "../shared/data");

/** A name for this machine that is no secure context. `serve` needs it in --allow-host. */
export const PLAIN_HOST = "rollscope.test";

let browser: Promise<Browser> | undefined;

/** A test's later hooks are not run once one has failed, and a server that is left would keep the process alive. */
const killers: (() => Promise<void>)[] = [];

after(async () => {
  await Promise.all(killers.map((kill) => kill()));
  await (await browser)?.close();
});

export const shared = (name: string): string => join(sharedData, name);

/** The reason to skip a test that reads the shared data, if there is one. */
export const lacksShared = existsSync(sharedData) ? undefined : "needs ../shared/data";

/** A test that skips, saying why, without Chromium or for the reason given. */
export function browserTest(name: string, run: (t: TestContext) => Promise<void>, skip?: string): void {
  test(name, { skip: executablePath ? skip : "needs Chromium, on PATH or named by CHROMIUM", timeout: 600_000 }, run);
}

/** Opens a page in a fresh profile. The test fails if the page throws, breaks its policy or calls another host. */
export async function open(t: TestContext, url: string, options: BrowserContextOptions = {}): Promise<Page> {
  browser ??= chromium.launch({ executablePath, args: [`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`] });
  const context = await (await browser).newContext({ serviceWorkers: "block", ...options });
  context.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT_MS ?? 120_000));
  const faults: string[] = [];
  const page = await context.newPage();
  const ownHost = (address: string): void => {
    if (address.startsWith("blob:null/")) return; // made by a page that was opened as a file
    if (new URL(address.replace(/^blob:/, "")).hostname !== new URL(url).hostname) faults.push(`requested ${address}`);
  };
  context.on("request", (request) => ownHost(request.url()));
  page.on("websocket", (socket) => ownHost(socket.url()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    // Chromium asks for the tab's icon after each change of the address, also of a server that a test has ended.
    const iconOfGoneHost = message.location().url.endsWith("/icon.svg") && message.text().includes("ERR_CONNECTION");
    const expected = iconOfGoneHost || message.text().startsWith("WebSocket connection");
    if (message.type() === "error" && !expected) faults.push(`${message.text()} ${message.location().url}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export interface Server {
  /** As printed, with the token. */
  url: string;
  /** As `kill -9` does. */
  kill(): Promise<void>;
  /** As Ctrl+C does. */
  stop(): Promise<void>;
  /** Kills the server if it runs, and starts it again on the same port and data, with other arguments if given. */
  restart(...args: string[]): Promise<Server>;
}

/** Starts `rollscope serve` with the given paths and flags, in a new home folder, which holds its data and its token. */
export const serve = (t: TestContext, ...args: string[]): Promise<Server> => start(t, tempDir(), "127.0.0.1:0", args);

async function start(t: TestContext, home: string, address: string, args: string[]): Promise<Server> {
  const folders = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map((name) => [name, home]);
  const child = spawn(binary, ["serve", "--no-open", "--addr", address, ...args], {
    env: { ...process.env, ...Object.fromEntries(folders) },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaints = "";
  child.stderr.on("data", (text) => {
    complaints += text;
  });
  const closed = once(child, "close");
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    child.kill(signal);
    await closed;
  };
  const kill = (): Promise<void> => end("SIGKILL");
  killers.push(kill);
  t.after(kill);
  let url: string | undefined;
  for await (const line of createInterface({ input: child.stdout })) {
    url = line.match(/http:\/\/\S+/)?.[0];
    if (url) break;
  }
  child.stdout.resume();
  if (!url) throw new Error(`serve printed no address: ${await closed.then(() => complaints)}`);
  const { host } = new URL(url);
  const restart = (...others: string[]): Promise<Server> =>
    kill().then(() => start(t, home, host, others.length > 0 ? others : args));
  return { url, kill, stop: () => end("SIGINT"), restart };
}

export async function staticSite(t: TestContext): Promise<string> {
  const { url, close } = await hostSite();
  t.after(close);
  return url;
}

/** Runs the native command and returns what it prints under --json. */
export function rollscope<Output>(...args: string[]): Output {
  return JSON.parse(execFileSync(binary, [...args, "--json"], { encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" }));
}

/** Runs `rollscope train` with the given arguments, and returns each body's best and last snapshots. */
export function trainNatively(...args: string[]): Record<"best" | "last", Buffer>[] {
  const out = args.includes("--resume") ? [] : ["--out", tempDir()];
  const { sessions } = rollscope<{ sessions: Record<"best" | "last", string>[] }>("train", ...args, ...out);
  return sessions.map(({ best, last }) => ({ best: readFileSync(best), last: readFileSync(last) }));
}
