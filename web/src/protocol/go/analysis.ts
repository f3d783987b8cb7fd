// Code generated from core/analysis by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";
import type * as lab from "./lab";
import type * as report from "./report";
import type * as runset from "./runset";
import type * as view from "./view";

export interface Report {
  version: number;
  import: report.Import;
  runs: report.Run[];
  guesses: report.Guess[];
  groups: report.Group[];
  scoring: report.Scoring;
  aggregates: Record<string, report.Aggregates>;
  probability_of_improvement: Record<string, report.Estimate>;
  profile: report.Profile;
  sample_efficiency: Record<string, report.Efficiency>;
  sweep: report.Sweep;
  sessions: report.Session[];
  trials: report.Trial[];
  experiment: report.Experiment;
  experiments: report.Experiment[];
  warnings: report.Warning[];
  notes: string[];
}

export interface RunList {
  import: report.Import;
  warnings: report.Warning[];
  guesses: report.Guess[];
  sweep?: boolean;
  reduced?: string;
  view?: view.View;
  runs: RunRow[];
  groups: runset.GroupRow[];
  tasks: string[];
  styles: Record<string, view.Style>;
  smoothing: number;
  settings: string[];
  metrics: runset.Choice[];
  axes: runset.Choice[];
  keys: runset.Choice[];
  formats: runset.FormatRow[];
  joinable: string[][];
  labs: lab.Row[];
}

export interface RunRow {
  name: string;
  label: string;
  group: string;
  task?: string;
  seed?: number;
  format: string;
  status: string;
  parts?: string[];
  points: number;
  last_x: jsonnum.Float;
  values: string[];
}
