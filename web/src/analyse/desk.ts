// What every part of the Analyse view is given, and the edits to a view that several of them make.
import type { Correction, RunRow, View } from "../protocol/view";
import type { Roster } from "./useRoster";
import type { Viewing } from "./useView";

export interface Desk extends Viewing, Roster {
  /** Not so while other logs are being read. A worker holds one source at a time, so this one cannot then be asked about. */
  current: boolean;
}

/** A record's own entry. Its keys are users' names, and one of those may be "constructor". */
export const entry = <T>(record: Record<string, T> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** A copy of a record with one entry set or, if there is no value, removed. */
export const withEntry = <T>(record: Record<string, T> | undefined, key: string, value?: T): Record<string, T> =>
  Object.fromEntries([
    ...Object.entries(record ?? {}).filter(([name]) => name !== key),
    ...(value === undefined ? [] : [[key, value]]),
  ]);

/** In how many of their last parts names are compared, as in the core. */
const MAX_ENDS = 32;

/**
 * Finds the name by which a view knows a run. A view that was saved elsewhere may know it by a name that differs in its
 * leading folders.
 */
export function nameAmong(names: Iterable<string>): (run: RunRow) => string | undefined {
  const tails = (name: string): string[] => [
    name,
    ...name
      .split("/")
      .slice(-MAX_ENDS)
      .map((_, i, parts) => parts.slice(i).join("/")),
  ];
  const whole = new Set(names);
  const longer = new Map([...whole].flatMap((name) => tails(name).map((tail) => [tail, name])));
  return ({ name }) =>
    whole.size === 0 ? undefined : (tails(name).find((tail) => whole.has(tail)) ?? longer.get(name));
}

export function tickedIn({ only = [], hidden = [] }: View): (run: RunRow) => boolean {
  const [inOnly, inHidden] = [nameAmong(only), nameAmong(hidden)];
  return (run) => (only.length === 0 || inOnly(run) !== undefined) && inHidden(run) === undefined;
}

/** The change that leaves just some runs ticked. It lists whichever are fewer, the ticked or the others. */
export function ticking(runs: RunRow[], ticked: (run: RunRow) => boolean): View {
  const names = (wanted: boolean): string[] => runs.filter((run) => ticked(run) === wanted).map(({ name }) => name);
  const [on, off] = [names(true), names(false)];
  if (off.length <= on.length) return { only: undefined, hidden: off };
  return { only: on.length > 0 ? on : [""], hidden: undefined };
}

/** The change that corrects some runs or a format, and keeps what was corrected about them before. */
export function correcting({ corrections = [] }: View, correction: Correction): View {
  const subject = ({ runs, format }: Correction): string => JSON.stringify([runs, format]);
  const earlier = corrections.find((other) => subject(other) === subject(correction));
  const { runs, format, ...facts } = { ...earlier, ...correction };
  const others = corrections.filter((other) => other !== earlier);
  const saysNothing = Object.values(facts).every((fact) => fact === undefined || fact === "");
  return { corrections: saysNothing ? others : [...others, { runs, format, ...facts }] };
}
