// Reads the parts of a message's data that its body points to.
import type { Frame } from "../chart/frame";
import type { Bytes } from "./frames";
import type { Axis } from "./go/chart";
import type * as sent from "./go/protocol";

export type { Axis, Mark } from "./go/chart";
export type Span = sent.Span;

export const float32s = (data: Bytes, { at, size }: Span): Float32Array => new Float32Array(data.buffer, at, size / 4);

export const bytes = (data: Bytes, { at, size }: Span): Bytes => data.subarray(at, at + size);

const float64s = (data: Bytes, { at, size }: Span): Float64Array => new Float64Array(data.buffer, at, size / 8);

/** A request's data, followed by a task if there is one, and the field of the body that says where that starts. */
export function withTask(file: Bytes, task?: Bytes): { data: Bytes; task_at?: number } {
  if (!task) return { data: file };
  const data = new Uint8Array(file.length + task.length);
  data.set(file);
  data.set(task, file.length);
  return { data, task_at: file.length };
}

export const Shape = { stroke: 0, filled: 1, dots: 2, bars: 3 } as const;

/** All but x and y are empty where a line has none. The ends of bars are values of x. */
type Arrays = "x" | "y" | "raw" | "low" | "high" | "counts";

export interface Line extends Omit<sent.Line, Arrays | "members">, Record<Arrays, Float64Array> {
  /** The runs behind the line. Those that are drawn have x, y pairs. */
  members?: { run: string; points?: Float64Array }[];
  /** In pixels at the plain size of text, for a line that is not to have the usual. */
  width?: number;
}

/** What is asked of an axis. An end that is absent fits the data. */
export type Limits = Omit<Axis, "categories">;

interface ReadFigure extends Omit<sent.Figure, "option" | "series" | "lines"> {
  /** The argument of ECharts' setOption, whose series take their x, y pairs from `series`. */
  option: { series?: { lineStyle?: { width?: number } }[] };
  series: Float64Array[];
  lines: Line[];
  /** Paints what lies under the lines of a figure that the page made. */
  backdrop?(context: CanvasRenderingContext2D, frame: Frame): void;
}

export type Figure<Numbers = Float64Array> = Numbers extends Span ? sent.Figure : ReadFigure;

export function figure(data: Bytes, given: sent.Figure): Figure {
  const read = (span: Span = { at: 0, size: 0 }): Float64Array => float64s(data, span);
  const line = (l: sent.Line): Line => ({
    ...l,
    x: read(l.x),
    y: read(l.y),
    raw: read(l.raw),
    low: read(l.low),
    high: read(l.high),
    counts: read(l.counts),
    members: l.members?.map(({ run, points }) => ({ run, points: points && read(points) })),
  });
  return {
    ...given,
    option: given.option as Figure["option"],
    series: given.series.map(read),
    lines: given.lines.map(line),
  };
}
