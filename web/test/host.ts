// What both the tests and the benchmarks need. npm runs them in web/.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** The first of these programs that is on PATH. */
export const onPath = (...names: string[]): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((dir) => names.map((name) => join(dir, name)))
    .find(existsSync);

export const executablePath = [
  process.env.CHROMIUM,
  onPath("chromium", "chromium-browser", "google-chrome"),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
].find((path) => path && existsSync(path));

const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const PACKET = 16_384; // bytes

/** Sends all responses down one link. The browser's own throttle is no use: it passes over workers. */
function link(bitsPerSecond: number): (response: ServerResponse, body: Buffer) => Promise<void> {
  let free = 0;
  return async (response, body) => {
    for (let at = 0; at < body.length && !response.destroyed; at += PACKET) {
      const packet = body.subarray(at, at + PACKET);
      free = Math.max(free, performance.now()) + (8000 * packet.length) / bitsPerSecond;
      await setTimeout(free - performance.now());
      response.write(packet);
    }
    response.end();
  };
}

export interface Hosting {
  folder?: string;
  port?: number;
  prefix?: string;
  bitsPerSecond?: number;
  headers?: Record<string, string>;
}

/** Serves site/ as a plain static host might: under a prefix, with no headers of ours and no type for wasm. */
export async function hostSite(hosting: Hosting = {}): Promise<{ url: string; close(): void }> {
  const { folder = "../site", port = 0, prefix = "/~course/week 3/", bitsPerSecond, headers } = hosting;
  const send = bitsPerSecond ? link(bitsPerSecond) : (response: ServerResponse, body: Buffer) => response.end(body);
  const server = createServer((request, response) => {
    const [path = ""] = decodeURI(request.url ?? "").split("?");
    const file = join(folder, path.slice(prefix.length) || "index.html");
    if (!path.startsWith(prefix) || !existsSync(file)) response.writeHead(404).end();
    else
      send(
        response.writeHead(200, { ...headers, "Content-Type": types[extname(file)] ?? "text/plain" }),
        readFileSync(file),
      );
  }).listen(port, "127.0.0.1");
  await once(server, "listening");
  const url = encodeURI(`http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`);
  return { url, close: () => server.close().closeAllConnections() };
}
