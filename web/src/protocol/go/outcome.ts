// Code generated from core/share/outcome by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";
import type * as race from "./race";
import type * as rollout from "./rollout";

export interface Board {
  settings: rollout.Settings;
  race: boolean;
  lower_is_better: boolean;
  round: number;
  rounds: number;
  rows: Row[];
  verdict?: race.Verdict;
}

export interface Contest {
  title: string;
  policies: number;
  tied?: number;
  board: Board;
}

export interface Evaluation {
  policy: string;
  settings: rollout.Settings;
  in_browser?: boolean;
  motions?: string[];
  result: rollout.Result;
}

export interface Replay {
  policy: string;
  settings: rollout.Settings;
  episode: number;
  return: jsonnum.Float;
}

export interface Row {
  index: number;
  name: string;
  sha256: string;
  env: string;
  env_args?: Record<string, unknown>;
  iteration: number;
  frames: number;
  greedy?: boolean;
  state: string;
  episodes: number;
  partial?: boolean;
  score: jsonnum.Float;
  low: jsonnum.Float;
  high: jsonnum.Float;
}
