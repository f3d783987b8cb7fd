// Drives the system's own Firefox and WebKit. Both take WebDriver's commands, each over a wire of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { onPath } from "./host";

/** The commands in use, by Firefox's names, with the standard's routes. */
const routes = {
  NewSession: "POST ",
  DeleteSession: "DELETE ",
  SetTimeouts: "POST /timeouts",
  Navigate: "POST /url",
  FindElement: "POST /element",
  ElementClick: "POST /element/:id/click",
  ElementSendKeys: "POST /element/:id/value",
  GetElementProperty: "GET /element/:id/property/:name",
  ExecuteScript: "POST /execute/sync",
};

type Send = (command: keyof typeof routes, parameters?: Record<string, unknown>) => Promise<unknown>;

export interface Engine {
  name: string;
  /** The reason to skip its tests, if there is one. */
  lacking?: string;
  /** Starts the browser with a folder for whatever it keeps, and enters each process that it starts in `children`. */
  start(home: string, children: ChildProcess[]): Promise<Send>;
}

/** A browser's one tab. Elements are named by XPath, and waited for. */
export class Tab {
  private constructor(private readonly send: Send) {}

  static async open(engine: Engine, home: string, use: (tab: Tab) => Promise<void>): Promise<void> {
    const children: ChildProcess[] = [];
    try {
      const send = await engine.start(home, children);
      await send("NewSession", { capabilities: {} });
      const patience = Number(process.env.PAGE_TIMEOUT_MS ?? 120_000);
      await send("SetTimeouts", { implicit: patience, script: patience });
      await use(new Tab(send)).finally(() => send("DeleteSession"));
    } finally {
      for (const child of children.reverse()) if (child.kill()) await once(child, "exit");
    }
  }

  async goto(url: string): Promise<void> {
    await this.send("Navigate", { url: "about:blank" }); // so that a change of fragment loads the page anew
    await this.send("Navigate", { url });
  }

  async click(xpath: string): Promise<void> {
    await this.send("ElementClick", { id: await this.find(xpath) });
  }

  /** Types into a field or, given paths on separate lines, chooses files in a file input. */
  async type(xpath: string, text: string): Promise<void> {
    await this.send("ElementSendKeys", { id: await this.find(xpath), text });
  }

  async read(xpath: string, name = "textContent"): Promise<string> {
    return String(await this.send("GetElementProperty", { id: await this.find(xpath), name }));
  }

  /** Runs a function, or its source, in the page. Its argument and its result must survive JSON. */
  evaluate<Argument>(run: string | ((argument: Argument) => unknown), argument: Argument): Promise<unknown> {
    const script = `return (${run})(arguments[0])`;
    return this.send("ExecuteScript", { script, args: [argument] });
  }

  private async find(xpath: string): Promise<unknown> {
    return Object.values((await this.send("FindElement", { using: "xpath", value: xpath })) as object)[0];
  }
}

const firefox = onPath("firefox-esr", "firefox");

/** Firefox's own server, Marionette, exchanges JSON arrays that are each led by their length and a colon. */
async function startFirefox(home: string, children: ChildProcess[]): Promise<Send> {
  writeFileSync(join(home, "user.js"), 'user_pref("marionette.port", 0);\n');
  const browser = spawn(firefox as string, ["--headless", "--marionette", "--no-remote", "--profile", home], {
    env: { ...process.env, HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
  });
  children.push(browser);
  let port = 0;
  for await (const line of createInterface({ input: browser.stdout })) {
    port = Number(/Listening on port (\d+)/.exec(line)?.[1]);
    if (port) break;
  }
  browser.stdout.resume();
  const socket = connect(port, "127.0.0.1");
  const incoming = socket[Symbol.asyncIterator]();
  async function receive(): Promise<unknown[]> {
    for (let bytes = Buffer.alloc(0); ; ) {
      bytes = Buffer.concat([bytes, (await incoming.next()).value]);
      const start = bytes.indexOf(":") + 1;
      if (start > 0 && bytes.length - start >= Number(bytes.toString("ascii", 0, start - 1))) {
        return JSON.parse(bytes.toString("utf8", start));
      }
    }
  }
  await receive(); // its greeting
  let id = 0;
  return async (command, parameters = {}) => {
    const message = JSON.stringify([0, ++id, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    if (error) throw new Error(`${(error as Error).message} (${message})`);
    return (result as { value?: unknown } | null)?.value;
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/**
 * Turns off the in-place WebAssembly interpreter, in which WebKitGTK 2.50 now and then crashes. The older interpreter and
 * both compilers still run. The second variable makes a WebKit that does not know the first one fail.
 */
const WITHOUT_IPINT = { JSC_useWasmIPInt: "0", JSC_validateOptions: "1" };

/** WebKitGTK has no headless mode, so it gets a display of its own. */
async function startWebKit(home: string, children: ChildProcess[]): Promise<Send> {
  const screen = spawn("Xvfb", ["-displayfd", "3", "-screen", "0", "1400x1100x24", "-nolisten", "tcp"], {
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  children.push(screen);
  const [display] = await once(screen.stdio[3] as Readable, "data");
  const port = await freePort();
  const env = { ...process.env, HOME: home, DISPLAY: `:${Number(display)}`, ...WITHOUT_IPINT };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore" });
  children.push(driver);
  const origin = `http://127.0.0.1:${port}`;
  // The driver does not say when it is listening.
  while (driver.exitCode === null && !(await fetch(`${origin}/status`).catch(() => false))) await setTimeout(50);

  let session = `${origin}/session`;
  return async (command, parameters = {}) => {
    const [method, path] = routes[command].replace(/:(\w+)/g, (_, name) => String(parameters[name])).split(" ");
    const body = method === "POST" ? JSON.stringify(parameters) : undefined;
    const response = await fetch(session + path, { method, body });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message} (${command} ${body})`);
    if (command === "NewSession") session += `/${value.sessionId}`;
    return value;
  };
}

export const engines: Engine[] = [
  { name: "Firefox", lacking: firefox ? undefined : "needs firefox-esr", start: startFirefox },
  {
    name: "WebKit",
    lacking: onPath("WebKitWebDriver") && onPath("Xvfb") ? undefined : "needs webkit2gtk-driver and xvfb",
    start: startWebKit,
  },
];
