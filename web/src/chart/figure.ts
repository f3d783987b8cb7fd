// Figures that the page makes from numbers of its own.
import type { Figure, Line } from "../protocol/data";

/** A null is a gap. */
type Values = ArrayLike<number | null>;
type Arrays = "x" | "y" | "low" | "high";

export const floats = (values: Values = []): Float64Array => Float64Array.from(values, (value) => value ?? Number.NaN);

/** `color` may be one of the style sheet's, as `var(--accent)`. */
export function curve(
  given: Omit<Partial<Line>, Arrays> & Pick<Line, "name" | "color"> & Partial<Record<Arrays, Values>>,
): Line {
  const { name, x, y, low, high } = given;
  const arrays = { x: floats(x), y: floats(y), low: floats(low), high: floats(high), raw: floats(), counts: floats() };
  return { legend: name, dash: 0, ...given, ...arrays };
}

export const figureOf = (given: Partial<Figure>): Figure => ({
  title: "",
  x_label: "",
  y_label: "",
  x_axis: {},
  y_axis: {},
  option: {},
  series: [],
  lines: [],
  ...given,
});
