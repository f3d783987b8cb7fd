import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { audit } from "./audit";
import { browserTest, open, rollscope, serve } from "./harness";
import { leaning } from "./policies";
import { button, card, drop, evaluate, field, file, goTo, headline, number } from "./user";

const PYTHON = resolve("../.cache/python/bin/python");
const lacksPython = existsSync(PYTHON) ? undefined : "needs make python-env";
const POLE = "python:CartPole-v1";

browserTest(
  "the page lists the server's Gymnasium environments, and trains, races and evaluates in them",
  async (t) => {
    const server = await serve(t, "--python", PYTHON, "--env", "FrozenLake-v1", "--env", POLE);
    const page = await open(t, server.url);
    await goTo(page, "Train");
    const listed = field(page, "Environment").locator("optgroup option");
    await listed.first().waitFor({ state: "attached" });
    assert.deepEqual(await listed.allTextContents(), ["FrozenLake-v1", POLE]);

    await field(page, "Spec").selectOption({ label: "ppo-lunarlander" });
    await page.getByText("started with --env ID").waitFor();
    await field(page, "Spec").selectOption({ label: "ppo-cartpole" });
    await field(page, "Environment").selectOption("FrozenLake-v1");
    await page.getByText("FrozenLake-v1 needs Python").waitFor();
    assert.ok(!(await field(page, "Run on").locator("option").allTextContents()).includes("This browser"));
    await page.getByText("Sessions, search and snapshots").click();
    await field(page, "Steps in each").fill("2048");
    // Another map has other spaces, of which only the server can tell.
    await field(page, "Values, as for --set").fill("env.map_name=8x8");
    await audit(page, "a Gymnasium environment");
    await button(page, "Train").click();
    await card(page, "Job").getByRole("status").getByText("Finished").waitFor();
    await card(page, "FrozenLake-v1").getByText("cannot replay").waitFor();
    await card(page, "Server").getByText(`In Python: FrozenLake-v1, ${POLE}`).waitFor();

    await button(page, "Pick a checkpoint").click();
    await page.getByText("2 of 2 chosen").waitFor();
    await field(page, "Episodes").fill("50");
    await card(page, "Comparison").locator("button[type=submit]").click();
    await card(page, "Job").getByRole("status").getByText("Finished").waitFor();
    await page
      .getByRole("button", { name: /the best episode/ })
      .first()
      .click();
    await page.getByRole("dialog").getByText("--video-episode").waitFor();
    await page.keyboard.press("Escape");

    const policy = file("leaning.safetensors", leaning(0, POLE));
    await goTo(page, "Evaluate");
    await drop(page, policy);
    await page.getByText(`${POLE} needs Python`).waitFor();
    const result = await evaluate(page, { on: "auto", episodes: 100 });
    await result.getByText("cannot replay").waitFor();
    type Output = { results: { metrics: Record<string, number> }[] };
    const [native] = rollscope<Output>("eval", policy, "--python", PYTHON, "--episodes", "100").results;
    const shown = number(await headline(result, "Mean return"));
    assert.ok(Math.abs(shown - Number(native?.metrics["eval/episode_reward"])) < 0.06, String(shown));
  },
  lacksPython,
);
