// Maps values to pixels, and chooses an axis's range and ticks.
import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import type { Limits } from "../protocol/data";

export type Extent = [min: number, max: number];

/** Asked for fewer, d3 may give a single tick. */
const FEWEST_TICKS = 3;

const plain = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 14 });
const compact = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 14, notation: "compact" });

export class Scale {
  /** The ends, as logarithms on a log scale. */
  readonly low: number;
  readonly high: number;
  private readonly scale: ScaleContinuousNumeric<number, number>;

  constructor(
    readonly extent: Extent,
    readonly log: boolean,
    /** The pixels at which the ends lie. */
    readonly from: number,
    readonly to: number,
    /** The names of the positions 0, 1, 2 and so on. */
    readonly categories?: string[],
  ) {
    this.low = this.flat(extent[0]);
    this.high = this.flat(extent[1]);
    this.scale = (log ? scaleLog : scaleLinear)(extent, [from, to]).unknown(Number.NaN);
  }

  /** The value on a scale that is linear, or NaN if a log scale has no place for it. */
  flat(value: number): number {
    if (!this.log) return value;
    return value > 0 ? Math.log10(value) : Number.NaN;
  }

  pixel(value: number): number {
    return this.scale(value);
  }

  /** The pixels of every `stride`-th of some values. They are too many to pass through d3 one by one. */
  pixels(values: Float64Array, first = 0, stride = 1): Float64Array {
    const pixels = new Float64Array(values.length / stride);
    const { from, low } = this;
    const slope = (this.to - from) / (this.high - low);
    for (let i = 0; i < pixels.length; i++)
      pixels[i] = from + (this.flat(values[first + i * stride] as number) - low) * slope;
    return pixels;
  }

  value(pixel: number): number {
    return this.scale.invert(pixel);
  }

  holds(value: number): boolean {
    return value >= this.extent[0] && value <= this.extent[1];
  }

  clamp(pixel: number): number {
    return Math.min(Math.max(pixel, Math.min(this.from, this.to)), Math.max(this.from, this.to));
  }

  /** The values between two pixels, rounded to what the eye can tell apart, or nothing if they are too close. */
  between(a: number, b: number): Extent | undefined {
    const [min, max] = [this.value(a), this.value(b)].sort((p, q) => p - q) as Extent;
    const digits = 4 + Math.ceil(Math.log10(Math.max(Math.abs(min), Math.abs(max)) / (max - min)));
    if (!(digits <= 15)) return undefined;
    return [Number(min.toPrecision(digits)), Number(max.toPrecision(digits))];
  }

  /** The values shown once the scale is magnified about a pixel, and then moved by some. */
  zoomed(factor: number, about: number, moved = 0): Extent | undefined {
    const source = (pixel: number): number => about + (pixel - moved - about) / factor;
    return this.between(source(this.from), source(this.to));
  }

  /** Round values, about `apart` pixels from each other. */
  ticks(apart: number): number[] {
    if (this.categories) return this.categories.map((_, i) => i).filter((tick) => this.holds(tick));
    const wanted = Math.max(FEWEST_TICKS, Math.abs(this.to - this.from) / apart);
    const decades = this.high - this.low;
    if (!this.log || decades < 1) return scaleLinear().domain(this.extent).ticks(wanted);
    // Over few decades d3 offers every leading digit, which is more than there is room for.
    const digits = 3 * decades <= wanted + 1 ? "125" : "1";
    const offered = this.scale.ticks(Math.min(wanted, 9 * decades));
    return offered.filter((tick) => digits.includes(tick.toExponential().charAt(0)));
  }

  /** A tick's text, which keeps every digit: a deep zoom needs them. */
  label(tick: number): string {
    if (this.categories) return this.categories[Math.round(tick)] ?? "";
    if (tick === 0) return "0";
    const size = this.log ? tick : Math.max(...this.extent.map(Math.abs));
    if (size < 1e-3 || size >= 1e15) return tick.toExponential();
    return (size >= 1e4 ? compact : plain).format(tick).replace("K", "k");
  }
}

/** About so many round values, of which the first and the last enclose the extent. */
export const ticksAround = (extent: Extent, wanted: number): number[] =>
  scaleLinear().domain(extent).nice(wanted).ticks(wanted);

/** The range of an axis: the data's, widened by a share of itself, wherever the limits leave an end open. */
export function fit(data: Extent, limits: Limits, margin: number): Extent {
  const flat = (value: number): number => (limits.log ? Math.log10(value) : value);
  const usable = (end?: number): number | undefined =>
    end !== undefined && Number.isFinite(flat(end)) ? end : undefined;
  const [min, max] = [usable(limits.min), usable(limits.max)];
  const known = data[0] <= data[1];
  let low = flat(min ?? (known ? data[0] : 1));
  let high = flat(max ?? (known ? data[1] : 1));
  if (!(low < high)) {
    const room = limits.log ? 0.5 : Math.abs(min === undefined ? high : low) / 10 || 1;
    if (min !== undefined) high = low + room;
    else if (max !== undefined) low = high - room;
    else [low, high] = [low - room, high + room];
  }
  const value = (at: number): number => (limits.log ? 10 ** Math.min(Math.max(at, -307), 308) : at);
  const room = margin * (high - low);
  const first = min ?? value(low - room);
  return [first, max !== undefined && max > first ? max : value(high + room)];
}
