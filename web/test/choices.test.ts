// What a user chose about groups and runs, when more logs come.
import assert from "node:assert/strict";
import { browserTest, open, staticSite } from "./harness";
import { enter, folder, legend, log, savedView, settled, shown, until } from "./study";
import { button, drop, field } from "./user";

/** A folder with the given seeds of each algorithm. */
function seeds(name: string, algorithms: string[], numbers: number[], lr = 0.01): string {
  const files: Record<string, string> = {};
  for (const algo of algorithms) {
    for (const seed of numbers) {
      files[`${algo}/seed${seed}/config.json`] = JSON.stringify({ algo, env: "Ant-v4", seed, lr, gamma: 0.99 });
      files[`${algo}/seed${seed}/progress.csv`] = log(10, (i) => seed * i + lr);
    }
  }
  return folder(name, files);
}

browserTest("a renamed and coloured group is kept when runs with another setting come", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, seeds("first", ["ppo", "dqn"], [1, 2]));
  await button(page.getByRole("list", { name: "Groups" }), "ppo").click();
  await enter(page, "Colour as text", "#112233");
  await enter(page, "Name", "Ours");
  await page.keyboard.press("Escape");
  await settled(page);
  await drop(page, seeds("second", ["ppo"], [1, 2, 3], 0.001));
  const names = async (): Promise<string[]> => (await legend(page)).slice(0, 3);
  await until(page, names, ["dqn n = 2", "ppo lr=0.001 n = 3", "Ours n = 2"]);
  assert.equal((await savedView(page)).styles?.["ppo lr=0.01"]?.color, "#112233");
});

browserTest("ticks on a group and a filter hold for later seeds", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, seeds("a", ["ppo", "dqn"], [1, 2]));
  await field(page, "Filter runs").fill("^ppo/");
  await shown(page, "2 of 4");
  await drop(page, seeds("b", ["ppo", "dqn"], [3]));
  await shown(page, "3 of 6");
  await field(page, "Filter runs").fill("");
  await shown(page, "6 of 6");

  await page.getByRole("checkbox", { name: "Group dqn" }).uncheck();
  await drop(page, seeds("c", ["ppo", "dqn"], [4]));
  await shown(page, "4 of 8");
  await page.getByRole("checkbox", { name: "Group dqn" }).hover();
  await button(page, "Only group dqn").click();
  await drop(page, seeds("d", ["ppo", "dqn", "sac"], [5]));
  await shown(page, "5 of 11");
  assert.ok(await page.getByRole("checkbox", { name: "d/dqn/seed5" }).isChecked());
});

browserTest("an excluded run's twin in a folder of the same name is shown as counted", async (t) => {
  const page = await open(t, await staticSite(t));
  await drop(page, seeds("logs", ["ppo"], [1, 2]));
  await page.getByRole("checkbox", { name: "seed1" }).hover();
  await button(page, "Exclude seed1").click();
  await shown(page, "1 of 2");
  await drop(page, seeds("logs", ["ppo"], [1, 2], 0.5));
  await shown(page, "3 of 4");
  assert.equal(await page.locator('[data-status="excluded"]').count(), 1);
});
