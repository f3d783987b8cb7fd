import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { audit, tabTo } from "./audit";
import { browserTest, open, serve, staticSite } from "./harness";
import { HOPPER, hop } from "./motions";
import { alert, button, card, drop, evaluate, field, file, goTo, headline, phase, scrub, stage, train } from "./user";

browserTest("every view passes axe-core and fits 360 px, empty, full and failed", async (t) => {
  const page = await open(t, (await serve(t)).url);
  for (const view of ["Train", "Evaluate", "Analyse"]) {
    await goTo(page, view);
    await audit(page, `${view} at the start`);
  }
  await drop(page, file("letter.txt", "Dear all,\nthe cluster is down.\n"));
  await alert(page, "No training log");
  await audit(page, "files that hold no log");
  await train(page, { sessions: 2, frames: 3000 });
  await button(page, "Edit spec").click();
  await field(page, "The spec, in JSON or YAML").fill("{ oops");
  await alert(page, "cannot be trained");
  await audit(page, "a training");
  await button(page, "Evaluate").click();
  await evaluate(page, { on: "Server: auto", episodes: 100, keep: true });
  await drop(page, file("empty.safetensors", ""));
  await alert(page, "empty.safetensors");
  await audit(page, "an evaluation");
});

browserTest("the 3D view passes axe-core and fits 360 px, with latents, a preview and a refusal", async (t) => {
  const page = await open(t, await staticSite(t), { reducedMotion: "reduce" });
  await train(page, { spec: "cvae-mimic", frames: 1 });
  await stage(page).waitFor();
  await audit(page, "a training that mimics");
  await button(page, "Watch in 3D").click();
  await card(page, "Latents").waitFor();
  await scrub(page, 40);
  await audit(page, "a simulation");
  await button(page, "Evaluate").click();
  await evaluate(page, { on: "This browser", episodes: 2, keep: true, record: true, length: 10 });
  await audit(page, "an evaluation that mimics");
  await goTo(page, "Mimic");
  await drop(page, HOPPER, hop());
  await button(page, "Train on it").waitFor();
  await drop(page, file("empty.bvh", ""));
  await alert(page, "empty.bvh");
  await audit(page, "a preview");
});

browserTest("training and evaluating need only a keyboard, at 360 px", async (t) => {
  const page = await open(t, (await serve(t)).url, { viewport: { width: 360, height: 640 } });
  const press = async (target: Locator, key = "Enter"): Promise<void> => {
    await tabTo(page, target);
    await page.keyboard.press(key);
  };
  await press(page.getByRole("link", { name: "Train", exact: true }));
  await page.getByText("The spec is valid").waitFor();
  await press(field(page, "Speed"), "End");
  await press(page.getByText("Sessions, search and snapshots"));
  await tabTo(page, field(page, "Steps in each"));
  await page.keyboard.type("3000");
  await press(button(page, "Train"), "Space");
  await phase(page, "Finished");
  await press(button(page, "Evaluate"));

  await tabTo(page, field(page, "Episodes"));
  await page.keyboard.type("250\n");
  assert.equal(await headline(card(page, "Result"), "Episodes"), "250");
});

browserTest("the theme follows the system until the user picks one, which lasts", async (t) => {
  const page = await open(t, await staticSite(t), { colorScheme: "dark" });
  const background = (): Promise<string> => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(18, 18, 18)");
  await button(page, "Theme: system").click();
  await page.reload();
  await button(page, "Theme: light").waitFor();
  assert.equal(await background(), "rgb(245, 246, 248)");
});
