// Code generated from core/analysis/report by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";

export interface Aggregates {
  median: Estimate;
  iqm: Estimate;
  mean: Estimate;
  optimality_gap: Estimate;
}

export interface Band {
  point: jsonnum.Float[];
  low: jsonnum.Float[];
  high: jsonnum.Float[];
}

export interface Baseline {
  env: string;
  source: string;
  random_baseline: jsonnum.Float;
  std_epi_reward?: jsonnum.Float;
  std_timestep?: jsonnum.Float;
}

export interface Body {
  env: string;
  rows: number;
  strength: jsonnum.Float;
  speed: jsonnum.Float;
  stability: jsonnum.Float;
}

export interface Efficiency {
  step: jsonnum.Float[];
  iqm: Band;
}

export interface Estimate {
  point: jsonnum.Float;
  low: jsonnum.Float | null;
  high: jsonnum.Float | null;
}

export interface Experiment {
  folder: string;
  spec_name: string;
  generation: string;
  session_metrics: string[];
  trial_metrics: string[];
  baselines: Baseline[];
  sorted_by: string;
  trial_order: number[];
  variables: Record<string, Record<string, unknown>>;
}

export interface File {
  file: string;
  status: string;
  format?: string;
  reason?: string;
  columns?: string[];
}

export interface Group {
  name: string;
  runs: number;
  tasks: TaskScore[];
}

export interface GroupEnd {
  group: string;
  task: string;
  runs: number;
  last_x: jsonnum.Float;
  budget: jsonnum.Float;
}

export interface Guess {
  what: string;
  chosen: string;
  others: string[];
  format: string;
  runs: string[];
  message: string;
  minor?: boolean;
}

export interface Import {
  summary: string;
  files: File[];
}

export interface Importance {
  setting: string;
  with?: string[];
  importance: number;
  low: number;
  high: number;
}

export type Profile = Record<string, unknown>;

export interface Run {
  name: string;
  format: string;
  algorithm?: string;
  task?: string;
  seed?: number;
  group: string;
  where?: string;
  aggregated?: boolean;
  series: Series[];
  score?: jsonnum.Float;
  diverged?: jsonnum.Float;
  columns: string[];
  settings?: Record<string, unknown>;
}

export interface Scoring {
  method: string;
  normalisation: string;
  confidence: number;
  reps: number;
  budgets: Record<string, jsonnum.Float>;
  short: ShortRun[];
  unfinished: GroupEnd[];
  past_budget: GroupEnd[];
  resampled?: string[];
}

export interface Series {
  file: string;
  role: string;
  x: string;
  y: string;
  unit: string;
  count: number;
  first_x: jsonnum.Float;
  last_x: jsonnum.Float;
  last_y: jsonnum.Float;
  min_y: jsonnum.Float;
  max_y: jsonnum.Float;
  mean_y: jsonnum.Float;
  used: boolean;
}

export interface Session {
  experiment: number;
  trial: number;
  session: number;
  kind: string;
  file: string;
  body?: string;
  rows: number;
  metrics: Record<string, jsonnum.Float>;
  bodies?: Record<string, Body>;
}

export interface ShortRun {
  run: string;
  last_x: jsonnum.Float;
  budget: jsonnum.Float;
}

export interface Sweep {
  measure: string;
  lower_is_better?: boolean;
  settings: string[];
  trials: SweepTrial[];
  importance: Importance[];
  note?: string;
}

export interface SweepTrial {
  name: string;
  settings: Record<string, unknown>;
  runs: string[];
  diverged?: number;
  score: Estimate;
}

export interface TaskScore {
  task: string;
  runs: number;
  mean: Estimate;
  diverged?: number;
}

export interface Trial {
  experiment: number;
  trial: number;
  kind: string;
  sessions: number[];
  metrics: Record<string, jsonnum.Float>;
}

export interface Warning {
  file: string;
  line: number;
  message: string;
}
