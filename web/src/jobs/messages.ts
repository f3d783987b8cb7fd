// The bodies of the server's requests about jobs. docs/protocol.md describes each field.
import type { Span } from "../protocol/data";
import type { Settings } from "../protocol/messages";
import type { Float } from "../ui/format";

declare module "../protocol/messages" {
  interface Requests {
    upload: Exchange<{ name: string }, Candidate>;
    checkpoints: Exchange<{ job?: string }, { checkpoints: Offered[]; envs?: string[] }>;
    take: Exchange<{ id: string; env?: string; vecnormalize?: string }, Candidate>;
    estimate: Exchange<{ backend: string; evaluation: Contest }, { episodes: number; seconds: number }>;
    submit: Exchange<Submission & { id: string }, { job: Job }>;
    jobs: Exchange<{ follow: boolean; limit: number }, Listing, Listing>;
    watch: Exchange<{ id: string }, Watched, Watched>;
    stop: Exchange<{ id: string }, Empty>;
    delete: Exchange<{ id: string }, Empty>;
    result: Exchange<{ id: string; index: number }, Evaluated>;
    table: Exchange<{ id: string }, Empty>;
    policy: Exchange<{ id: string }, Empty>;
    files: Exchange<{ id: string }, { files: { path: string; size: number }[] }>;
    file: Exchange<{ id: string; path: string }, Empty>;
  }
}

/** A policy's file on the server. */
export interface Offered {
  id: string;
  name: string;
}

/** A policy that the server holds. */
export interface Candidate {
  policy: string;
  name: string;
  sha256: string;
  env: string;
  iteration: number;
  frames: number;
  greedy?: boolean;
  notices?: string[];
}

export interface Contest {
  policies: Candidate[];
  settings: Settings;
  race?: boolean;
}

export type Submission = { title: string; backend: string } & (
  | { evaluation: Contest }
  | { training: { files: Record<string, Span> } }
);

export interface Job {
  id: string;
  kind: "evaluation" | "training";
  title: string;
  state: "queued" | "running" | "stopping" | "done" | "stopped" | "failed";
  error?: string;
  /** Why it cannot go on for now. */
  stalled?: string;
  partial?: boolean;
  place?: number;
  created: string;
  started?: string;
  ended?: string;
  /** These three count episodes or, in a training, frames. */
  done: number;
  total: number;
  rate: number;
  seconds_left?: number;
  where?: string[];
  policies?: number;
  sessions?: number;
  failed_sessions?: number;
}

export const hasEnded = ({ state }: Job): boolean => state === "done" || state === "stopped" || state === "failed";

export interface Listing {
  jobs: Job[];
  count: number;
  workers: { name: string; cores: number; backends: string[] }[];
  /** In bytes. */
  used: number;
  limit: number;
}

export interface Watched {
  job: Job;
  board?: Board;
  sessions?: JobSession[];
}

export interface Board {
  settings: Settings;
  race: boolean;
  lower_is_better: boolean;
  round: number;
  rounds: number;
  /** Best first. */
  rows: Row[];
  verdict?: Verdict;
  notices?: string[];
}

export const NOTABLE = ["worst", "median", "best"] as const;
export type Notable = (typeof NOTABLE)[number];

export interface Row extends Candidate {
  index: number;
  state: "waiting" | "playing" | "dropped" | "tied" | "winner" | "done" | "failed";
  error?: string;
  episodes: number;
  partial?: boolean;
  score: Float;
  low: Float;
  high: Float;
  notable?: Record<Notable, { episode: number; score: Float; return: Float }>;
}

export interface Verdict {
  /** These two are indexes of rows. */
  winner: number;
  indistinguishable: number[];
  undecided: number;
  confidence: number;
  fresh: { seed: number; episodes: number; score: Float; standard_error: Float };
  race: boolean;
  episodes_played: number;
}

export interface JobSession {
  trial: number;
  session: number;
  body?: string;
  env: string;
  frames: number;
  best: string;
  last: string;
  best_score: Float;
  state?: Job["state"];
  /** In which the trials differ. */
  settings?: Record<string, string>;
  error?: string;
}
