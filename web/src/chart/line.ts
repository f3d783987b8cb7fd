// Reading values off the line of a figure.
import type { Line } from "../protocol/data";
import { decimal } from "../ui/format";

export const at = (values: Float64Array, i: number): number => values[i] ?? Number.NaN;

/** The index of the point that is nearest to x, or -1 if the line starts later or has ended. */
export function indexAt(xs: Float64Array, x: number): number {
  const after = xs.findIndex((value) => value >= x);
  if (after < 0 || (after === 0 && at(xs, 0) > x)) return -1;
  return x - at(xs, after - 1) < at(xs, after) - x ? after - 1 : after;
}

export const bandAt = (line: Line, i: number): string =>
  Number.isFinite(line.low[i]) ? `${decimal(line.low[i])} to ${decimal(line.high[i])}` : "";

/** Shortens a name in its middle, since names that are alike differ at either end. */
export function shortened(name: string, room: number): string {
  const letters = [...name];
  if (letters.length <= room) return name;
  if (room < 3) return "…";
  const kept = Math.floor((room - 1) / 2);
  return `${letters.slice(0, kept).join("")}…${letters.slice(kept - room + 1).join("")}`;
}
