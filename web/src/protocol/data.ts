// Reads the parts of a message's data that its body points to.
import type { Bytes } from "./frames";

export interface Span {
  at: number;
  size: number;
}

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

export interface Line<Numbers = Float64Array> {
  name: string;
  legend: string;
  /** The key of the group that it draws. */
  group?: string;
  color: string;
  dash: number;
  shape?: (typeof Shape)[keyof typeof Shape];
  band?: string;
  runs?: number;
  x: Numbers;
  y: Numbers;
  /** These four are empty where the line has none. The ends of bars are values of x. */
  raw: Numbers;
  low: Numbers;
  high: Numbers;
  counts: Numbers;
  /** What each dot is. */
  labels?: string[];
  /** The runs behind the line. Those that are drawn have x, y pairs. */
  members?: { run: string; points?: Numbers }[];
  marks?: Mark[];
}

export interface Mark {
  kind: "gap" | "restart" | "drop" | "above" | "below";
  x: number;
  y: number;
  note: string;
}

/** What is asked of an axis. An end that is absent fits the data. */
export interface Limits {
  log?: boolean;
  min?: number;
  max?: number;
}

export interface Axis extends Limits {
  /** The names of the positions 0, 1, 2 and so on. */
  categories?: string[];
}

export interface Figure<Numbers = Float64Array> {
  id?: string;
  title: string;
  x_label: string;
  y_label: string;
  x_axis?: Axis;
  y_axis?: Axis;
  rules?: { label?: string; at: number; vertical?: boolean }[];
  /** The argument of ECharts' setOption, whose series take their x, y pairs from `series`. */
  option: { series?: { lineStyle?: { width?: number } }[]; xAxis: object[]; yAxis: object[]; tooltip: object };
  series: Numbers[];
  lines: Line<Numbers>[];
}

export function figure(data: Bytes, sent: Figure<Span>): Figure {
  const read = (span: Span = { at: 0, size: 0 }): Float64Array => float64s(data, span);
  const line = (l: Line<Span>): Line => ({
    ...l,
    x: read(l.x),
    y: read(l.y),
    raw: read(l.raw),
    low: read(l.low),
    high: read(l.high),
    counts: read(l.counts),
    members: l.members?.map(({ run, points }) => ({ run, points: points && read(points) })),
  });
  return { ...sent, series: sent.series.map(read), lines: sent.lines.map(line) };
}
