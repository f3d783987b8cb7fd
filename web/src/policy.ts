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

export const aboutPolicy = ({ env, env_args = {}, network, score, frames }: Described): string =>
  `${env}${Object.entries(env_args)
    .map(([key, value]) => `, ${key}=${JSON.stringify(value)}`)
    .join("")}, ${network}${score === "NaN" ? "" : `, ${scored(env, score)} after ${count(frames)} steps`}`;
