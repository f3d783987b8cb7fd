// Exploring curves: the crosshair, zooming, smoothing, axes and marks.
import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { quantity } from "../src/analyse/fields";
import { fit, Scale } from "../src/chart/scale";
import type { View } from "../src/protocol/view";
import { audit } from "./audit";
import { browserTest, open, staticSite } from "./harness";
import { charts, enter, folder, legend, log, points, savedView, section, settled, unfold, until } from "./study";
import { button, card, drop, field, file, number, table } from "./user";

/** Two algorithms on two tasks. At x, PPO's mean is x / 100 and SAC's twice that, and the seeds lie 1 apart. */
const ramps = (): string =>
  folder(
    "ramps",
    Object.fromEntries(
      ["ppo", "sac"].flatMap((algorithm, a) =>
        ["Ant-v4", "Hopper-v4"].flatMap((task) =>
          [1, 2, 3].map((seed) => [`${algorithm}_${task}_seed${seed}.csv`, log(101, (i) => (a + 1) * i + seed - 2, 0)]),
        ),
      ),
    ),
  );

async function opened(t: TestContext, logs: string, options: BrowserContextOptions = {}): Promise<Page> {
  const page = await open(t, await staticSite(t), { viewport: { width: 1440, height: 900 }, ...options });
  await drop(page, logs);
  await charts(page).first().waitFor();
  await settled(page);
  return page;
}

/** A place in the first chart's plotting area, given as shares of its width and height. */
async function spot(page: Page, across: number, down: number): Promise<[x: number, y: number]> {
  return page
    .locator(".overlay > svg")
    .first()
    .evaluate(
      (area: SVGSVGElement, [across = 0, down = 0]) => {
        const { left, top } = (area.parentElement as Element).getBoundingClientRect();
        const { x, y, width, height } = area.viewBox.baseVal;
        return [left + x + across * width, top + y + down * height];
      },
      [across, down],
    );
}

async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...(await spot(page, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await spot(page, ...to)), { steps: 3 });
  await page.mouse.up();
}

/** The view's zoom, to the nearest hundred steps. */
const zoomOf = async (page: Page): Promise<number[] | undefined> =>
  (await savedView(page)).zoom?.map((x) => 100 * Math.round(x / 100));

const tooltip = (page: Page): Promise<string[][]> =>
  page
    .getByRole("tooltip")
    .evaluate((tip) => [...tip.querySelectorAll("tr")].map((tr) => [...tr.cells].map((c) => c.textContent)));

/** Counts the separate strokes in the line's blue, however faint, halfway up the chart. */
const spikesPainted = (page: Page): Promise<number> =>
  page.locator(".canvas > canvas").evaluate((canvas: HTMLCanvasElement) => {
    const row = canvas.getContext("2d")?.getImageData(0, 0.5 * canvas.height, canvas.width, 1).data ?? [];
    const blue = (x: number): boolean => (row[4 * x + 2] ?? 0) > (row[4 * x] ?? 0) + 40;
    return Array.from({ length: canvas.width }, (_, x) => blue(x) && !blue(x - 1)).filter(Boolean).length;
  });

test("ticks are round, keep every digit of a deep zoom, and stay within the axis", () => {
  const labels = (min: number, max: number, log = false): string[] => {
    const scale = new Scale([min, max], log, 0, 400);
    return scale.ticks(80).map((tick) => scale.label(tick));
  };
  assert.deepEqual(labels(0, 1.25e6), ["0", "200k", "400k", "600k", "800k", "1M", "1.2M"]);
  assert.deepEqual(labels(1_000_050, 1_000_520), ["1.0001M", "1.0002M", "1.0003M", "1.0004M", "1.0005M"]);
  assert.deepEqual(labels(-0.3, 0.2), ["-0.3", "-0.2", "-0.1", "0", "0.1", "0.2"]);
  assert.deepEqual(labels(3e-5, 2, true), ["1e-4", "0.001", "0.01", "0.1", "1"]);
  assert.deepEqual(labels(1, 60, true), ["1", "2", "5", "10", "20", "50"]);
  assert.deepEqual(labels(400, 900, true), ["400", "500", "600", "700", "800", "900"]);
  assert.deepEqual(labels(1, 1e10, true), ["1", "100", "10k", "1M", "100M", "10B"]);
});

test("an axis always has a range, whatever its data and limits", () => {
  const ends = [undefined, -1e300, -5, 0, 1e-300, 3, 1e300];
  const data: [number, number][] = [
    [Infinity, -Infinity],
    [3, 3],
    [0.5, 8],
    [1e17, 1e17 + 16],
  ];
  for (const extent of data) {
    for (const log of [false, true]) {
      for (const limits of ends.flatMap((min) => ends.map((max) => ({ log, min, max })))) {
        const scale = new Scale(fit(extent, limits, 0.04), log, 0, 400);
        const what = JSON.stringify({ extent, limits });
        assert.ok(scale.low < scale.high && Number.isFinite(scale.high - scale.low), what);
        assert.ok(scale.ticks(50).length <= 30, what);
      }
    }
  }
});

test("a number can be typed as the axes and the tables write it", () => {
  const typed = { "250k": 250e3, "1.5M": 1.5e6, "1.1 k": 1100, "2,500": 2500, "0,500": 0.5, " 1e6": 1e6, "−3": -3 };
  for (const [text, value] of Object.entries(typed)) assert.equal(quantity(text), value, text);
  for (const text of ["k", "many", "1,2,3", "Infinity"]) assert.throws(() => quantity(text), /Type a number/, text);
});

browserTest("the crosshair is shared, lights the nearest line and its rows, and pins", async (t) => {
  const page = await opened(t, ramps());
  await enter(page, "Smoothing weight", "0");
  await settled(page);
  await page.mouse.move(...(await spot(page, 0.5, 0.75)));
  // Three seeds that lie 1 apart have a t interval of 4.303 / √3 on either side.
  await until(page, () => tooltip(page), [
    ["Line", "Value", "Band", "n"],
    ["sac", "100", "97.516 to 102.48", "3"],
    ["ppo", "50", "47.516 to 52.484", "3"],
  ]);
  assert.equal(await page.locator(".crosshair path").count(), 2);
  assert.match(await page.locator(".tip [aria-current]").innerText(), /ppo/);
  assert.match(await page.locator(".groups [data-lit]").innerText(), /ppo/);
  assert.equal(await card(page, "Table of runs").locator("[data-lit]").count(), 6);

  await page.mouse.click(...(await spot(page, 0.5, 0.75)));
  await page.mouse.move(5, 5);
  assert.match(await page.getByRole("tooltip").innerText(), /^5,000 steps/);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await page.getByText(/^sac: 200 at steps 10,000/).waitFor({ state: "attached" });
  await audit(page, "a pinned tooltip");
  await charts(page).first().press("Escape");
  await page.getByRole("tooltip").waitFor({ state: "hidden" });
});

browserTest("a zoom is made by drag, wheel or keys, survives a reload, and is undone by Back", async (t) => {
  const page = await opened(t, ramps());
  const first = await charts(page).last().screenshot();
  const unzoomed = page.url();
  await drag(page, [0.2, 0.5], [0.6, 0.5]);
  assert.deepEqual(await zoomOf(page), [2000, 6000]);
  assert.ok(!first.equals(await charts(page).last().screenshot()), "the other panel follows");
  await page.waitForURL((url) => url.href !== unzoomed);
  await page.reload();
  assert.deepEqual(await zoomOf(page), [2000, 6000]);

  await page.keyboard.down("Shift");
  await drag(page, [0.75, 0.5], [0.25, 0.5]);
  await page.keyboard.up("Shift");
  assert.deepEqual(await zoomOf(page), [4000, 8000]);
  await page.mouse.move(...(await spot(page, 0.5, 0.5)));
  await page.mouse.wheel(0, 300);
  await page.keyboard.down("Alt");
  await page.mouse.wheel(0, -300);
  await page.keyboard.up("Alt");
  await until(page, () => zoomOf(page), [5000, 7000]);
  for (const [key, zoom] of [
    ["Shift+ArrowLeft", [4500, 6500]],
    ["-", [3500, 7500]],
    ["0", undefined],
  ] as const) {
    await charts(page).first().press(key);
    assert.deepEqual(await zoomOf(page), zoom, key);
  }

  await settled(page);
  await drag(page, [0.1, 0.1], [0.9, 0.5]);
  const boxed: View = await savedView(page);
  assert.deepEqual(Object.keys(boxed.y_scales ?? {}).length, 1, "a box zooms y in its own panel only");
  await page.waitForURL((url) => url.hash.length > new URL(unzoomed).hash.length + 20);
  const zoomed = page.url();
  await charts(page).first().dblclick();
  await page.waitForURL((url) => url.href !== zoomed);
  assert.equal(await zoomOf(page), undefined);
  await page.goBack();
  await until(page, () => savedView(page), boxed);
});

browserTest("on a phone a tap pins the values and a pinch zooms", async (t) => {
  const page = await opened(t, ramps(), { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  await page.touchscreen.tap(...(await spot(page, 0.5, 0.5)));
  assert.match(await page.getByRole("tooltip").innerText(), /^5,000/);
  const box = await page.getByRole("tooltip").boundingBox();
  assert.ok(box && box.x >= 0 && box.x + box.width <= 360);
  const input = await page.context().newCDPSession(page);
  const touch = async (type: "touchStart" | "touchMove" | "touchEnd", ...shares: number[]): Promise<unknown> => {
    const spots = await Promise.all(shares.map((share) => spot(page, share, 0.5)));
    return input.send("Input.dispatchTouchEvent", { type, touchPoints: spots.map(([x, y], id) => ({ x, y, id })) });
  };
  await touch("touchStart", 0.3, 0.7);
  await touch("touchMove", 0.1, 0.9);
  await touch("touchEnd");
  await button(page, "Settings").tap();
  assert.deepEqual(await zoomOf(page), [2500, 7500]);
});

browserTest("smoothing changes the curve and no table, and every spike stays", async (t) => {
  const spikes = Array.from({ length: 10 }, (_, i) => 1777 * (i + 1));
  const page = await opened(
    t,
    file(
      "ppo.csv",
      log(20_000, (i) => (spikes.includes(i) ? 1e5 + i : Math.min(i, 3))),
    ),
  );
  await field(page, "Smoothing").fill("0.99");
  await settled(page);
  await until(page, () => spikesPainted(page), spikes.length);

  await button(page, "Table").click();
  await field(page, "Smoothing").fill("0.5");
  await unfold(page, "Axes");
  await enter(page, "X to", "1k");
  // TensorBoard's average of 1 and 2 at weight 0.5 is (0.25 + 1) / 0.75.
  await until(page, async () => (await points(page, /reward|return/i)).slice(0, 2), ["1", "1.6667"]);
  await enter(page, "X to", "");
  await settled(page);
  while (await button(page, "Show more").isVisible()) await button(page, "Show more").click();
  await until(
    page,
    async () => (await points(page, "Raw")).map(number).filter((y) => y > 3),
    spikes.map((i) => 1e5 + i),
  );

  const scores = async (): Promise<unknown> => {
    await section(page, "Compare").click();
    await settled(page);
    return page.locator(".results table").allTextContents();
  };
  const before = await scores();
  await section(page, "Curves").click();
  await enter(page, "Or a window, in units of x", "50k");
  await charts(page).first().press("+");
  assert.deepEqual(await scores(), before);
});

browserTest(
  "metrics, axes and reference lines are chosen beside the charts, and a wrong limit is refused",
  async (t) => {
    const page = await opened(t, ramps());
    await field(page, "Filter metrics").fill("LEN");
    await button(page, "Pin length").click();
    await until(
      page,
      async () => (await page.locator(".plate h2").allTextContents()).map((title) => /length/i.test(title)),
      [true, false],
    );
    await page.getByRole("checkbox", { name: "length" }).click();
    await until(page, () => page.locator(".plate").count(), 1);

    await field(page, "Band").selectOption("Range");
    await until(page, async () => (await legend(page)).at(-1), "lowest to highest run");
    await unfold(page, "Reference lines");
    await field(page, "Label").fill("Solved");
    await enter(page, "At", "10");
    const height = (): Promise<number> =>
      page
        .locator(".rules path")
        .first()
        .evaluate((rule: SVGPathElement) => {
          const { y, height } = (rule.ownerSVGElement as SVGSVGElement).viewBox.baseVal;
          return Number((1 - (rule.getBBox().y - y) / height).toFixed(2));
        });
    await unfold(page, "Axes");
    await enter(page, "Y from", "1");
    await enter(page, "Y to", "100");
    await until(page, height, 0.09);
    await page.getByLabel("Logarithmic y").click();
    await until(page, height, 0.5);
    assert.deepEqual(await page.locator(".rules text").allTextContents(), ["Solved", "Solved"]);
    await page.getByRole("list", { name: "Legend" }).getByText("above the axis").waitFor();

    await enter(page, "Y from", "500");
    await page.getByText(/must be below/).waitFor();
    assert.equal(await height(), 0.5);
    await unfold(page, "Grouping");
    await audit(page, "every setting, one of them refused");

    await field(page, "X axis").selectOption("length");
    await page
      .getByRole("application", { name: /against length/ })
      .first()
      .waitFor();
  },
);

browserTest("panels are drawn as they come into sight, under a legend that covers them all", async (t) => {
  const tasks = Array.from({ length: 20 }, (_, i) => `Task${i + 1}-v0`);
  const runs = [...tasks.flatMap((task) => [`ppo,${task}`, `a2c,${task}`]), "sac,Task20-v0"];
  const rows = runs.flatMap((run) => [1, 2].map((step) => `${run},${step},${step}\n`));
  const page = await opened(t, file("all.csv", `algorithm,task,step,reward\n${rows.join("")}`));
  assert.ok((await charts(page).count()) < 10);
  await field(page, "Filter runs").fill("ppo|sac");
  await until(page, () => legend(page), ["ppo n = 1", "sac n = 1"]);
  const last = page.getByRole("figure", { name: /Task20/ });
  await last.scrollIntoViewIfNeeded();
  await until(page, () => last.locator(".ends text").allTextContents(), ["ppo", "sac"]);
});

browserTest("a gap, a restart and a run that ends early are marked", async (t) => {
  const page = await opened(
    t,
    folder("marks", {
      "ppo_seed1.csv": log(40, (i) => (i === 10 ? "nan" : i)),
      "ppo_seed2.csv": log(30, (i) => i) + log(20, (i) => i, 21).replace(/.*\n/, ""),
      "ppo_seed3.csv": log(30, (i) => i),
    }),
  );
  const kinds = await page.locator(".marks path").evaluateAll((marks) => marks.map((mark) => mark.dataset.kind));
  assert.deepEqual([...new Set(kinds)].sort(), ["drop", "gap", "restart"]);
  await page.mouse.move(...(await spot(page, 29 / 39, 0.5)));
  await page
    .getByRole("tooltip")
    .getByText(/from 3 to 2/)
    .waitFor();
});

browserTest("keys fill the screen, project, and list themselves; they yield to a field", async (t) => {
  const page = await opened(t, ramps(), { viewport: { width: 1280, height: 720 } });
  const textSize = (): Promise<number> =>
    page
      .locator(".plot:visible")
      .last()
      .evaluate((chart) => Number.parseFloat(getComputedStyle(chart).fontSize));
  await charts(page).last().press("f");
  await charts(page.getByRole("dialog", { name: /Hopper-v4/ })).waitFor();
  assert.ok((await textSize()) > 12, "the text grows");
  await page.keyboard.press("Escape");
  await page.keyboard.press("p");
  await card(page, "Run list").waitFor({ state: "hidden" });
  await until(page, async () => (await textSize()) >= 20, true);
  await until(page, () => page.evaluate(() => document.documentElement.scrollHeight), 720);
  await page.keyboard.press("p");
  await page.keyboard.press("?");
  assert.ok((await table(page, "Table of keys and gestures")).some(({ Keys }) => Keys === "/"));
  await audit(page, "the help");
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await page.keyboard.type("hopper|f0?");
  await page.getByText("6 of 12 shown").waitFor();
  assert.equal(await page.getByRole("dialog").count(), 0);
});

browserTest(
  "markup in a name stays text in the lists, the legend, the labels, the tables and the tooltip",
  async (t) => {
    const name = "<img src=x onerror=alert(1)>{b}";
    const rows = [name, "__proto__", "constructor"].flatMap((one) => [1, 2, 3].map((i) => `${one},${i},${i}\n`));
    const page = await opened(t, file("runs.csv", `algorithm,step,reward\n${rows.join("")}`));
    assert.equal((await legend(page)).filter((entry) => entry.startsWith(name)).length, 1);
    await charts(page).hover();
    assert.deepEqual(
      (await tooltip(page))
        .slice(1)
        .map(([line]) => line)
        .sort(),
      [name, "__proto__", "constructor"],
    );
    await page
      .locator(".run-table")
      .getByRole("checkbox", { name: /__proto__/ })
      .hover();
    await page.getByRole("button", { name: /^Exclude .*__proto__/ }).click();
    await page.getByText("2 of 3 shown").waitFor();
    await section(page, "Compare").click();
    await page.locator(".results").getByRole("cell", { name }).first().waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  },
);
