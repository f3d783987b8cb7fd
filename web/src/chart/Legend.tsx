import type { JSX } from "preact";
import type { Figure, Line, Mark } from "../protocol/data";
import { count } from "../ui/format";
import { Swatch } from "../ui/Swatch";
import { highlight, keyOf } from "./cursor";
import { glyphs } from "./Overlay";

const ENTRIES = 12;

const meanings: Record<Mark["kind"] | "diverged", string> = {
  diverged: "a run diverged",
  gap: "not a number",
  restart: "restart",
  drop: "a run ends",
  above: "above the axis",
  below: "below the axis",
};

/** How many runs a line has, which may differ from panel to panel. */
function runsOf(lines: Line[]): string {
  const runs = lines.flatMap((line) => line.runs ?? []);
  const [fewest, most] = [Math.min(...runs), Math.max(...runs)];
  if (runs.length === 0) return "";
  return fewest === most ? `n = ${count(most)}` : `n = ${count(fewest)}–${count(most)}`;
}

/** One legend for some panels. It names each line with its n, the band and the marks. */
export function Legend({ figures }: { figures: Figure[] }): JSX.Element {
  const lines = figures.flatMap((figure) => figure.lines);
  const named = new Map<string, [Line, ...Line[]]>();
  for (const line of lines) named.set(line.name, [line, ...(named.get(line.name) ?? [])]);
  const bands = new Set(lines.flatMap((line) => line.band ?? []));
  const kinds = new Set(lines.flatMap((line) => line.marks?.map(({ kind }) => kind) ?? []));
  return (
    <ul class="legend" aria-label="Legend">
      {[...named].slice(0, ENTRIES).map(([name, alike]) => (
        <li
          key={name}
          class="keyed"
          onPointerEnter={() => highlight(keyOf(alike[0]))}
          onPointerLeave={() => highlight()}
        >
          <Swatch {...alike[0]} />
          <span>
            {name} <span class="muted">{runsOf(alike)}</span>
          </span>
        </li>
      ))}
      {named.size > ENTRIES && <li class="muted">and {count(named.size - ENTRIES)} more, in the list of groups</li>}
      {[...bands].map((band) => (
        <li key={band} class="keyed muted">
          <span class="swatch band" />
          {band}
        </li>
      ))}
      {[...kinds].map((kind) => (
        <li key={kind} class="keyed muted">
          <svg class="icon" viewBox="-7 -7 14 14" aria-hidden="true">
            <path d={glyphs[kind]} />
          </svg>
          {meanings[kind]}
        </li>
      ))}
    </ul>
  );
}
