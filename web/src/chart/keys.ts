// The keyboard's way to do all that a pointer does on a chart.
import type { Figure } from "../protocol/data";
import { type Aim, scatteredPoints } from "./cursor";
import type { Frame } from "./frame";
import type { Spot, Zoom } from "./gestures";
import { at, indexAt } from "./line";

/** The crosshair crosses a chart in about so many presses, unless the points are fewer. */
const STEPS = 50;

const directions: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-STEPS, 0],
  End: [STEPS, 0],
};

const within = (i: number, length: number): number => Math.min(Math.max(i, 0), length - 1);

/** Where a key moves the crosshair: left and right along a line, up and down between lines. */
export function stepped(key: string, figure: Figure, frame: Frame, from?: Aim): Aim | undefined {
  const [dx, dy] = directions[key] ?? [];
  if (dx === undefined || dy === undefined) return undefined;
  const points = scatteredPoints(figure);
  if (points.length > 0) {
    const now = points.findIndex(({ line, point }) => line === from?.line && point === from.point);
    return points[within(now + (Math.abs(dx) > 1 ? dx * points.length : dx + dy), points.length)];
  }

  const { lines } = figure;
  if (from && dy !== 0) {
    const height = (i: number): number => lines[i]?.y[indexAt(lines[i].x, from.x)] ?? -Number.MAX_VALUE;
    const ranked = [...lines.keys()].sort((a, b) => height(b) - height(a));
    return { x: from.x, line: ranked[within(ranked.indexOf(from.line) + dy, ranked.length)] ?? 0 };
  }
  const line = from?.line ?? 0;
  const xs = lines[line]?.x.filter((x) => frame.x.holds(x));
  if (!xs?.length) return undefined;
  if (!from) return { x: at(xs, dx < 0 === Math.abs(dx) > 1 ? 0 : xs.length - 1), line };
  const goal = frame.x.value(frame.x.pixel(from.x) + (dx * (frame.x.to - frame.x.from)) / STEPS);
  const x = dx > 0 ? (xs.find((x) => x >= goal) ?? xs.at(-1)) : (xs.findLast((x) => x <= goal) ?? xs[0]);
  return { x: x ?? from.x, line };
}

/** Plus and minus zoom x about the crosshair, and Page Up and Page Down zoom y. With Shift the arrows pan. */
export function zoomedBy({ key, shiftKey }: KeyboardEvent, { x, y }: Frame, about?: Spot): Zoom | undefined {
  const factor = { "+": 2, "=": 2, "-": 0.5 }[key];
  if (factor) return { x: x.zoomed(factor, about?.x ?? (x.from + x.to) / 2) };
  const yFactor = { PageUp: 2, PageDown: 0.5 }[key];
  if (yFactor) return { y: y.zoomed(yFactor, about?.y ?? (y.from + y.to) / 2) };
  const [dx, dy] = directions[key] ?? [];
  if (!shiftKey || !key.startsWith("Arrow")) return undefined;
  return dx
    ? { x: x.zoomed(1, 0, (dx * (x.from - x.to)) / 4) }
    : { y: y.zoomed(1, 0, ((dy ?? 0) * (y.to - y.from)) / 4) };
}
