import type { Float } from "../protocol/go/jsonnum";

/** A number as the protocol carries it: JSON has no spelling for the non-finite ones. */
export type { Float };

const style = (options: Intl.NumberFormatOptions): Intl.NumberFormat => new Intl.NumberFormat("en-US", options);
const whole = style({ maximumFractionDigits: 0 });
const significant = style({ maximumSignificantDigits: 5 });
const rough = style({ notation: "compact", maximumSignificantDigits: 3 });

export const count = (n: number): string => whole.format(n);

export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** Five significant digits, or all those before the point. */
export function decimal(value: Float | null | undefined): string {
  if (value === null || value === undefined) return "–";
  const n = Number(value);
  if (!Number.isFinite(n)) return String(n);
  if (n === 0) return "0";
  if (Math.abs(n) < 1e-3 || Math.abs(n) >= 1e12) return n.toExponential(4).replace(/\.?0+e/, "e");
  return (Math.abs(n) >= 1e5 ? whole : significant).format(n);
}

/** A length, to the millimetre or, if it is short, to a tenth of one. */
export const metres = (value?: Float): string =>
  Number.isFinite(Number(value)) ? `${Number(value).toFixed(Number(value) < 0.01 ? 4 : 3)} m` : "–";

export const percent = (share?: Float): string =>
  Number.isFinite(Number(share)) ? `${rough.format(100 * Number(share))}%` : "–";

/** A moment of a motion. */
export const seconds = (value: number): string => `${value.toFixed(1)} s`;

export const rate = (perSecond: number): string => rough.format(perSecond).replace("K", "k");

/** A number of bytes, in kB or more. */
export function size(bytes: number): string {
  const power = Math.min(4, Math.max(1, Math.floor(Math.log10(Number(bytes.toPrecision(3))) / 3)));
  return `${rough.format(bytes / 1000 ** power)} ${" kMGT"[power]}B`;
}

export function duration(seconds: number): string {
  if (seconds < 10) return `${Number(seconds.toPrecision(2))} s`;
  const s = Math.round(seconds);
  if (s < 60) return `${s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min ${s % 60} s`;
  return `${count(Math.floor(s / 3600))} h ${Math.floor(s / 60) % 60} min`;
}

/** Go's errors start in lower case and have no full stop. */
export function sentence(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1)).replace(/\.?$/, ".");
}

const dated = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const when = (time: number | string): string => dated.format(new Date(time));

/** Orders names with 2 before 10. */
export const natural = new Intl.Collator("en", { numeric: true }).compare;
