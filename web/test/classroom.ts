// What lecturers and students do on the lessons' page, with each kind of input.
import { readFileSync } from "node:fs";
import type { TestContext } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { tabTo } from "./audit";
import { open, staticSite } from "./harness";
import { button, card, field, number, table } from "./user";

export interface Input {
  options: BrowserContextOptions;
  press(target: Locator): Promise<void>;
  write(target: Locator, text: string): Promise<void>;
  choose(select: Locator, label: string): Promise<void>;
  /** Moves a slider to its low end. */
  lower(slider: Locator): Promise<void>;
}

/** A native list of options lies outside the page, where no pointer of a test can reach. */
function pointer(action: "click" | "tap", options: BrowserContextOptions): Input {
  return {
    options,
    press: (target) => target[action](),
    write: (target, text) => target[action]().then(() => target.fill(text)),
    choose: async (select, label) => void (await select.selectOption({ label })),
    lower: (slider) => slider[action]({ position: { x: 1, y: 12 } }),
  };
}

async function keys(target: Locator, ...presses: string[]): Promise<void> {
  await tabTo(target.page(), target);
  for (const key of presses) await target.page().keyboard.press(key);
}

export const inputs = {
  mouse: pointer("click", {}),
  touch: pointer("tap", { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true }),
  keyboard: {
    options: {},
    press: async (target) => keys(target, (await target.getAttribute("type")) === "checkbox" ? "Space" : "Enter"),
    async write(target, text) {
      await keys(target, "ControlOrMeta+a");
      await target.page().keyboard.type(text);
      await target.page().keyboard.press("Tab");
    },
    async choose(select, label) {
      const place = (await select.locator("option").allTextContents()).indexOf(label);
      await keys(select, "Home", ...Array(place).fill("ArrowDown"));
    },
    lower: (slider) => keys(slider, "Home"),
  },
} satisfies Record<string, Input>;

export const phase = (page: Page, text: string): Promise<void> =>
  card(page, "Player").getByRole("status").getByText(text, { exact: true }).waitFor();

export async function openLesson(t: TestContext, place: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await open(t, `${await staticSite(t)}learn.html${place}`, options);
  await phase(page, "Ready");
  return page;
}

export async function finish(page: Page): Promise<void> {
  await field(page, "Speed").selectOption("Fastest");
  await button(page, "Play").click();
  await phase(page, "Finished");
}

export const steps = async (page: Page): Promise<number> =>
  number((await page.locator(".counter b").textContent())?.split(" ")[0]);

/** The link in the open dialog, once it is of what has been typed. */
export const madeLink = (page: Page): Promise<string> =>
  page.locator('dialog [aria-busy="false"]').getByLabel("Link", { exact: true }).inputValue();

export async function handIn(page: Page, name: string, input: Input = inputs.mouse): Promise<string> {
  await input.press(button(page, "Hand in"));
  await input.write(field(page, "Your name"), name);
  const link = await madeLink(page);
  await input.press(button(page, "Close"));
  return link;
}

/** The table behind the learning curve. */
export async function curve(page: Page, input: Input = inputs.mouse): Promise<Record<string, string>[]> {
  await input.press(button(page, "Show as a table"));
  const name = await card(page, "Learning curve").getByRole("region").first().getAttribute("aria-label");
  const rows = await table(page, name ?? "");
  await input.press(button(page, "Show as a chart"));
  return rows;
}

export const gridIn = (page: Page): Locator => page.getByRole("application", { name: /^The grid/ });

export const chartIn = (page: Page, title: string): Locator =>
  card(page, title)
    .getByRole("application", { name: /^Chart of/ })
    .first();

/** What a chart tells a screen reader that it draws. */
export const drawnIn = async (page: Page, title: string): Promise<string> =>
  (await chartIn(page, title).getAttribute("aria-description")) ?? "";

export const TWO_BANDS = /5 runs, with a band; .*5 runs, with a band/;

export const sample = (name: string): string => readFileSync(`../core/lesson/testdata/${name}`, "utf8");

/** The fragments of a lecturer's link and of two hand-ins by Zoë, which native Go made. */
export const storedLinks = (): string[] =>
  sample("links-v1.txt")
    .trim()
    .split("\n")
    .map((link) => new URL(link).hash);

/** Whatever keeps the page from being read in a hall. */
export const projectorFaults = (page: Page): Promise<string[]> =>
  page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const { scrollWidth, scrollHeight } = document.documentElement;
    const faults = scrollWidth > innerWidth || scrollHeight > innerHeight ? ["it scrolls"] : [];
    for (const element of document.querySelectorAll("main *")) {
      const written = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
      if (!written || element.getBoundingClientRect().height <= 1) continue;
      const scale = element instanceof SVGTextElement ? (element.getScreenCTM()?.a ?? 1) : 1;
      const size = scale * Number.parseFloat(getComputedStyle(element).fontSize);
      if (size < 19.8) faults.push(`“${element.textContent}” is ${size} px`);
    }
    // A chart is painted on a canvas, and sizes its text and its lines by its font.
    for (const chart of document.querySelectorAll(".plot")) {
      if (Number.parseFloat(getComputedStyle(chart).fontSize) < 20) faults.push("a chart's text is small");
    }
    for (const view of document.querySelectorAll(".views > .card")) {
      if (view.scrollHeight > view.clientHeight + 1) faults.push(`${view.ariaLabel} overflows`);
    }
    return faults;
  });
