// The lessons' curves, as the page's chart and as a table.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Chart as Plotted } from "../chart/Chart";
import { curve, figureOf, floats } from "../chart/figure";
import type { Figure, Mark } from "../protocol/data";
import { count, decimal } from "../ui/format";
import { Swatch as Sample } from "../ui/Swatch";
import { Table } from "../ui/Table";
import type { Measure } from "./protocol";

type Values = (number | null)[];

export interface Line {
  label: string;
  /** Which of the style sheet's colours and dashes it has. */
  ink: number;
  /** A faint line is one of many, and has no place in the legend. */
  weight: "bold" | "thin" | "faint";
  /** Whose run a faint line is. The tooltip names the nearest, and the table has a column for each. */
  owner?: string;
  x: number[];
  y: Values;
  band?: Record<"low" | "high", Values>;
}

interface Props {
  lines: Line[];
  measure: Measure;
  unit: string;
  /** Where the x axis ends, unless a line is longer. */
  end: number;
  marks?: { x: number; y: number; label: string }[];
  /** The x of the snapshot on show. */
  cursor?: number;
  onPick?(x: number): void;
}

const named = (lines: Line[]): Line[] => lines.filter(({ weight }) => weight !== "faint");
const asOwners = (line: Line): Line => ({ ...line, label: line.owner ?? line.label, weight: "thin" });

export const nearest = (xs: number[], x: number): number =>
  xs.reduce((best, value, i) => (Math.abs(value - x) < Math.abs((xs[best] ?? 0) - x) ? i : best), 0);

const DASHES = [0, 1, 2, 1, 2, 0, 2];
const styleOf = (ink: number) => ({
  color: `var(--ink${ink % DASHES.length})`,
  dash: DASHES[ink % DASHES.length] ?? 0,
});

/** Each value beyond the measure's limits gets a notch at the edge. */
function notches({ x, y }: Line, { low = -Infinity, high = Infinity }: Measure): Mark[] {
  return y.flatMap((value, i): Mark[] => {
    if (value === null || (value >= low && value <= high)) return [];
    return [{ kind: value > high ? "above" : "below", x: x[i] ?? 0, y: value, note: "beyond the axis" }];
  });
}

function figureFor({ lines, measure, unit, end }: Props): Figure {
  const faint = lines.filter(({ weight }) => weight === "faint");
  const runsOf = (group: Line) =>
    faint
      .filter(({ label, ink }) => label === group.label && ink === group.ink)
      .map(({ owner, x, y }, i) => ({
        run: owner ?? String(i + 1),
        points: floats(x.flatMap((at, j) => [at, y[j] ?? null])),
      }));
  return figureOf({
    title: `${measure.label} against ${unit}`,
    x_axis: { min: 0, max: Math.max(end, 1, ...lines.map(({ x }) => x.at(-1) ?? 0)) },
    y_axis: { min: measure.low, max: measure.high, log: measure.log },
    lines: named(lines).map((line) =>
      curve({
        name: line.label,
        x: line.x,
        y: line.y,
        ...line.band,
        // A logarithmic axis would leave out a band wherever it reaches below zero.
        ...(line.band && measure.log && { low: line.band.low.map((y) => y && Math.max(y, measure.low ?? y)) }),
        ...styleOf(line.ink),
        width: line.weight === "bold" ? 2.2 : 1.8,
        members: runsOf(line),
        marks: notches(line, measure),
      }),
    ),
  });
}

export function Chart(props: Props): JSX.Element {
  const { marks = [], cursor, onPick } = props;
  const figure = useMemo(() => figureFor(props), [props.lines, props.measure, props.end]);
  return (
    <div class="chart">
      <Plotted figure={figure} playhead={cursor} onPick={onPick}>
        {({ x, y, em }) =>
          marks.map((mark, i) => {
            const level = y.clamp(y.pixel(mark.y));
            const side = level < (y.from + y.to) / 2 ? 1 : -1;
            return (
              <g key={mark.label} class="mark" transform={`translate(${x.pixel(mark.x)} ${level})`}>
                <circle r={em / 2.5} />
                <text x={-0.6 * em} y={side * em * (1.1 + i)} text-anchor="end">
                  {mark.label}
                </text>
              </g>
            );
          })
        }
      </Plotted>
    </div>
  );
}

export const Swatch = ({ ink }: Pick<Line, "ink">): JSX.Element => <Sample {...styleOf(ink)} />;

export function Legend({ lines }: Pick<Props, "lines">): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {named(lines).map((line, i) => (
        <li key={i} class="keyed">
          <Swatch ink={line.ink} />
          {line.label}
        </li>
      ))}
    </ul>
  );
}

export function ChartTable({ lines, measure, unit }: Pick<Props, "lines" | "measure" | "unit">): JSX.Element {
  const column = (name: string, xs: number[], values: Values) => ({
    name,
    kind: "number" as const,
    cell: (x: number) => (xs.includes(x) ? decimal(values[xs.indexOf(x)]) : ""),
  });
  const listed = [...named(lines), ...lines.filter(({ owner }) => owner).map(asOwners)];
  const columns = listed.flatMap(({ label, x, y, band }) => [
    column(label, x, y),
    ...(band ? [column(`${label}: low`, x, band.low), column(`${label}: high`, x, band.high)] : []),
  ]);
  const rows = [...new Set(listed.flatMap(({ x }) => x))].sort((a, b) => a - b);
  return <Table label={measure.label} rows={rows} columns={[{ name: unit, cell: count }, ...columns]} />;
}
