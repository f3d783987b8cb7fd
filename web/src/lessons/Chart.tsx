// A line chart of a few hundred points. It stands in for ECharts, which would take longer to load than a lesson.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, decimal, tick } from "../ui/format";
import { Table } from "../ui/Table";
import { useSize } from "./Easel";
import type { Comparison, Measure, Point } from "./protocol";
import { scaleOf } from "./scale";

type Values = (number | null)[];

export interface Line {
  label: string;
  /** Which of the style sheet's colours and dashes it has. */
  ink: number;
  /** A faint line is one of many, and has no place in the legend. */
  weight: "bold" | "thin" | "faint";
  /** Whose run a faint line is. The readout names the nearest, and the table has a column for each. */
  owner?: string;
  x: number[];
  y: Values;
  band?: Record<"low" | "high", Values>;
}

export const through = (points: Point[], measure = 0): Pick<Line, "x" | "y"> => ({
  x: points.map(({ x }) => x),
  y: points.map(({ y }) => y[measure] ?? null),
});

/** A line and a band for each group, over a faint line for each of its runs. */
export function bandsOf({ groups }: Comparison, runs: { points: Point[]; name?: string }[], inks: number[]): Line[] {
  return groups.flatMap(({ label, runs: members, x, mean, low, high }, i): Line[] => {
    const ink = inks[i] ?? 0;
    return [
      ...members.map((run): Line => {
        const { name, points = [] } = runs[run] ?? {};
        return { label, ink, weight: "faint", owner: name, ...through(points) };
      }),
      { label, ink, weight: "bold", x, y: mean, band: { low, high } },
    ];
  });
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
const written = (value: number): string => tick(10_000)(value).replace("-", "−");

export const nearest = (xs: number[], x: number): number =>
  xs.reduce((best, value, i) => (Math.abs(value - x) < Math.abs((xs[best] ?? 0) - x) ? i : best), 0);

export function Chart({ lines, measure, unit, end, marks = [], cursor, onPick }: Props): JSX.Element {
  const [frame, { width, height, em }] = useSize();
  const [hover, setHover] = useState<{ x: number; pixelY: number }>();
  const last = Math.max(end, 1, ...lines.map(({ x }) => x.at(-1) ?? 0));
  const xs = scaleOf([], Math.min(last, width / (5.5 * em || 1)), { low: 0, high: last });
  const values = lines.flatMap(({ y }) => y).filter((value) => value !== null);
  const ys = scaleOf(values, height / (3.5 * em || 1), measure);
  const left = em * (0.9 + 0.6 * Math.max(4, ...ys.ticks.map((value) => written(value).length)));
  const [right, top, bottom] = [width - 1.3 * em, 0.6 * em, height - 1.6 * em];
  const px = (x: number): number => Math.round(10 * (left + xs.at(x) * (right - left))) / 10;
  const within = (y: number): number => Math.max(0, Math.min(1, ys.at(y)));
  const py = (y: number): number => Math.round(10 * (bottom + within(y) * (top - bottom))) / 10;
  const xAt = (event: MouseEvent): number => {
    const offset = event.clientX - (frame.current?.getBoundingClientRect().left ?? 0);
    return last * Math.max(0, Math.min(1, (offset - left) / (right - left)));
  };
  const point = (event: MouseEvent): void =>
    setHover({ x: xAt(event), pixelY: event.clientY - (frame.current?.getBoundingClientRect().top ?? 0) });
  const distance = ({ x, y }: Line): number => {
    const value = hover && hover.x <= (x.at(-1) ?? 0) ? y[nearest(x, hover.x)] : undefined;
    return hover && typeof value === "number" ? Math.abs(py(value) - hover.pixelY) : Number.POSITIVE_INFINITY;
  };
  const owned = lines.filter((line) => line.owner && Number.isFinite(distance(line)));
  const least = Math.min(...owned.map(distance));
  const pointedAt = owned.filter((line) => distance(line) === least).map(asOwners);
  const corners = (x: number[], y: Values): (string | undefined)[] =>
    y.map((value, i) => (value === null ? undefined : `${px(x[i] ?? 0)} ${py(value)}`));

  function draw({ ink, weight, owner, x, y, band }: Line, i: number): JSX.Element {
    const path = corners(x, y).map((at, i, all) => (at ? (all[i - 1] ? `L${at}` : `M${at}h0`) : ""));
    const rim = band ? [...corners(x, band.low), ...corners(x, band.high).reverse()].filter(Boolean) : [];
    // A value beyond the axis is drawn at the edge, with a notch that points on.
    const notches = y.map((value, i) => {
      const beyond = value === null || weight === "faint" ? 0 : ys.at(value) - within(value);
      return Math.abs(beyond) > 0.01 ? `M${px(x[i] ?? 0) - 3} ${py(value ?? 0)}h6l-3 ${-5 * Math.sign(beyond)}z` : "";
    });
    const tip = y.at(-1) ?? null;
    return (
      <g key={i} class={`series ink${ink} ${weight}`}>
        {owner && <title>{owner}</title>}
        {rim.length > 0 && <path class="band" d={`M${rim.join("L")}z`} />}
        <path class="stroke" d={path.join("")} />
        {notches.some(Boolean) && <path d={notches.join("")} />}
        {weight === "bold" && !band && tip !== null && <circle cx={px(x.at(-1) ?? 0)} cy={py(tip)} r={em / 3.5} />}
      </g>
    );
  }

  return (
    <div ref={frame} class="chart">
      {width > 0 && (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the slider beneath picks the same snapshots
        <svg
          role="img"
          aria-label={`${measure.label} against ${unit}`}
          onPointerDown={point}
          onPointerMove={point}
          onPointerLeave={(event) => (event.pointerType === "mouse" || onPick) && setHover(undefined)}
          onClick={(event) => onPick?.(xAt(event))}
        >
          {ys.ticks.map((value) => (
            <g key={value} transform={`translate(0 ${py(value)})`}>
              <path class="rule" d={`M${left} 0H${right}`} />
              <text x={left - 0.5 * em} text-anchor="end">
                {written(value)}
              </text>
            </g>
          ))}
          {xs.ticks.map((value) => (
            <text key={value} x={px(value)} y={bottom + em} text-anchor="middle">
              {tick(1000)(value)}
            </text>
          ))}
          {[...lines, ...pointedAt].map(draw)}
          {cursor !== undefined && <path class="cursor" d={`M${px(cursor)} ${top}V${bottom}`} />}
          {hover !== undefined && <path class="crosshair" d={`M${px(hover.x)} ${top}V${bottom}`} />}
          {marks.map(({ x, y, label }, i) => (
            <g key={label} class="mark" transform={`translate(${px(x)} ${py(y)})`}>
              <circle r={em / 2.5} />
              <text x={-0.6 * em} y={em * (within(y) > 0.5 ? 1.1 + i : -1.1 - i)} text-anchor="end">
                {label}
              </text>
            </g>
          ))}
        </svg>
      )}
      {hover !== undefined && (
        <Readout
          lines={[...pointedAt, ...lines]}
          unit={unit}
          at={hover.x}
          side={hover.x > last / 2 ? "left" : "right"}
        />
      )}
    </div>
  );
}

function Readout({ lines, unit, at, side }: Pick<Props, "lines" | "unit"> & { at: number; side: string }): JSX.Element {
  const reaching = named(lines).filter(({ x }) => x.length > 1 && at <= (x.at(-1) ?? 0));
  const xs = reaching[0]?.x ?? [];
  return (
    <div class={`readout ${side}`} hidden={reaching.length === 0} aria-hidden="true">
      <p class="muted">{`${count(xs[nearest(xs, at)] ?? 0)} ${unit}`}</p>
      {reaching.slice(0, 10).map((line, i) => (
        <p key={i} class="keyed">
          <Swatch {...line} /> {line.label} <b>{decimal(line.y[nearest(line.x, at)])}</b>
        </p>
      ))}
    </div>
  );
}

export const Swatch = ({ ink, weight }: Pick<Line, "ink" | "weight">): JSX.Element => (
  <svg class={`sample series ink${ink} ${weight}`} aria-hidden="true">
    <line class="stroke" x1={2} x2="95%" y1="50%" y2="50%" />
  </svg>
);

export function Legend({ lines }: Pick<Props, "lines">): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {named(lines).map((line, i) => (
        <li key={i} class="keyed">
          <Swatch {...line} />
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
