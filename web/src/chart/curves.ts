// Paints learning curves straight onto a canvas. They are painted again at every touch of a slider, which through
// ECharts took several times the 100 ms in which input must be answered.
import type { Figure, Line } from "../protocol/data";
import { themeColour } from "../ui/theme";
import { CHARACTER, type Frame, type Painter, PLAIN_EM, xTicks, yTicks } from "./frame";
import { at } from "./line";

type Context = CanvasRenderingContext2D;

/** Points in pixels. One that is not finite is a gap. */
interface Trace {
  x: Float64Array;
  y: Float64Array;
}

/** More lines than this are drawn thinner. */
const MANY_LINES = 16;

const FAINT = 0.2;

const dashes = [[], [4, 2], [1, 1.2]];

export function curvePainter(element: HTMLElement): Painter {
  const canvas = element.appendChild(document.createElement("canvas"));
  const context = canvas.getContext("2d") as Context;
  const theme = { text: themeColour("muted"), grid: themeColour("line"), font: getComputedStyle(element).fontFamily };
  const colours = new Map<string, string>();
  function colour({ color }: Line): string {
    const name = color.match(/^var\(--(.+)\)$/)?.[1];
    if (name && !colours.has(color)) colours.set(color, themeColour(name));
    return colours.get(color) ?? color;
  }
  return {
    paint(figure, frame) {
      const { width, height, x, y } = frame;
      const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
      if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
      context.reset();
      context.scale(canvas.width / width, canvas.height / height);
      if (!figure.parallel) paintAxes(context, figure, frame, theme); // whose axes lie over the lines
      context.beginPath();
      context.rect(x.from - 1, y.to - 1, x.to - x.from + 2, y.from - y.to + 2);
      context.clip();
      figure.backdrop?.(context, frame);
      paintLines(context, figure.lines, frame, colour);
    },
    dispose: () => canvas.remove(),
  };
}

function paintAxes(
  context: Context,
  figure: Figure,
  frame: Frame,
  theme: Record<"text" | "grid" | "font", string>,
): void {
  const { x, y, em, width } = frame;
  context.fillStyle = theme.grid;
  for (const tick of xTicks(frame)) context.fillRect(Math.round(x.pixel(tick) - 0.5), y.to, 1, y.from - y.to);
  for (const tick of yTicks(frame)) context.fillRect(x.from, Math.round(y.pixel(tick) - 0.5), x.to - x.from, 1);

  Object.assign(context, {
    fillStyle: theme.text,
    font: `${em}px ${theme.font}`,
    textBaseline: "middle",
    textAlign: "right",
  });
  for (const tick of yTicks(frame)) context.fillText(y.label(tick), x.from - 0.6 * em, y.pixel(tick));
  context.textAlign = "center";
  for (const tick of xTicks(frame)) {
    const label = x.label(tick);
    context.fillText(label, Math.min(x.pixel(tick), width - (CHARACTER * em * label.length) / 2), y.from + 1.1 * em);
  }
  context.fillText(figure.x_label, (x.from + x.to) / 2, y.from + 2.7 * em, x.to - x.from);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(figure.y_label, -(y.from + y.to) / 2, 0.8 * em, y.from - y.to + em);
  context.restore();
}

function paintLines(context: Context, lines: Line[], frame: Frame, colour: (line: Line) => string): void {
  const weight = frame.em / PLAIN_EM;
  const columns = new Columns(frame);
  const xs = lines.map((line) => frame.x.pixels(line.x));
  const layer = (alpha: number, paint: (line: Line, trace: (y: Float64Array) => Trace) => void): void => {
    for (const [i, line] of lines.entries()) {
      context.globalAlpha = line.faint ? FAINT * alpha : alpha;
      context.fillStyle = context.strokeStyle = colour(line);
      paint(line, (y) => ({ x: xs[i] as Float64Array, y: frame.y.pixels(y) }));
    }
  };
  layer(0.18, ({ low, high }, trace) => low.length > 0 && band(context, columns, trace(low), trace(high)));
  layer(0.3, ({ members = [] }) => {
    for (const { points } of members) {
      if (points) curve(context, columns, { x: frame.x.pixels(points, 0, 2), y: frame.y.pixels(points, 1, 2) }, weight);
    }
  });
  layer(0.3, ({ raw }, trace) => raw.length > 0 && curve(context, columns, trace(raw), weight));
  layer(1, ({ y, dash, width = lines.length > MANY_LINES ? 1.25 : 2 }, trace) =>
    curve(context, columns, trace(y), width * weight, dashes[dash % dashes.length]),
  );
}

/**
 * The highest and lowest pixel that some traces touch in each column of pixels. Filling these looks the same as
 * stroking a line that zigzags within every column, and is many times quicker.
 */
class Columns {
  private readonly left: number;
  private readonly top: Float64Array;
  private readonly bottom: Float64Array;

  constructor({ x }: Frame) {
    this.left = Math.floor(x.from);
    this.top = new Float64Array(Math.max(0, Math.ceil(x.to) - this.left + 1));
    this.bottom = this.top.slice();
  }

  /** Whether a trace has more points than there are columns. */
  crowdedBy({ x }: Trace): boolean {
    return x.length > this.top.length && at(x, x.length - 1) - at(x, 0) < x.length;
  }

  /** Takes the extent of some traces, and returns its mean height. */
  take(...traces: Trace[]): number {
    const { top, bottom, left } = this;
    top.fill(Infinity);
    bottom.fill(-Infinity);
    const touch = (column: number, y: number): void => {
      if (y < (top[column] as number)) top[column] = y;
      if (y > (bottom[column] as number)) bottom[column] = y;
    };
    for (const { x, y } of traces) {
      let [x0, y0] = [Number.NaN, Number.NaN];
      for (let i = 0; i < x.length; i++) {
        const x1 = (x[i] as number) - left;
        const y1 = y[i] as number;
        if (x1 >= 0 && x1 < top.length) touch(Math.floor(x1), y1);
        for (let edge = Math.max(1, Math.floor(x0) + 1); edge <= x1 && edge < top.length; edge++) {
          const crossing = y0 + ((y1 - y0) * (edge - x0)) / (x1 - x0);
          touch(edge - 1, crossing);
          touch(edge, crossing);
        }
        x0 = x1;
        y0 = y1;
      }
    }
    return top.reduce((sum, y, i) => sum + Math.max(0, at(bottom, i) - y), 0) / top.length;
  }

  /** Fills the extent, as a pen of the given width would. */
  fill(context: Context, pen: number): void {
    const { top, bottom, left } = this;
    const wide = Math.max(1, pen);
    for (let i = 0; i < top.length; i++) {
      const height = (bottom[i] as number) - (top[i] as number);
      if (height >= 0)
        context.fillRect(left + i - Math.floor(wide / 2), (top[i] as number) - pen / 2, wide, height + pen);
    }
  }
}

/** Calls `piece` with each stretch of points that has no gap, from its first to past its last. */
function stretches(length: number, finite: (i: number) => boolean, piece: (from: number, to: number) => void): void {
  for (let from = 0; from < length; from++) {
    let to = from;
    while (to < length && finite(to)) to++;
    if (to > from) piece(from, to);
    from = to;
  }
}

function curve(context: Context, columns: Columns, trace: Trace, width: number, dash: number[] = []): void {
  if (columns.crowdedBy(trace) && columns.take(trace) > 1.5 * width) {
    columns.fill(context, width);
    return;
  }
  const { x, y } = trace;
  const dots = new Path2D();
  context.beginPath();
  stretches(
    x.length,
    (i) => Number.isFinite(at(x, i) + at(y, i)),
    (from, to) => {
      context.moveTo(at(x, from), at(y, from));
      for (let i = from + 1; i < to; i++) context.lineTo(at(x, i), at(y, i));
      if (to - from > 1) return;
      dots.moveTo(at(x, from), at(y, from));
      dots.arc(at(x, from), at(y, from), 1.5 * width, 0, 2 * Math.PI);
    },
  );
  Object.assign(context, { lineWidth: width, lineJoin: "bevel" });
  context.setLineDash(dash.map((length) => length * width));
  context.stroke();
  context.fill(dots);
}

function band(context: Context, columns: Columns, low: Trace, high: Trace): void {
  if (columns.crowdedBy(low)) {
    columns.take(low, high);
    columns.fill(context, 0);
    return;
  }
  const { x } = low;
  context.beginPath();
  stretches(
    x.length,
    (i) => Number.isFinite(at(x, i) + at(low.y, i) + at(high.y, i)),
    (from, to) => {
      context.moveTo(at(x, from), at(low.y, from));
      for (let i = from; i < to; i++) context.lineTo(at(x, i), at(high.y, i));
      for (let i = to - 1; i >= from; i--) context.lineTo(at(x, i), at(low.y, i));
    },
  );
  context.fill();
}
