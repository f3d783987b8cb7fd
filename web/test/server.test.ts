// What the page does when its server is slow, away or replaced, and what it says of the server's jobs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { dirname, join, resolve } from "node:path";
import type { Duplex } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { browserTest, open, serve } from "./harness";
import { wave } from "./motions";
import { leaning } from "./policies";
import { tempDir } from "./scratch";
import { dialog, link, read } from "./sharing";
import { alert, button, card, drop, evaluate, field, file, goTo, headline, table } from "./user";

browserTest("the browser is opened with a code that works once, and not with the token", async (t) => {
  const home = tempDir();
  const opener = file("xdg-open", `#!/bin/sh\necho "$@" > ${home}/part && mv ${home}/part ${home}/opened\n`);
  chmodSync(opener, 0o755);
  const child = spawn("../bin/rollscope", ["serve", "--addr", "127.0.0.1:0", "--data", home], {
    env: { PATH: `${dirname(opener)}:/usr/bin:/bin`, HOME: home },
    stdio: "ignore",
  });
  t.after(() => void child.kill("SIGKILL"));
  while (!existsSync(join(home, "opened"))) await setTimeout(50);
  const url = readFileSync(join(home, "opened"), "utf8").trim();
  assert.ok(!url.includes(readFileSync(join(home, "token"), "utf8").trim()), url);

  const first = await open(t, url);
  await first.getByText("Server connected").waitFor();
  assert.equal(new URL(first.url()).search, "");
  await (await open(t, url)).getByText("Token needed").waitFor();
});

browserTest("the page does not give its token to the next program on the port", async (t) => {
  const server = await serve(t);
  const { port, searchParams } = new URL(server.url);
  const token = searchParams.get("token") ?? "";
  const page = await open(t, server.url);
  await page.getByText("Server connected").waitFor();
  if (page.workers().length === 0) await page.waitForEvent("worker"); // by then the core has been fetched
  await server.kill();

  const next = createServer((_, response) => response.end()).listen(Number(port), "127.0.0.1");
  const [request, socket] = (await once(next, "upgrade")) as [IncomingMessage, Duplex];
  const heard = `${request.url} ${request.rawHeaders}`;
  socket.destroy();
  next.close().closeAllConnections();
  for (const form of [token, Buffer.from(token).toString("base64url")]) assert.ok(!heard.includes(form), heard);
  await server.restart();
  await page.getByText("Server connected").waitFor();
});

browserTest("the page sends no request to a socket that cannot prove the token", async (t) => {
  const page = await open(t, (await serve(t)).url);
  const heard: (string | Buffer)[] = [];
  await page.routeWebSocket(/ws$/, (socket) => {
    socket.send(JSON.stringify({ port: 1, nonce: "n" }));
    socket.onMessage((message) => {
      heard.push(message);
      socket.send(message);
    });
  });
  await page.reload();
  await page.getByText("Reconnecting…").waitFor();
  for (const message of heard) assert.deepEqual(Object.keys(JSON.parse(String(message))), ["nonce", "proof"]);
  assert.ok(heard.length > 0);
});

browserTest("Train says so while the server is down, and a cancelled job is never sent", async (t) => {
  const server = await serve(t);
  const page = await open(t, server.url);
  let severed = false;
  await page.routeWebSocket(/ws$/, (socket) => {
    const far = socket.connectToServer();
    socket.onMessage((message) => severed || far.send(message));
  });
  await page.reload();
  await goTo(page, "Train");
  await page.getByText("Server connected").waitFor();
  await field(page, "Run on").selectOption("Server: auto");
  await page.getByText("The spec is valid").waitFor();

  severed = true;
  await button(page, "Train").click();
  await page.getByRole("button", { name: "Train", exact: true, disabled: true }).waitFor();
  await button(page, "Cancel").click();
  await server.kill();
  await page.getByText("Reconnecting…").waitFor();
  await button(page, "Train").click();
  await alert(page, "cannot be reached, so nothing was sent");

  severed = false;
  await server.restart();
  await page.getByText("Server connected").waitFor();
  await goTo(page, "Jobs");
  await card(page, "Jobs").getByText("None yet").waitFor();
});

browserTest("a search lists every session with its settings and state, and counts those that failed", async (t) => {
  const page = await open(t, `${(await serve(t)).url}#train`);
  const [preset] = Object.values<object>(JSON.parse(readFileSync("../core/train/presets/ppo-pendulum.json", "utf8")));
  const search = { "agent.net.optim_spec.lr__grid_search": [0.001, 1e30, 0.002] };
  await drop(page, file("search.json", JSON.stringify({ swing: { ...preset, search } })));
  await page.getByText("From search.json").waitFor();
  await field(page, "Run on").selectOption("Server: auto");
  await page.getByText("Sessions, search and snapshots").click();
  await page.getByLabel("Run the spec's search").check();
  const status = card(page, "Job").getByRole("status");
  const sessions = (): Promise<Record<string, string>[]> => table(page, "Table of sessions of the job");

  await field(page, "Sessions").fill("2");
  await field(page, "Steps in each").fill("8192");
  await button(page, "Train").click();
  await status.getByText("Finished, 2 of 6 failed").waitFor();
  assert.deepEqual(
    (await sessions()).map((row) => `${row["agent.net.optim_spec.lr"]} ${row.State}`),
    ["0.001 Finished", "1e+30 Failed", "0.002 Finished"].flatMap((row) => [row, row]),
  );

  await goTo(page, "Train");
  await field(page, "Sessions").fill("60");
  await field(page, "Steps in each").fill("100000000");
  await button(page, "Train").click();
  await status.getByText("Running").waitFor();
  await button(page, "Stop").click();
  await status.getByText("Stopped").waitFor();
  const stopped = await sessions();
  assert.deepEqual([stopped.length, stopped.at(-1)?.State], [180, "Not started"]);
});

browserTest("a result and its link state the motion, the length and the action repeat, after a reload", async (t) => {
  const page = await open(t, (await serve(t)).url, { reducedMotion: "reduce" });
  await drop(page, resolve("../core/train/shipped/walk.safetensors"));
  await card(page, "Motions").waitFor();
  await drop(page, wave("stroll.txt", 60));
  await field(page, "Follow").waitFor();
  await field(page, "Action repeat").fill("2");
  const stated = /episodes of up to \d+ steps, action repeat 2, following stroll/;
  await (await evaluate(page, { on: "Server: auto", episodes: 2 })).getByText(stated).waitFor();
  await page.reload();
  await card(page, "Result").getByText(stated).waitFor();
  const url = await link(page);
  await button(dialog(page), "Close").click();
  await card(await read(t, url), "Result")
    .getByText(stated)
    .waitFor();
});

browserTest("a comparison that would repay a GPU has a sane estimate without one", async (t) => {
  const page = await open(t, `${(await serve(t)).url}#jobs`);
  await page.getByText("None yet").waitFor();
  await drop(page, ...Array.from({ length: 30 }, (_, i) => file(`itr_${i}.safetensors`, leaning())));
  await page.getByText("30 of 30 chosen").waitFor();
  await field(page, "Episodes").fill("40000");
  await field(page, "Episode length").fill("100000"); // which no episode reaches
  await card(page, "Comparison")
    .locator("dd", { hasText: /\d \w+estimated/ })
    .waitFor();
  assert.match(await headline(card(page, "Comparison"), "Time"), /^[\d.]+ (s|min)/);
});
