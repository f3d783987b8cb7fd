// Drives the system's own Firefox and WebKit, by the few commands that both understand.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { firefox } from "playwright-core";
import { onPath } from "./host";

/** A browser's one tab. Elements are named by XPath, and waited for. */
export interface Tab {
  goto(url: string): Promise<unknown>;
  click(xpath: string): Promise<unknown>;
  /** Chooses files in a file input. */
  choose(xpath: string, paths: string[]): Promise<unknown>;
  /** Runs a function in the page. Its argument and its result must survive JSON. */
  evaluate<Argument, Result>(run: (argument: Argument) => Result, argument: Argument): Promise<Awaited<Result>>;
  /** The text of an element. */
  read(xpath: string): Promise<string>;
  screenshot(path: string): Promise<unknown>;
  close(): Promise<unknown>;
}

export interface Engine {
  name: string;
  /** The reason to skip its tests, if there is one. */
  lacking?: string;
  /** Starts the browser, with a folder for whatever it keeps. */
  open(home: string): Promise<Tab>;
}

const PATIENCE_MS = Number(process.env.PAGE_TIMEOUT_MS ?? 120_000);
const firefoxPath = onPath("firefox-esr", "firefox");

/** Playwright speaks WebDriver BiDi to a Firefox that it has not patched. */
async function openFirefox(home: string): Promise<Tab> {
  const env = { ...process.env, HOME: home };
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath: firefoxPath, env });
  // Firefox knows no command to emulate media features, which Playwright does by default.
  const page = await browser.newPage({ colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null });
  page.setDefaultTimeout(PATIENCE_MS);
  const find = (xpath: string) => page.locator(`xpath=${xpath}`).first();
  return {
    goto: (url) => page.goto(url),
    click: (xpath) => find(xpath).click(),
    choose: (xpath, paths) => find(xpath).setInputFiles(paths),
    evaluate: (run, argument) => page.evaluate(run as never, argument),
    read: async (xpath) => (await find(xpath).textContent()) ?? "",
    screenshot: (path) => page.screenshot({ path }),
    close: () => browser.close(),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK speaks classic WebDriver, and has no headless mode, so it gets a display of its own. */
async function openWebKit(home: string): Promise<Tab> {
  const screen = spawn("Xvfb", ["-displayfd", "3", "-screen", "0", "1400x1100x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  const [display] = await once(screen.stdio[3] as Readable, "data");
  const port = await freePort();
  const env = { ...process.env, HOME: home, DISPLAY: `:${Number(display)}` };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  const ended = Promise.all([driver, screen].map((child) => once(child, "exit")));
  const stop = (): Promise<unknown> => {
    driver.kill();
    screen.kill();
    return ended;
  };

  let address = `http://127.0.0.1:${port}`;
  async function send<Value>(method: string, path: string, body?: object): Promise<Value> {
    const response = await fetch(address + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message} (${path} ${JSON.stringify(body)})`);
    return value;
  }
  async function element(xpath: string): Promise<string> {
    return `/element/${Object.values(await send<object>("POST", "/element", { using: "xpath", value: xpath }))[0]}`;
  }

  try {
    // The driver does not say when it is listening.
    while (driver.exitCode === null && !(await send("GET", "/status").catch(() => false))) await setTimeout(50);
    const timeouts = { implicit: PATIENCE_MS, script: PATIENCE_MS };
    const session = await send<{ sessionId: string }>("POST", "/session", {
      capabilities: { alwaysMatch: { timeouts } },
    });
    address += `/session/${session.sessionId}`;
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    goto: (url) => send("POST", "/url", { url }),
    click: async (xpath) => send("POST", `${await element(xpath)}/click`, {}),
    choose: async (xpath, paths) => send("POST", `${await element(xpath)}/value`, { text: paths.join("\n") }),
    evaluate: (run, argument) =>
      send("POST", "/execute/sync", { script: `return (${run})(arguments[0])`, args: [argument] }),
    read: async (xpath) => send("GET", `${await element(xpath)}/property/textContent`),
    screenshot: async (path) => writeFileSync(path, await send<string>("GET", "/screenshot"), "base64"),
    close: () => send("DELETE", "").finally(stop),
  };
}

export const engines: Engine[] = [
  { name: "Firefox", lacking: firefoxPath ? undefined : "needs firefox-esr", open: openFirefox },
  {
    name: "WebKit",
    lacking: onPath("WebKitWebDriver") && onPath("Xvfb") ? undefined : "needs webkit2gtk-driver and xvfb",
    open: openWebKit,
  },
];
