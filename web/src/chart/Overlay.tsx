// What is drawn over a chart's canvas. It follows the pointer without the series being painted again.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Figure, Line, Mark } from "../protocol/data";
import { useDerived } from "../ui/signals";
import { cursor, keyOf, spotlight } from "./cursor";
import { CHARACTER, type Frame, isFilled, isScattered, PLAIN_EM } from "./frame";
import type { Box } from "./gestures";
import { at, indexAt, shortened } from "./line";
import { Rules } from "./Rules";

/** Beyond so many lines, only the nearest gets a dot on the crosshair. */
const DOTS = 24;

interface Props {
  figure: Figure;
  frame: Frame;
}

interface OverlayProps extends Props {
  id: string;
  link: string;
  selection?: Box;
  playhead?: number;
  children?: ComponentChildren;
}

export function Overlay({ id, link, selection, playhead, children, figure, frame }: OverlayProps): JSX.Element {
  const { x, y, width, height } = frame;
  const area = { x: x.from, y: Math.min(y.from, y.to), width: x.to - x.from, height: Math.abs(y.to - y.from) };
  // The crosshair has a layer of its own, so that its moves leave the emphasised line as it was drawn.
  return (
    <>
      <svg class="overlay" width={width} height={height} aria-hidden="true">
        <svg {...area} viewBox={`${area.x} ${area.y} ${area.width} ${area.height}`} aria-hidden="true">
          <Emphasis figure={figure} frame={frame} />
          <Rules figure={figure} frame={frame} />
        </svg>
        <Marks figure={figure} frame={frame} />
        {frame.endLabels && <EndLabels figure={figure} frame={frame} />}
        {children}
      </svg>
      <svg class="overlay moving" width={width} height={height} aria-hidden="true">
        {playhead !== undefined && <path class="playhead" d={`M${x.pixel(playhead)} ${y.from}V${y.to}`} />}
        <Crosshair id={id} link={link} figure={figure} frame={frame} />
        {selection && (
          <path
            class="selection"
            d={`M${selection.from.x} ${selection.from.y}H${selection.to.x}V${selection.to.y}H${selection.from.x}z`}
          />
        )}
      </svg>
    </>
  );
}

/** An SVG path through some points, with a gap at each that has no place. */
function trace({ x, y }: Frame, length: number, point: (i: number) => [number, number]): string {
  let path = "";
  let pen = "M";
  for (let i = 0; i < length; i++) {
    const [px, py] = point(i);
    const [left, top] = [x.pixel(px), y.pixel(py)];
    const drawn = Number.isFinite(left + top);
    if (drawn) path += `${pen}${left.toFixed(1)} ${top.toFixed(1)}`;
    pen = drawn ? "L" : "M";
  }
  return path;
}

/** Veils the chart, and draws the line in the spotlight again on top. */
function Emphasis({ figure, frame }: Props): JSX.Element | null {
  const lit = spotlight.value;
  const line = figure.lines.find((line) => keyOf(line) === lit?.group && !isScattered(line));
  const pairs = line?.members?.find(({ run }) => run === lit?.run)?.points;
  const paths = useMemo(
    () =>
      line && {
        line: trace(frame, line.x.length, (i) => [at(line.x, i), at(line.y, i)]),
        run: pairs && trace(frame, pairs.length / 2, (i) => [at(pairs, 2 * i), at(pairs, 2 * i + 1)]),
      },
    [line, pairs, frame],
  );
  if (!line || !paths || (figure.lines.length === 1 && !pairs)) return null;
  return (
    <g stroke={line.color}>
      <rect class="veil" width={frame.width} height={frame.height} />
      <path class={pairs ? "lit faint" : "lit"} d={paths.line} data-dash={line.dash} />
      {paths.run && <path class="lit run" d={paths.run} />}
    </g>
  );
}

/** Each within a square from -4 to 4. */
export const glyphs: Record<Mark["kind"] | "diverged", string> = {
  diverged: "M-4.5-4.5h9v9h-9zM-4.5-4.5l9 9M4.5-4.5l-9 9",
  gap: "M-3.5-3.5l7 7M3.5-3.5l-7 7",
  restart: "M0-4.5 4.5 0 0 4.5-4.5 0z",
  drop: "M-3 0a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  above: "M0-4 4 3h-8z",
  below: "M0 4 4-3h-8z",
};

function Marks({ figure, frame: { x, y, em } }: Props): JSX.Element {
  return (
    <g class="marks">
      {figure.lines.flatMap(({ marks = [], color }) =>
        marks
          .filter((mark) => x.holds(mark.x) && Number.isFinite(y.pixel(mark.y)))
          .map((mark, i) => (
            <path
              key={i}
              d={glyphs[mark.kind]}
              data-kind={mark.kind}
              stroke={color}
              transform={`translate(${x.pixel(mark.x)} ${y.clamp(y.pixel(mark.y))}) scale(${em / PLAIN_EM})`}
            />
          )),
      )}
    </g>
  );
}

function EndLabels({ figure, frame: { x, y, em, width } }: Props): JSX.Element {
  const ends = figure.lines
    .flatMap((line) => {
      const last = line.x.findLastIndex((value, i) => x.holds(value) && Number.isFinite(y.pixel(at(line.y, i))));
      const level = y.clamp(y.pixel(at(line.y, last)));
      return last < 0 ? [] : [{ line, level, top: level }];
    })
    .sort((a, b) => a.level - b.level);
  // Push the labels down until none overlap, and then back up into the chart.
  for (const [i, end] of ends.entries()) end.top = Math.max(end.top, (ends[i - 1]?.top ?? -Infinity) + 1.2 * em);
  for (const [i, end] of ends.entries()) end.top = Math.min(end.top, y.from - 1.2 * em * (ends.length - 1 - i));
  const room = Math.floor((width - x.to - 1.2 * em) / (CHARACTER * em));
  return (
    <g class="ends">
      {ends.map(({ line, level, top }, i) => (
        <g key={i}>
          <path d={`M${x.to + 0.2 * em} ${level}l${0.4 * em} ${top - level}h${0.4 * em}`} stroke={line.color} />
          <text x={x.to + 1.2 * em} y={top + 0.33 * em}>
            {shortened(line.name, room)}
          </text>
        </g>
      ))}
    </g>
  );
}

function Crosshair({ id, link, figure, frame }: Props & { id: string; link: string }): JSX.Element | null {
  const now = useDerived(() => {
    const now = cursor.value;
    return now?.link === link && (now.point === undefined || now.chart === id) ? now : undefined;
  }, [id, link]);
  if (!now || !frame.x.holds(now.x)) return null;
  const dot = (line: Line, i: number): JSX.Element | false =>
    !isFilled(line) &&
    frame.y.holds(at(line.y, i)) && (
      <circle cx={frame.x.pixel(at(line.x, i))} cy={frame.y.pixel(at(line.y, i))} r={frame.em / 3} fill={line.color} />
    );
  const nearest = now.chart === id ? figure.lines.slice(now.line, now.line + 1) : [];
  if (now.point !== undefined) return <g class="crosshair ring">{nearest[0] && dot(nearest[0], now.point)}</g>;
  return (
    <g class="crosshair">
      <path d={`M${frame.x.pixel(now.x)} ${frame.y.from}V${frame.y.to}`} />
      {(figure.lines.length <= DOTS ? figure.lines : nearest).map((line) => dot(line, indexAt(line.x, now.x)))}
    </g>
  );
}
