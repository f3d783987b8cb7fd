import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import type { TestContext } from "node:test";

/** Starts a reverse proxy that takes a prefix off the paths, and returns the page's address there. */
export async function behindProxy(t: TestContext, host: () => string, prefix: string): Promise<string> {
  const proxy = createServer((asked, response) => {
    if (!asked.url?.startsWith(prefix)) return void response.writeHead(404).end();
    request(`http://${host()}/${asked.url.slice(prefix.length)}`, { headers: asked.headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    )
      .on("error", () => response.destroy())
      .end();
  });
  proxy.on("upgrade", (asked, near) => {
    if (!asked.url?.startsWith(prefix)) return void near.destroy();
    request(`http://${host()}/${asked.url.slice(prefix.length)}`, { headers: asked.headers })
      .on("upgrade", (answer, far, head) => {
        const headers = Object.entries(answer.headers).map(([name, value]) => `${name}: ${value}\r\n`);
        near.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join("")}\r\n`);
        near.write(head);
        pipeline(near, far, near, () => {});
      })
      .on("response", () => near.destroy())
      .on("error", () => near.destroy())
      .end();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${prefix}`;
}
