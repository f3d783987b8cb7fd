// Checks that a page can be used by everyone.
import assert from "node:assert/strict";
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";

/** Checks the page as it stands, in both themes, on a analysis and on a phone. */
export async function audit(page: Page, state: string): Promise<void> {
  await page.evaluate(axe.source);
  for (const width of [360, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const found = await page.evaluate(async () => {
        const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
          rules: { "target-size": { enabled: true } }, // WCAG 2.2, which axe leaves off by default
        });
        const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
        return document.documentElement.scrollWidth > innerWidth ? [...faults, "the page scrolls sideways"] : faults;
      });
      assert.deepEqual(found, [], `${state}, ${colorScheme}, ${width} px`);
    }
  }
}

export async function tabTo(page: Page, target: Locator): Promise<void> {
  for (let presses = 0; presses < 120; presses++) {
    if (await target.evaluate((element) => element.matches(":focus-visible"))) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${target}`);
}
