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

export interface Line<Numbers = Float64Array> {
  name: string;
  legend: string;
  color: string;
  dash: number;
  x: Numbers;
  y: Numbers;
  /** Empty for a line without a band. */
  low: Numbers;
  high: Numbers;
}

export interface Figure<Numbers = Float64Array> {
  title: string;
  x_label: string;
  y_label: string;
  /** The argument of ECharts' setOption, whose series take their x, y pairs from `series`. */
  option: { series?: object[]; xAxis: object[]; yAxis: object[]; tooltip: object };
  series: Numbers[];
  lines: Line<Numbers>[];
}

export function figure(data: Bytes, sent: Figure<Span>): Figure {
  const read = (span: Span): Float64Array => float64s(data, span);
  return {
    ...sent,
    series: sent.series.map(read),
    lines: sent.lines.map((l) => ({ ...l, x: read(l.x), y: read(l.y), low: read(l.low), high: read(l.high) })),
  };
}
