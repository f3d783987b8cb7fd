// What the user is pointing at, which all charts and the run list share.
import type { Figure, Line } from "../protocol/data";
import { signal } from "../ui/signals";
import { type Frame, isFilled, isScattered } from "./frame";
import type { Spot } from "./gestures";
import { at } from "./line";

export interface Cursor {
  /** The chart that is pointed at, and what it has in common with those that show the same crosshair. */
  chart: string;
  link: string;
  x: number;
  /** The index of the nearest line and, if that is scattered, of its nearest point. */
  line: number;
  point?: number;
  pinned?: boolean;
}

export const cursor = signal<Cursor | undefined>(undefined);

/** What stands out in every chart and list: a group, and perhaps one of its runs. */
export const spotlight = signal<{ group: string; run?: string } | undefined>(undefined);

export function highlight(group?: string, run?: string): void {
  const now = spotlight.value;
  if (now?.group !== group || now?.run !== run) spotlight.value = group === undefined ? undefined : { group, run };
}

/** The key by which a line is found in other charts. */
export const keyOf = (line: Line): string => line.group ?? line.name;

function least<T>(items: Iterable<T>, cost: (item: T) => number): T | undefined {
  let best: T | undefined;
  let lowest = Infinity;
  for (const item of items) {
    const price = cost(item);
    if (price < lowest) [best, lowest] = [item, price];
  }
  return best;
}

export type Aim = Pick<Cursor, "x" | "line" | "point"> & { run?: string };

/** Every dot and bar of a figure, from left to right or, among categories, from top to bottom. */
export function scatteredPoints({ lines, y_axis }: Figure): (Aim & { y: number })[] {
  return lines
    .flatMap((l, line) =>
      isScattered(l) ? Array.from(l.x, (x, point) => ({ x, y: at(l.y, point), line, point })) : [],
    )
    .filter(({ x, y }) => Number.isFinite(x + y))
    .sort((a, b) => (y_axis?.categories ? a.y - b.y : a.x - b.x));
}

/** What lies nearest to a spot: a dot or a bar, or else a line or one of the runs behind it. */
export function aim(figure: Figure, frame: Frame, spot: Spot): Aim | undefined {
  const far = (x: number, y: number): number => Math.hypot(frame.x.pixel(x) - spot.x, frame.y.pixel(y) - spot.y);
  if (figure.lines.some(isScattered)) return least(scatteredPoints(figure), ({ x, y }) => far(x, y));

  const x = frame.x.value(frame.x.clamp(spot.x));
  if (figure.lines.some(isFilled)) return { x, line: 0 }; // its points are only the corners of its bars
  if (figure.parallel) {
    const left = Math.max(0, Math.min(Math.floor(x), figure.parallel.length - 2));
    const share = Math.max(0, Math.min(x - left, 1));
    const level = ({ y }: Line): number => at(y, left) + share * (at(y, left + 1) - at(y, left));
    const nearest = least(figure.lines.entries(), ([, line]) => far(x, level(line)));
    return nearest && { x: left + Math.round(share), line: nearest[0] };
  }
  const candidates = figure.lines.flatMap((l, line): (Aim & { cost: number })[] => {
    const i = least(l.x.keys(), (i) => Math.abs(at(l.x, i) - x)) ?? 0;
    const members = (l.members ?? []).flatMap(({ run, points }) => {
      const j = points && least(points.keys(), (j) => (j % 2 ? Infinity : Math.abs(at(points, j) - x)));
      // A run must be clearly nearer than its group's line.
      return points && j !== undefined
        ? [{ x: at(l.x, i), line, run, cost: 6 + far(at(points, j), at(points, j + 1)) }]
        : [];
    });
    const cost = far(at(l.x, i), at(l.y, i));
    return [{ x: at(l.x, i), line, cost: Number.isNaN(cost) ? frame.height : cost }, ...members];
  });
  return least(candidates, ({ cost }) => cost);
}
