// A lecturer's link: what is typed for it is kept, what it hides stays hidden, and it works in a course page's frame.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Page } from "playwright-core";
import { finish, gridIn, handIn, madeLink, openLesson, phase } from "./classroom";
import { browserTest, open } from "./harness";
import { type Hosting, hostSite } from "./host";
import { tempDir } from "./scratch";
import { button, card, field } from "./user";

const seedIn = (page: Page) => page.getByRole("dialog").getByLabel("Seed", { exact: true });

browserTest("the editor's fields outlast Esc and a reload, and follow later changes on the page", async (t) => {
  const page = await openLesson(t, "#cliff");
  const editor = page.getByRole("dialog");
  await button(page, "Make a lesson").click();
  const blank = await madeLink(page);
  await field(page, "Title").fill("Week 3");
  await field(page, "Question").fill("Who falls?");
  await seedIn(page).fill("77");
  await editor.getByLabel("Exploration ε", { exact: true }).fill("0.2");
  await editor.getByLabel("Show the lesson's text").uncheck();
  await editor.getByLabel("Show “Method”").uncheck();
  const link = await madeLink(page);
  for (const leave of [() => page.keyboard.press("Escape"), () => page.reload()]) {
    await leave();
    await button(page, "Make a lesson").click();
    assert.equal(await madeLink(page), link);
  }

  await page.keyboard.press("Escape");
  await field(page, "Method").selectOption("SARSA");
  await button(page, "Make a lesson").click();
  assert.equal(await editor.getByLabel("Method", { exact: true }).inputValue(), "sarsa");
  assert.equal(await seedIn(page).inputValue(), "77");
  await editor.getByLabel("Method", { exact: true }).selectOption("Q-learning");
  assert.equal(await madeLink(page), link);
  await button(page, "Discard my edits").click();
  await editor.getByLabel("Method", { exact: true }).selectOption("Q-learning");
  assert.equal(await madeLink(page), blank);
});

browserTest("Copy, straight after typing a seed, gives the link with that seed", async (t) => {
  const page = await openLesson(t, "#bandits", { permissions: ["clipboard-read"] });
  await button(page, "Make a lesson").click();
  await page.getByLabel("Show “Seed”").check();
  await seedIn(page).fill("-1");
  await page.getByText("A seed is a whole number").waitFor();
  assert.equal(await button(page, "Copy").count(), 0);
  await seedIn(page).fill("424");
  await madeLink(page);
  // No time passes between the last digit and the tap, and the field keeps the focus, as it does on a phone.
  await seedIn(page).evaluate((seed: HTMLInputElement) => {
    seed.value = "4242";
    seed.dispatchEvent(new Event("input", { bubbles: true }));
    document.querySelector<HTMLElement>("dialog .with-button button")?.click();
  });
  await page.getByText(/Copied/).waitFor();
  const student = await open(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(await field(student, "Seed").inputValue(), "4242");
});

browserTest("a seed of one's own gives the same run after a reload, and the name is kept", async (t) => {
  const lecturer = await openLesson(t, "#bandits");
  await button(lecturer, "Make a lesson").click();
  await lecturer.getByLabel("a seed of their own").check();
  const link = await madeLink(lecturer);
  const page = await open(t, link);
  await finish(page);
  const first = await handIn(page, "Ada");
  await page.reload();
  await finish(page);
  await button(page, "Hand in").click();
  assert.equal(await madeLink(page), first);
  assert.equal(page.url(), link);
});

browserTest("a student gets the lecturer's grid back, and cannot uncover what the link hides", async (t) => {
  const lecturer = await openLesson(t, "#values");
  const tileIs = (page: Page, tile: string) =>
    page.getByText(`Column 1, row 1: ${tile}`).waitFor({ state: "attached" });
  await button(lecturer, "Treasure").click();
  await gridIn(lecturer).press("Enter");
  await button(lecturer, "Make a lesson").click();
  await lecturer.getByLabel("Show the lesson's text").uncheck();
  await lecturer.getByLabel("Show “Discount γ”").uncheck();
  const link = await madeLink(lecturer);

  const student = await open(t, link);
  await tileIs(student, "Treasure");
  await gridIn(student).press("Enter");
  await student.waitForURL((url) => url.href !== link);
  const later = await open(t, student.url());
  for (const page of [student, later]) {
    await tileIs(page, "Wall");
    await button(page, "Restore the grid").click();
    await tileIs(page, "Treasure");
  }

  await button(student, "Try 5 seeds").click();
  await button(student, "Hide the bands").waitFor();
  await button(student, "Make a lesson").click();
  const remade = await open(t, await madeLink(student));
  await phase(remade, "Ready");
  for (const page of [student, remade]) {
    assert.doesNotMatch(await page.locator("main").innerText(), /Discount|Seed\b|lesson's text/);
    assert.equal(await card(page, "The lesson").count(), 0);
  }
});

browserTest("lesson 9's five seeds test the gap", async (t) => {
  const page = await openLesson(t, "#checkpoints", { reducedMotion: "reduce" });
  await field(page, "Episodes in a score").selectOption("32");
  await button(page, "Try 5 seeds").click();
  await card(page, "Five seeds")
    .getByText(/The difference is real: .* That is the gap/)
    .waitFor({ timeout: 500_000 });
});

/** A course page that frames a lecturer's link, which gives each student a seed. Each has a port, and so an origin, of its own. */
async function course(t: TestContext, sandbox: string, hosting: Hosting): Promise<string> {
  const folder = tempDir();
  const [site, host] = await Promise.all([hostSite(hosting), hostSite({ folder })]);
  t.after(site.close);
  t.after(host.close);
  const lecturer = await open(t, `${site.url}learn.html#bandits`);
  await button(lecturer, "Make a lesson").click();
  await lecturer.getByLabel("a seed of their own").check();
  await lecturer.getByLabel("Show “Seed”").check();
  await madeLink(lecturer);
  const snippet = await field(lecturer, "For a course page").inputValue();
  const icon = '<link rel="icon" href="data:,">';
  writeFileSync(join(folder, "index.html"), icon + snippet.replace("<iframe", `<iframe sandbox="${sandbox}"`));
  writeFileSync(join(folder, "blank.html"), icon);
  return host.url;
}

for (const [sandbox, hosting] of [
  ["allow-scripts allow-same-origin", {}],
  ["allow-scripts", { headers: { "Access-Control-Allow-Origin": "*" } }],
] as const) {
  browserTest(`a lesson is played and handed in from another origin's frame with ${sandbox}`, async (t) => {
    const page = await open(t, await course(t, sandbox, hosting));
    const frame = page.locator("iframe").contentFrame();
    const press = (name: string) => frame.getByRole("button", { name, exact: true }).click();
    const seed = await frame.getByLabel("Seed").inputValue();
    if (sandbox.includes("same-origin")) {
      await page.reload();
      assert.equal(await frame.getByLabel("Seed").inputValue(), seed);
    }
    await frame.getByLabel("Speed").selectOption("Fastest");
    await press("Play");
    await press("Exploration ε: 0");
    await press("Try 5 seeds");
    await frame.getByText(/The difference (is real|could be luck)/).waitFor();
    await press("Projector");
    await press("Leave projector mode");
    await frame.getByText("Finished").waitFor();
    await press("Hand in");
    await frame.getByLabel("Your name").fill("Ada");
    await press("Copy");
    await frame.getByText(/Copied/).waitFor();
    const marker = await open(t, await frame.getByLabel("Link", { exact: true }).inputValue());
    await marker.getByText("This is the run that Ada handed in, reproduced bit for bit.").waitFor();
    assert.equal(await field(marker, "Seed").inputValue(), seed);
  });
}

browserTest("a frame that may not fetch the lesson says why, and links to it", async (t) => {
  const address = await course(t, "allow-scripts", {});
  // A second tab, since the first fails its test on the browser's reports of the refused requests.
  const page = await (await open(t, `${address}blank.html`)).context().newPage();
  await page.goto(address);
  const frame = page.locator("iframe").contentFrame();
  await frame.getByText("needs allow-same-origin").waitFor();
  const link = await frame.getByRole("link", { name: "Open the lesson's link" }).getAttribute("href");
  await page.goto(link ?? "");
  await phase(page, "Ready");
});
