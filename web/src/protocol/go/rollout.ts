// Code generated from core/rollout by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";

export interface Array {
  shape: number[];
}

export interface Bin {
  low: number;
  high: number;
  episodes: number;
  mean_return: jsonnum.Float;
  standard_error: jsonnum.Float;
}

export interface Histogram {
  edges: number[];
  counts: number[];
}

export interface Notable {
  worst: Scored;
  median: Scored;
  best: Scored;
}

export interface Response {
  factor: string;
  bins: Bin[];
}

export interface Result {
  backend: string;
  device: string;
  env: string;
  env_args?: Record<string, unknown>;
  episodes: number;
  blew_up?: number;
  steps: number;
  metrics: Record<string, jsonnum.Float>;
  histogram: Histogram;
  partial?: boolean;
  no_replay?: boolean;
  unpaired?: boolean;
  notices?: string[];
  notable?: Notable;
  robustness?: Response[];
  states?: Array;
  latents?: Array;
}

export interface Scored {
  episode: number;
  score: jsonnum.Float;
  return: jsonnum.Float;
}

export interface Settings {
  env?: string;
  env_args?: Record<string, unknown>;
  episodes?: number;
  episode_length?: number;
  action_repeat?: number;
  seed?: number;
  stochastic?: boolean;
  per_episode?: boolean;
  record?: boolean;
}
