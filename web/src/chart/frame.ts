// Where a figure's axes lie within its element, and what they span.
import { type Axis, type Figure, type Limits, Shape } from "../protocol/data";
import { type Extent, fit, Scale } from "./scale";

/** The width of an average character, in ems. */
export const CHARACTER = 0.58;

/** The size of text at which lines have their plain widths. */
export const PLAIN_EM = 12;

export interface Size {
  width: number;
  height: number;
  /** The size of the text, by which everything else is scaled. */
  em: number;
}

export interface Frame extends Size {
  x: Scale;
  y: Scale;
  /** Whether there is room on the right to name each line at its end. */
  endLabels: boolean;
}

/** Paints figures into an element, in the theme's colours of the moment that it was made. */
export interface Painter {
  paint(figure: Figure, frame: Frame): void;
  dispose(): void;
}

export const yTicks = ({ y, em }: Pick<Frame, "y" | "em">): number[] => y.ticks(3.5 * em);

/** Long labels get more room. */
export const xTicks = ({ x, em }: Frame): number[] =>
  x.ticks(Math.max(6, ...x.ticks(6 * em).map((tick) => x.label(tick).length)) * em);

export const isScattered = ({ shape }: { shape?: number }): boolean => shape === Shape.dots || shape === Shape.bars;

export const isFilled = ({ shape }: { shape?: number }): boolean => shape === Shape.filled;

/** The extent of one coordinate of all that is drawn, as far as x lies within `within`. */
function extent(figure: Figure, coordinate: "x" | "y", axis: Axis, within?: Extent): Extent {
  if (axis.min !== undefined && axis.max !== undefined) return [axis.min, axis.max];
  const [from, to] = within ?? [-Infinity, Infinity];
  const floor = axis.log ? 0 : -Infinity;
  let [min, max] = [Infinity, -Infinity];
  const take = (value = Number.NaN): void => {
    if (!(value > floor && value < Infinity)) return;
    if (value < min) min = value;
    if (value > max) max = value;
  };
  for (const line of figure.lines) {
    const band = coordinate === (line.shape === Shape.bars ? "x" : "y") ? [line.low, line.high] : [];
    const arrays = coordinate === "x" ? [line.x, ...band] : [line.y, line.raw, ...band];
    for (const [i, x] of line.x.entries()) {
      // A point counts if a piece of line that ends at it can be seen.
      const [before, after] = [line.x[i - 1] ?? x, line.x[i + 1] ?? x];
      const seen = (x >= from || after > from || before > from) && (x <= to || before < to || after < to);
      if (seen) for (const values of arrays) take(values[i]);
    }
    for (const { points = [] } of line.members ?? []) {
      for (let i = 0; i < points.length; i += 2) {
        const x = points[i] as number;
        if (x >= from && x <= to) take(coordinate === "x" ? x : points[i + 1]);
      }
    }
  }
  for (const rule of figure.rules ?? []) if (!!rule.vertical === (coordinate === "x")) take(rule.at);
  return [min, max];
}

const categorical = ({ categories }: Axis): Extent | undefined =>
  categories && [-0.5, Math.max(categories.length, 1) - 0.5];

/** `named` leaves room for the lines' names at their ends, if they fit. */
export function frameOf(figure: Figure, size: Size, zoom: { x?: Limits; y?: Limits }, named = false): Frame {
  const { width, height, em } = size;
  const [xAxis, yAxis]: [Axis, Axis] = [
    { ...figure.x_axis, ...zoom.x },
    { ...(figure.lines.some(isFilled) && { min: 0 }), ...figure.y_axis, ...zoom.y },
  ];
  const scattered = figure.lines.some(isScattered);
  const xExtent = categorical(xAxis) ?? fit(extent(figure, "x", xAxis), xAxis, scattered ? 0.06 : 0);
  const yExtent = categorical(yAxis) ?? fit(extent(figure, "y", yAxis, xExtent), yAxis, 0.04);

  const [top, bottom] = [0.8 * em, height - (figure.x_label ? 3.4 : 2) * em];
  const [from, to] = yAxis.categories ? [top, bottom] : [bottom, top];
  const y = new Scale(yExtent, !!yAxis.log, from, to, yAxis.categories);
  const longest = (texts: string[]): number => CHARACTER * em * Math.max(0, ...texts.map(({ length }) => length));
  const labels = Math.max(2.4 * em, longest(yTicks({ y, em }).map((tick) => y.label(tick))));
  const left = figure.parallel ? em : Math.min(labels, 0.4 * width) + (figure.y_label ? 2.6 : 1) * em;

  const { lines } = figure;
  const endLabels =
    named && !scattered && lines.length > 1 && 1.2 * em * lines.length < bottom - top && width > 26 * em;
  const names = endLabels ? Math.min(longest(lines.map(({ name }) => name)) + 0.4 * em, 0.24 * width) : 0;
  const x = new Scale(xExtent, !!xAxis.log, left, width - 1.4 * em - names, xAxis.categories);
  return { ...size, x, y, endLabels };
}
