import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { browserTest, open, staticSite } from "./harness";
import { enter, folder, log, section, settled, shown, unfold, until } from "./study";
import { button, card, drop, field, table } from "./user";

/** Twelve trials whose return peaks at a learning rate of 0.001, and is 5 higher with tanh. */
function search(): string {
  const files: Record<string, string> = {};
  for (const [i, power] of [-5, -4, -3.5, -3, -2, -1].entries()) {
    for (const activation of ["relu", "tanh"]) {
      const top = 500 - 100 * (power + 3) ** 2 + (activation === "tanh" ? 5 : 0);
      const settings = {
        algo: "ppo",
        env: "CartPole-v1",
        seed: 1,
        lr: Number((10 ** power).toPrecision(2)),
        activation,
      };
      files[`${activation}${i}/config.json`] = JSON.stringify(settings);
      files[`${activation}${i}/log.csv`] = log(10, (row) => (top * row) / 10);
    }
  }
  return folder("search", files);
}

const trials = async (page: Page): Promise<unknown[]> =>
  (await table(page, "Table of Trials, best first")).map((row) => row.Trial);

/** Drags along an axis between two shares of its height, from the top. */
async function brush(page: Page, axis: string, from: number, to: number): Promise<void> {
  const box = await page.locator(`[data-axis="${axis}"]`).boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width / 2, box.y + from * box.height);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + to * box.height, { steps: 2 });
  await page.mouse.up();
}

browserTest("a sweep is ranked, and its brushes filter the runs of every section", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, search());
  await section(page, "Sweep").click();
  assert.equal((await trials(page))[0], "ppo activation=tanh lr=0.001");
  assert.equal((await table(page, "Table of Importance of each setting"))[0]?.Setting, "lr");

  await brush(page, "lr", 0.4, 0.65);
  await shown(page, "4 of 12");
  await brush(page, "activation", 0.75, 0.75);
  await until(page, () => trials(page), ["ppo activation=relu lr=0.001", "ppo activation=relu lr=0.00032"]);
  await settled(page);
  await page.reload();
  await shown(page, "2 of 12");
  await unfold(page, "Type the ranges");
  await enter(page, "Lowest score", "490");
  await shown(page, "1 of 12");

  await section(page, "Curves").click();
  await button(page, "Show all trials").click();
  await shown(page, "12 of 12");
});

browserTest("a guess is corrected where it is shown", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, folder("guess", { "a.csv": "env_steps,episode_return,running_return\n1,2,30\n2,3,40\n" }));
  await section(page, "Compare").click();
  await page.getByText(/The return is guessed to be "episode_return", and not "running_return"/).waitFor();
  await field(page, "Correct the y column, now episode_return").selectOption("running_return");
  await card(page, "Table of Mean score on each task").getByText("40").waitFor();
  assert.equal(await page.getByRole("list", { name: "Guesses" }).count(), 0);
});
