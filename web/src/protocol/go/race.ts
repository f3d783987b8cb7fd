// Code generated from core/rollout/race by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";
import type * as rollout from "./rollout";

export interface Board {
  settings: rollout.Settings;
  race: boolean;
  lower_is_better: boolean;
  round: number;
  rounds: number;
  rows: Row[];
  verdict?: Verdict;
  notices?: string[];
}

export interface Candidate {
  policy: string;
  name: string;
  sha256?: string;
  env: string;
  env_args?: Record<string, unknown>;
  model_hash?: string;
  iteration: number;
  frames: number;
  greedy?: boolean;
  notices?: string[];
}

export interface Fresh {
  seed: number;
  episodes: number;
  score: jsonnum.Float;
  standard_error: jsonnum.Float;
}

export interface Row {
  policy: string;
  name: string;
  sha256?: string;
  env: string;
  env_args?: Record<string, unknown>;
  model_hash?: string;
  iteration: number;
  frames: number;
  greedy?: boolean;
  notices?: string[];
  index: number;
  state: string;
  error?: string;
  episodes: number;
  partial?: boolean;
  no_replay?: boolean;
  score: jsonnum.Float;
  low: jsonnum.Float;
  high: jsonnum.Float;
  notable?: rollout.Notable;
}

export interface Spec {
  policies: Candidate[];
  settings: rollout.Settings;
  race?: boolean;
}

export interface Totals {
  episodes: number;
  steps: number;
  seconds: number;
}

export interface Verdict {
  winner: number;
  indistinguishable: number[];
  undecided: number;
  confidence: number;
  fresh: Fresh;
  race: boolean;
  episodes_played: number;
  unpaired?: boolean;
}
