/** Where values fall along an axis, from 0 to 1, and where its ticks go. */
export interface Scale {
  at(value: number): number;
  ticks: number[];
}

/** The smallest of 1, 2 and 5 times a power of ten that is at least so large. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

/**
 * An axis with about `count` intervals. Limits that are given are kept, and the others are round numbers that leave
 * room for the values. A logarithmic axis has its ticks at powers of ten.
 */
export function scaleOf(values: number[], count: number, axis: { low?: number; high?: number; log?: boolean }): Scale {
  const forth = axis.log ? (value: number) => Math.log10(Math.max(0, value)) : (value: number) => value;
  const known = [...values, axis.low ?? Number.NaN, axis.high ?? Number.NaN].map(forth).filter(Number.isFinite);
  if (known.length === 0) known.push(0);
  let low = axis.low === undefined ? known.reduce((a, b) => Math.min(a, b)) : forth(axis.low);
  let high = axis.high === undefined ? known.reduce((a, b) => Math.max(a, b)) : forth(axis.high);
  if (high - low <= 1e-9 * Math.abs(high)) {
    if (axis.high === undefined) high = low + (Math.abs(low) / 2 || 1);
    else low = high - (Math.abs(high) / 2 || 1);
  }
  const step = Math.max(axis.log ? 1 : 0, roundStep((high - low) / Math.max(2, count)));
  if (axis.low === undefined) low = step * Math.floor(low / step);
  if (axis.high === undefined) high = step * Math.ceil(high / step);
  const first = Math.ceil(low / step - 1e-9);
  const ticks = Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
  return { at: (value) => (forth(value) - low) / (high - low), ticks: axis.log ? ticks.map((t) => 10 ** t) : ticks };
}
