// Code generated from core/envs by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Description {
  observations: number;
  discrete?: number;
  low?: number[];
  high?: number[];
  max_steps: number;
  step_seconds: number;
  batch: number;
  unpaired?: boolean;
  first_action?: number;
}

export interface Query {
  id: string;
  args?: Record<string, unknown>;
}

export interface Summary {
  id: string;
  observations: number;
  actions: number;
  discrete: boolean;
  action_low?: number[];
  action_high?: number[];
  max_steps: number;
  metrics: string[];
  score: string;
  lower_is_better: boolean;
  keywords: Record<string, unknown>;
  external?: boolean;
  unpaired?: boolean;
}
