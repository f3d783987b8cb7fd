import type { Described } from "./protocol/messages";
import { count, decimal, type Float, metres } from "./ui/format";

/** The environment in which a character follows reference motions. Its score is a pose error, and lower is better. */
export const MIMIC_ENV = "Mimic-v0";

/** A safetensors file, which only the Go core reads. */
export interface Policy {
  name: string;
  about: string;
  file: Blob;
  mimics: boolean;
  /** Its environment, with the arguments that differ from the defaults, where this page has read them. */
  env?: string;
  envArgs?: Record<string, unknown>;
  /** Of the file that it was read from, which may be another program's. */
  sha256?: string;
  /** Whether that file gave no distribution, so that its actions must not be sampled. */
  greedy?: boolean;
  /** What its user should know of how it was read. */
  notices?: string[];
}

export const scored = (env: string, score: Float): string =>
  env === MIMIC_ENV ? `had a pose error of ${metres(score)}` : `scored ${decimal(score)}`;

/** More arguments than this are counted, and only a model is named. */
const MOST_ARGS_NAMED = 3;

function aboutArgs(args: Record<string, unknown>): string[] {
  const all = Object.entries(args);
  const named = all.length > MOST_ARGS_NAMED ? all.filter(([key]) => key === "xml_file") : all;
  const words = named.map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return named.length < all.length ? [...words, `${all.length} keyword arguments set`] : words;
}

export function aboutPolicy({ env, env_args = {}, network, score, frames }: Described): string {
  const record = score === "NaN" ? [] : [`${scored(env, score)} after ${count(frames)} steps`];
  return [env, ...aboutArgs(env_args), network, ...record].join(", ");
}
