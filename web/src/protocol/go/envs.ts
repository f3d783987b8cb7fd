// Code generated from core/envs by `go run ./internal/tsgen`. DO NOT EDIT.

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
}
