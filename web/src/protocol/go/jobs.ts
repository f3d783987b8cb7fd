// Code generated from server/jobs by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";
import type * as race from "./race";

export interface File {
  path: string;
  size: number;
}

export interface Job {
  id: string;
  kind: Kind;
  title: string;
  state: State;
  error?: string;
  stalled?: string;
  partial?: boolean;
  place?: number;
  created: string;
  started?: string;
  ended?: string;
  done: number;
  total: number;
  steps: number;
  rate: number;
  seconds_left?: number;
  where?: string[];
  policies?: number;
  sessions?: number;
  failed_sessions?: number;
  numerics: number;
}

export type Kind = "evaluation" | "training";

export interface Listing {
  jobs: Job[];
  count: number;
  workers: Worker[];
  used: number;
  limit: number;
}

export interface Session {
  trial: number;
  session: number;
  body?: string;
  env: string;
  frames: number;
  blew_up?: number;
  best: string;
  last: string;
  best_score: jsonnum.Float;
  state?: State;
  settings?: Record<string, string>;
  error?: string;
}

export interface Share {
  id: string;
  title: string;
  size: number;
  created: string;
}

export type State = "done" | "failed" | "queued" | "running" | "stopped" | "stopping";

export interface View {
  job: Job;
  board?: race.Board;
  sessions?: Session[];
}

export interface Worker {
  id: string;
  name: string;
  cores: number;
  backends: string[];
  gpu?: boolean;
  envs?: string[];
}
