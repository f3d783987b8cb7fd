// The parts of core/analysis's Report that the page shows.
import type { Float } from "../ui/format";

export interface Report {
  import: Import;
  runs: Run[];
  groups: Group[];
  sessions: Session[];
  trials: Trial[];
  experiments: Experiment[];
  scoring: Scoring;
  aggregates: Record<string, Aggregates>;
  probability_of_improvement: Record<string, Estimate>;
  warnings: Warning[];
  notes: string[];
}

export interface Import {
  summary: string;
  files: ImportedFile[];
}

export interface Warning {
  file: string;
  /** 0 where no line is to blame. */
  line: number;
  message: string;
}

export interface ImportedFile {
  file: string;
  status: "read" | "cut short" | "skipped" | "ignored";
  format?: string;
  reason?: string;
  columns?: string[];
}

export interface Run {
  name: string;
  format: string;
  task?: string;
  seed?: number;
  group: string;
  score?: Float;
  columns: string[] | null;
  settings?: Record<string, unknown>;
  series: { y: string; count: number; last_x: Float; last_y: Float; max_y: Float; used: boolean }[];
}

export interface Estimate {
  point: Float;
  low: Float | null;
  high: Float | null;
}

export interface Group {
  name: string;
  runs: number;
  tasks: { task: string; runs: number; mean: Estimate }[];
}

export type Aggregates = Record<"median" | "iqm" | "mean" | "optimality_gap", Estimate>;

export interface Scoring {
  method: string;
  normalisation: string;
  confidence: number;
  reps: number;
  budgets: Record<string, Float>;
  short: { run: string; last_x: Float; budget: Float }[];
}

export interface Trial {
  experiment: number;
  trial: number;
  kind: string;
  sessions: number[];
  metrics: Record<string, Float>;
}

export interface Session extends Omit<Trial, "sessions"> {
  session: number;
  /** In a space session, which has an entry for each body. */
  body?: string;
  rows: number;
}

export interface Experiment {
  folder: string;
  spec_name: string;
  generation: string;
  session_metrics: string[];
  trial_metrics: string[];
  baselines: { env: string; source: string; random_baseline: Float }[] | null;
  sorted_by: string;
  trial_order: number[] | null;
  variables: Record<string, Record<number, unknown>> | null;
}
