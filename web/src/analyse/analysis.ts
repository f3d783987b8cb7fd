// What every part of the Analyse view is given, and the edits to a view that several of them make.
import type { Correction, RunList, Section, View } from "../protocol/view";
import type { SelectedRuns } from "./useSelectedRuns";
import type { Viewing } from "./useView";

export interface Analysis extends Viewing, SelectedRuns {
  /** Not so while other logs are being read. A worker holds one source at a time, so this one cannot then be asked about. */
  current: boolean;
}

/** Whether some logs have anything to put in a section. */
export function offers({ runs, labs, sweep }: RunList, section: Section): boolean {
  if (section === "lab") return labs.length > 0;
  return section === "import" || (section === "sweep" ? !!sweep : runs.length > 0);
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

/** The change that corrects some runs or a format, and keeps what was corrected about them before. */
export function correcting({ corrections = [] }: View, correction: Correction): View {
  const subject = ({ runs, format }: Correction): string => JSON.stringify([runs, format]);
  const earlier = corrections.find((other) => subject(other) === subject(correction));
  const { runs, format, ...facts } = { ...earlier, ...correction };
  const others = corrections.filter((other) => other !== earlier);
  const saysNothing = Object.values(facts).every((fact) => fact === undefined || fact === "");
  return { corrections: saysNothing ? others : [...others, { runs, format, ...facts }] };
}
