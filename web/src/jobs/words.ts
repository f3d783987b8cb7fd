// How jobs and scores are put into words.
import type { Settings } from "../protocol/messages";
import { count, decimal, duration, type Float, plural, rate, when } from "../ui/format";
import { hasEnded, type Job, type JobSession, NOTABLE, type Notable, type Row } from "./messages";

/** How many of the best rows set the leaderboard's digits and its close scale. */
export const LEADERS = 20;

const NOTABLE_NAMES: Record<Notable, string> = { worst: "Worst", median: "Median", best: "Best" };

export const NOTABLE_TABS = NOTABLE.map((value) => ({ value, label: NOTABLE_NAMES[value] }));

export const submitted = ({ created }: Job): string => when(created);

export const unitOf = ({ kind }: Job): string => (kind === "training" ? "steps" : "episodes");

const states: Record<Job["state"], string> = {
  queued: "Queued",
  running: "Running",
  stopping: "Stopping",
  done: "Finished",
  stopped: "Stopped",
  failed: "Failed",
};

export function stateOf({ state, stalled, place, partial, sessions = 0, failed_sessions: failed }: Job): string {
  if (stalled) return "Stalled";
  if (state === "queued" && place) return `Queued, place ${count(place)}`;
  const failures = failed && sessions > 1 && `${count(failed)} of ${count(sessions)} failed`;
  return [states[state], partial && "partial", failures].filter(Boolean).join(", ");
}

/** A job that was stored before sessions had a state tells only of their failures. */
export function stateOfSession({ state, error }: JobSession, job: Job): string {
  if (state === "queued" && hasEnded(job)) return "Not started";
  return states[state ?? (error ? "failed" : job.state)];
}

/** How episodes were played. An old link, and a comparison, may leave their length to the environment. */
export const conditionsOf = ({
  seed = 0,
  stochastic,
  episode_length: length,
  action_repeat,
  env_args,
}: Settings): string[] => [
  `seed ${seed}`,
  `${stochastic ? "sampled" : "greedy"} actions`,
  length ? `episodes of up to ${plural(length, "step")}` : "episodes of the default length",
  `action repeat ${action_repeat || 1}`,
  ...Object.entries(env_args ?? {}).map(([key, value]) => `${key}=${value}`),
];

/** The rate and the time left or, at the end, the time taken. */
export function paceOf(job: Job): string {
  const { started, ended, seconds_left: left } = job;
  if (hasEnded(job))
    return started && ended ? `took ${duration((Date.parse(ended) - Date.parse(started)) / 1000)}` : "";
  if (!job.rate) return "";
  return `${rate(job.rate)} ${unitOf(job)}/s${left ? ` · ${duration(Math.ceil(left))} left` : ""}`;
}

/** Writes scores to the second digit of the leaders' narrowest interval, so that a column lines up. */
export function scoreWriter(rows: Row[]): (score: Float) => string {
  const widths = rows.slice(0, LEADERS).map(({ low, high }) => (Number(high) - Number(low)) / 2);
  const narrowest = Math.min(...widths.filter((width) => width > 0));
  const digits = Math.max(0, Math.min(1 - Math.floor(Math.log10(narrowest)), 6));
  const fixed = new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return (score) => {
    if (!Number.isFinite(Number(score))) return "–";
    return Number.isFinite(narrowest) ? fixed.format(Number(score)) : decimal(score);
  };
}

export function commonFolder(named: { name: string }[]): string {
  const parent = (path: string): string => path.replace(/[^/]*\/?$/, "");
  let folder = parent(named[0]?.name ?? "");
  for (const { name } of named) while (!name.startsWith(folder)) folder = parent(folder);
  return folder;
}

/** Returns a function that drops the folders which all these names share. */
export function shortener(named: { name: string }[]): (name: string) => string {
  const { length } = commonFolder(named);
  return (name) => name.slice(length);
}
