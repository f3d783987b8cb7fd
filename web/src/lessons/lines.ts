// The lines that a chart draws for runs and for groups of them.
import type { Line } from "./Chart";
import type { Comparison, Curve, Point } from "./protocol";

export const through = (points: Point[], measure = 0): Pick<Line, "x" | "y"> => ({
  x: points.map(({ x }) => x),
  y: points.map(({ y }) => y[measure] ?? null),
});

type Named = Curve & { name?: string };

const NAMES_LISTED = 3;

function namesOf(runs: Named[]): string {
  const names = runs.flatMap(({ name }) => name ?? []);
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** A line and a band for each group, over a faint line for each of its runs. */
export function bandsOf(comparison: Comparison, runs: Named[], inks: number[]): Line[] {
  return comparison.groups.flatMap((group, i): Line[] => {
    const { x, mean, low, high } = group;
    const ink = inks[i] ?? 0;
    const members = group.runs.flatMap((run) => runs[run] ?? []);
    // The line of a single seed covers its runs, so it bears their names itself.
    const names = new Set(members.map(({ setup }) => setup.seed)).size === 1 && namesOf(members);
    const label = names ? `${group.label} (${names})` : group.label;
    const faint = members.map(
      ({ name, points }): Line => ({
        label,
        ink,
        weight: "faint",
        owner: name,
        ...through(points, comparison.measure),
      }),
    );
    return [...faint, { label, ink, weight: "bold", x, y: mean, band: { low, high } }];
  });
}
