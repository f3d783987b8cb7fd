// What both the tests and the benchmark need. npm runs them in web/.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";

export const executablePath = [
  process.env.CHROMIUM,
  ...(process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((dir) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(dir, name))),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
].find((path) => path && existsSync(path));

/** Serves site/ as a plain static host might: under a prefix, with no headers of ours and no type for wasm. */
export async function hostSite(): Promise<{ url: string; close(): void }> {
  const prefix = "/~course/week 3/";
  const types: Record<string, string> = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer((request, response) => {
    const path = decodeURI(request.url ?? "");
    const file = join("../site", path.slice(prefix.length) || "index.html");
    if (!path.startsWith(prefix) || !existsSync(file)) response.writeHead(404).end();
    else response.writeHead(200, { "Content-Type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = encodeURI(`http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`);
  return { url, close: () => server.close().closeAllConnections() };
}
