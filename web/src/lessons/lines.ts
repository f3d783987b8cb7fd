// The lines that a chart draws for runs and for groups of them.
import type { Line } from "./Chart";
import type { Comparison, Point } from "./protocol";

export const through = (points: Point[], measure = 0): Pick<Line, "x" | "y"> => ({
  x: points.map(({ x }) => x),
  y: points.map(({ y }) => y[measure] ?? null),
});

/** A line and a band for each group, over a faint line for each of its runs. */
export function bandsOf(comparison: Comparison, runs: { points: Point[]; name?: string }[], inks: number[]): Line[] {
  return comparison.groups.flatMap(({ label, runs: members, x, mean, low, high }, i): Line[] => {
    const ink = inks[i] ?? 0;
    const faint = members.map((run): Line => {
      const { name, points = [] } = runs[run] ?? {};
      return { label, ink, weight: "faint", owner: name, ...through(points, comparison.measure) };
    });
    return [...faint, { label, ink, weight: "bold", x, y: mean, band: { low, high } }];
  });
}
