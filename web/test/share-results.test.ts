// Evaluations, verdicts and replays, shared in each of the three ways.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import type { Page } from "playwright-core";
import { audit } from "./audit";
import { browserTest, open, PLAIN_HOST, serve, staticSite, trainNatively } from "./harness";
import { assertUnharmed, dialog, htmlFile, link, payloadOf, plain, read, shortLink, startSharing } from "./sharing";
import { button, card, drop, evaluate, field, file, goTo, headline, stage, table } from "./user";

const NAME = "<img src=x onerror=alert(1)>";

const policy = (seed: number): Buffer =>
  trainNatively("ppo-cartpole", "--frames", "1000", "--sessions", "1", "--seed", String(seed))[0]?.last as Buffer;

/** Shares what is on show in all three ways, and expects each reader to see what the sender does. */
async function shareEachWay(t: TestContext, page: Page, see: (page: Page) => Promise<unknown>): Promise<void> {
  const wanted = await see(page);
  const urls = [await link(page), await htmlFile(page), await shortLink(page)];
  await button(dialog(page), "Close").click();
  assert.doesNotMatch(payloadOf(urls[0] ?? ""), /rollscope-\w{6}\//);
  for (const url of urls) {
    const phone = await read(t, url);
    assert.deepEqual(await see(phone), wanted);
    await phone.getByText(NAME).first().waitFor();
    await assertUnharmed(phone);
    if (url === urls[0]) await audit(phone, "a shared result");
    await phone.close();
  }
}

browserTest("an evaluation, a verdict and a replay open as their sender saw them", async (t) => {
  const files = [1, 2, 3].map((seed) => file(`${NAME}${seed}.safetensors`, policy(seed)));
  const page = await open(t, plain((await serve(t, "--allow-host", PLAIN_HOST)).url));
  await drop(page, files[0] as string);
  await evaluate(page, { on: "Server: auto", episodes: 200, seed: 7, sampled: true });
  await shareEachWay(t, page, async (p) => [
    await headline(card(p, "Result"), "Mean return"),
    await table(p, /metrics/),
  ]);

  await goTo(page, "Jobs");
  await drop(page, ...files);
  await page.getByText("3 of ").filter({ hasText: "chosen" }).waitFor();
  await field(page, "Episodes").fill("100");
  await button(page, "Start").click();
  await shareEachWay(t, page, (p) => card(p, "Verdict").locator(".verdict, .figures").first().textContent());

  await button(page, "Replay or download").click();
  await shareEachWay(t, page, (p) => p.getByText("to the last bit").textContent());
});

browserTest("a character's replay is too large for a link, and plays in 3D from an HTML file", async (t) => {
  const page = await open(t, (await serve(t)).url);
  await goTo(page, "Jobs");
  await drop(
    page,
    ...["a", "b"].map((name) => file(`${name}.safetensors`, readFileSync("../core/train/shipped/walk.safetensors"))),
  );
  await page.getByText("2 of ").filter({ hasText: "chosen" }).waitFor();
  await field(page, "Episodes").fill("2");
  await field(page, "Episode length").fill("20");
  await button(page, "Start").click();
  await button(page, "Replay or download").click();
  const proof = await page.getByText("to the last bit").textContent();
  await startSharing(page, "Link");
  await dialog(page).getByText("too large for a link").waitFor();
  const phone = await read(t, await htmlFile(page));
  assert.equal(await phone.getByText("to the last bit").textContent(), proof);
  await stage(phone).waitFor();
});

browserTest("results that the first release shared still open", async (t) => {
  const site = await staticSite(t);
  const sample = (kind: string): string =>
    `${site}#link/${readFileSync(`../core/share/outcome/testdata/${kind}1.txt`, "utf8").trim()}`;
  const page = await read(t, sample("evaluation"));
  assert.equal(await headline(card(page, "Result"), "Mean return"), "-1,568.8");
  await card(page, "Result").getByText("action repeat").waitFor();
  await page.goto(sample("verdict"));
  await page.getByText("is the best of 3 checkpoints").waitFor();
  await page.goto(sample("replay"));
  await page.getByText(/Episode 17 of seed 5 .* to the last bit/).waitFor();
});
