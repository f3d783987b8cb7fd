// A hundred students watch a policy learn: from the lecturer's editor to the links that are handed in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { audit } from "./audit";
import {
  chartIn,
  curve,
  drawnIn,
  finish,
  handIn,
  inputs,
  madeLink,
  openLesson,
  phase,
  projectorFaults,
  steps,
  storedLinks,
  TWO_BANDS,
} from "./classroom";
import { browserTest, open, staticSite } from "./harness";
import { assertUnharmed, HOSTILE, plain } from "./sharing";
import { alert, button, card, field, number, save, table } from "./user";

const RETURN = "Expected return while exploring";

for (const [name, input] of Object.entries(inputs)) {
  browserTest(`the seven steps of a class, by ${name}`, async (t) => {
    const { press, write, choose, lower, options } = input;
    // Plain HTTP to another host, where browsers withhold the most.
    const page = await open(t, `${plain(await staticSite(t))}learn.html`, options);
    const check = (state: string, of = page): Promise<void> | false => name === "mouse" && audit(of, state);

    // 1. The lecturer picks a lesson, fixes the seed, hides all controls but one and writes a question.
    await check("the list");
    await press(page.getByRole("link", { name: "SARSA against Q-learning" }));
    await press(button(page, "Make a lesson"));
    await write(field(page, "Question"), `Who falls? ${HOSTILE}`);
    const editor = page.getByRole("dialog");
    await write(editor.getByLabel("Seed", { exact: true }), "7");
    await press(editor.getByLabel("Show “Exploration ε”"));
    await press(editor.getByLabel("Show the tools to redraw it"));

    // 2. The lesson becomes a link and a QR code.
    const link = await madeLink(page);
    await page.getByRole("img", { name: "QR code of the link" }).waitFor();
    await press(button(editor, "Copy").first());
    await editor.getByText(/Copied/).waitFor();
    assert.ok(link.length < 400, link);
    await check("the editor");

    // 3. A student presses Play, and the environment moves.
    const student = await open(t, link, options);
    await phase(student, "Ready");
    assert.equal(await student.getByRole("heading", { level: 1 }).textContent(), `Who falls? ${HOSTILE}`);
    await assertUnharmed(student);
    assert.deepEqual(await card(student, "Player").locator("label").allTextContents(), ["Speed", "Method"]);
    assert.equal(await button(student, "More settings").count(), 0);
    await choose(field(student, "Speed"), "Slowest");
    await press(button(student, "Play"));
    await card(student, "Environment").getByText("Training step").waitFor();

    // 4. Pause, single step, reset and speed; and a view of what is learned.
    await press(button(student, "Pause"));
    await phase(student, "Paused");
    const paused = await steps(student);
    await press(button(student, "Single step"));
    await card(student, "Environment")
      .getByText(`Training step ${paused + 1}`)
      .waitFor();
    await press(button(student, "Reset"));
    await phase(student, "Ready");
    assert.equal(await steps(student), 0);
    await choose(field(student, "Speed"), "Fastest");
    await press(button(student, "Play"));
    await phase(student, "Finished");
    const first = (await curve(student, input)).map((row) => number(row[RETURN]));
    assert.ok((first.at(-1) ?? 0) > (first[0] ?? 0) + 50, `${first}`);
    // Q-learning's best path has 13 moves, each of which costs 1.
    const start = card(student, "What it has learned").locator("text.value").last();
    await start.filter({ hasText: "−13" }).waitFor();

    // 5. The student changes the one setting, and the old curve stays as a ghost.
    await choose(field(student, "Method"), "SARSA");
    await card(student, "Learning curve").getByText("Method: Q-learning (earlier)").waitFor();
    await phase(student, "Finished");
    const both = await curve(student, input);
    assert.deepEqual(
      both.map((row) => number(row["Method: Q-learning (earlier)"])),
      first,
    );
    assert.notDeepEqual(
      both.map((row) => number(row["Method: SARSA"])),
      first,
    );

    // 6. Five seeds show whether the change matters, and a slider replays earlier policies.
    await press(button(student, "Try 5 seeds"));
    await card(student, "Five seeds").getByText("The difference is real").waitFor();
    assert.match(await drawnIn(student, "Learning curve"), TWO_BANDS);
    await lower(field(student, "Replay"));
    await card(student, "Environment").getByText("The agent after 0 steps").waitFor();
    await start.filter({ hasText: /^0$/ }).waitFor();
    await check("five seeds", student);

    // 7. The student hands in a link that reproduces the run, ghost and all.
    const marker = await open(t, await handIn(student, "Ada", input), options);
    await marker.getByText("This is the run that Ada handed in, reproduced bit for bit.").waitFor();
    await press(button(marker, "Show as a table"));
    await marker.getByRole("row").last().getByRole("cell").nth(2).filter({ hasText: /\d/ }).waitFor();
    assert.deepEqual(await table(marker, `Table of ${RETURN}`), both);
    await check("a hand-in", marker);
  });
}

browserTest("divergence is explained in words, over the curve so far", async (t) => {
  const page = await openLesson(t, "#sandbox");
  await field(page, "Agent and task").selectOption("SAC on Pendulum");
  await field(page, "Optimiser").selectOption("Plain gradient descent");
  await field(page, "Learning rate").selectOption("1");
  await page.getByRole("img", { name: /pendulum/ }).waitFor();
  await field(page, "Speed").selectOption("Fastest");
  await button(page, "Play").click();
  await alert(page, /diverged at step .* lower learning rate/);
  await phase(page, "Diverged");
  assert.ok(number((await curve(page))[0]?.["Test return"]) < 0);
  await audit(page, "a divergence");
});

browserTest("the class view draws the hand-ins together, checks them and saves them", async (t) => {
  const page = await openLesson(t, "#bandits");
  await finish(page);
  const links = [await handIn(page, "=Ada()")];
  const ada = await curve(page);
  for (const [name, label, value] of [
    [HOSTILE, "Seed", "11"],
    ["Cy", "Exploration ε", "0.5"],
  ] as const) {
    await field(page, label).fill(value);
    await field(page, label).blur();
    await card(page, "Learning curve").getByRole("listitem").first().getByText(value).waitFor();
    await field(page, "Speed").selectOption("Fastest");
    if (await button(page, "Play").isVisible()) await button(page, "Play").click();
    await phase(page, "Finished");
    links.push(await handIn(page, name));
  }

  links.push(await handIn(page, "Di"));
  await page.getByRole("link", { name: "Class results" }).click();
  const other = `https://example.org/learn.html${storedLinks()[1]}`;
  await field(page, "The students' links").fill(
    `10:02 Ada: here <${links[0]}>, thanks\n\n${links[1]}\t${links[2]}\n${links[0]?.slice(0, -40)}\n${other}\n${links[3]}`,
  );
  await page.reload();
  await page.getByText(/^Line 4: .*cut/).waitFor();
  await page.getByText(/^Line 5: .*lesson/).waitFor();
  await card(page, "Curves").getByText("Exploration ε: 0.5").first().waitFor();
  await button(page, "Check by training again").click();
  await page.getByText("4 of 4 checked").waitFor();
  assert.deepEqual(
    (await table(page, "Table of students")).map((row) => [row.Student, row.Seed, row["Same run as"], row.Check]),
    [
      ["=Ada()", "6", "", "Reproduced"],
      [HOSTILE, "11", "", "Reproduced"],
      ["Cy", "11", "", "Reproduced"],
      ["Di", "11", "Cy", "Reproduced"],
    ],
  );
  await assertUnharmed(page);
  await audit(page, "a class");

  const rows = readFileSync(await save(page, "Save as CSV"), "utf8").split("\n");
  assert.ok(!rows.some((row) => /^"?=/.test(row)), "a name became a formula");
  assert.match(rows[0] ?? "", /,hash,reproduced,same_as,/);
  assert.match(rows.at(-2) ?? "", /^Di,.*,[0-9a-f]{16},true,Cy,2000,/);
  const saved = rows.filter((row) => row.includes("=Ada()")).map((row) => Number(row.split(",").at(-1)));
  assert.equal(saved.length, ada.length);
  for (const [i, row] of ada.entries()) assert.ok(Math.abs(number(Object.values(row)[1]) - (saved[i] ?? 0)) < 1e-3);

  const chart = chartIn(page, "Curves");
  const { width = 0, height = 0 } = (await chart.boundingBox()) ?? {};
  await chart.hover({ position: { x: 0.12 * width, y: 0.72 * height } }); // Ada's run is slow to find the best machine
  await page.getByRole("tooltip").getByText("Nearest run: =Ada()").waitFor();
  await card(page, "Curves").getByRole("listitem").getByText("Exploration ε: 0.5 (Cy, Di)").waitFor();
  await button(page, "Table").click();
  assert.equal(number((await table(page, "Table of Expected reward of the next pull")).at(-1)?.Cy), 0.58438); // ½ × 0.8, and ½ of the machines' mean

  await button(page, "Open the run on line 1").click();
  await page.getByText("This is the run that =Ada() handed in, reproduced bit for bit.").waitFor();
});

browserTest("a lecturer can keep the answer back, and give each student a seed of their own", async (t) => {
  const page = await openLesson(t, "#bandits", { reducedMotion: "reduce" });
  await button(page, "Make a lesson").click();
  await page.getByLabel("Show the lesson's text").uncheck();
  await page.getByLabel("a seed of their own").check();
  const link = await madeLink(page);
  const links = [];
  for (const name of ["Ada", "Bo"]) {
    await page.goto("about:blank");
    await page.goto(link);
    await phase(page, "Ready");
    assert.equal(await card(page, "The lesson").count(), 0);
    await finish(page);
    links.push(await handIn(page, name));
  }
  await page.goto(links[0] ?? "");
  await page.getByText("This is the run that Ada handed in, reproduced bit for bit.").waitFor();
  await page.getByRole("link", { name: "Class results" }).click();
  await field(page, "The students' links").fill(links.join("\n"));
  const [ada, bo] = await table(page, "Table of students");
  assert.notEqual(ada?.Seed, bo?.Seed);

  await button(page, "Projector").click();
  await card(page, "Students").waitFor({ state: "hidden" });
  assert.match(await drawnIn(page, "Curves"), /2 runs, with a band/);
  assert.deepEqual(await projectorFaults(page), []);
});

browserTest("the snippet shows the lesson in a course page, with the lecturer's title as text", async (t) => {
  const page = await openLesson(t, "#bandits");
  await button(page, "Make a lesson").click();
  await field(page, "Title").fill(HOSTILE);
  await madeLink(page);
  const snippet = await field(page, "For a course page").inputValue();
  const code = readFileSync(await save(page, "Save the code"), "utf8");
  assert.match(code, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*<path d="M/);

  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body: snippet }));
  await page.goto(new URL("course.html", page.url()).href);
  assert.equal(await page.locator("iframe").getAttribute("title"), HOSTILE);
  await assertUnharmed(page);
  const frame = page.locator("iframe").contentFrame();
  await frame.getByText(HOSTILE).waitFor();
  await frame.getByLabel("Speed").selectOption("Fastest");
  await frame.getByRole("button", { name: "Play" }).click();
  await frame.getByText("Finished").waitFor();
  assert.equal(await frame.getByRole("banner").count(), 0);
});

browserTest("a reload keeps the settings, Back undoes a change, and a cut link says so", async (t) => {
  const page = await openLesson(t, "#cliff");
  await field(page, "Method").selectOption("SARSA");
  await page.waitForURL((url) => url.hash !== "#cliff");
  const address = page.url();
  await page.reload();
  assert.equal(await field(page, "Method").inputValue(), "sarsa");
  await page.goBack();
  await field(page, "Method").locator("option:checked", { hasText: "Q-learning" }).waitFor({ state: "attached" });
  await page.goto(address.slice(0, -12));
  await alert(page, /cut/);
});
