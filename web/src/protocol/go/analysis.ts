// Code generated from core/analysis by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as chart from "./chart";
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

export interface Choice {
  id: string;
  label: string;
  runs: number;
  columns?: string[];
}

export interface Correction {
  runs?: string[];
  format?: string;
  x?: string;
  y?: string;
  task?: string;
  group?: string;
  seed?: number;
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

export interface FormatRow {
  format: string;
  x: string;
  y: string;
  runs: number[];
  columns: string[];
}

export interface Grid {
  columns?: number;
  order?: string[];
  hidden?: string[];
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

export interface GroupRow {
  key: string;
  name: string;
  style_key: string;
  color: string;
  dash?: number;
  runs: number;
}

export interface Import {
  summary: string;
  files: File[];
}

export interface LabChoice {
  experiment?: string;
  trial?: number;
  session?: number;
  kind?: string;
  metric?: string;
}

export interface LabRow {
  id: string;
  name: string;
  generation: string;
  metrics: string[];
  sessions: LabSessionRow[];
}

export interface LabSessionRow {
  trial: number;
  session: number;
  kinds: string[];
  runs: number[];
}

export interface Naming {
  only?: string[];
  only_groups?: string[];
  hidden?: string[];
  hidden_groups?: string[];
  excluded?: Record<string, string>;
  run_names?: Record<string, string>;
  names?: Record<string, string>;
  order?: string[];
  styles?: Record<string, Style>;
  versus?: string;
  anchors?: Record<string, string>;
}

export interface Pack {
  view: View;
  runs: number;
  longest: number;
  reduced?: string;
}

export type Profile = Record<string, unknown>;

export interface Reference {
  label?: string;
  at: number;
  vertical?: boolean;
  metric?: string;
  task?: string;
}

export interface Report {
  version: number;
  import: Import;
  runs: Run[];
  groups: Group[];
  sessions: Session[];
  trials: Trial[];
  experiment: Experiment;
  experiments: Experiment[];
  scoring: Scoring;
  aggregates: Record<string, Aggregates>;
  probability_of_improvement: Record<string, Estimate>;
  profile: Profile;
  sample_efficiency: Record<string, Efficiency>;
  warnings: Warning[];
  notes: string[];
}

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

export interface RunList {
  import: Import;
  warnings: Warning[];
  reduced?: string;
  view?: View;
  runs: RunRow[];
  groups: GroupRow[];
  tasks: string[];
  styles: Record<string, Style>;
  smoothing: number;
  settings: string[];
  metrics: Choice[];
  axes: Choice[];
  keys: Choice[];
  formats: FormatRow[];
  joinable: string[][];
  labs: LabRow[];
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

export interface Scale {
  log?: boolean;
  min?: number;
  max?: number;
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
}

export type Section = "compare" | "curves" | "import" | "lab";

export interface Selection {
  matched: number[];
  used: number[];
  renamed?: Naming;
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

export interface Style {
  color: string;
  dash?: number;
}

export interface TaskScore {
  task: string;
  runs: number;
  mean: Estimate;
  diverged?: number;
}

export interface Titles {
  title?: string;
  x?: string;
  y?: string;
}

export interface Trial {
  experiment: number;
  trial: number;
  kind: string;
  sessions: number[];
  metrics: Record<string, jsonnum.Float>;
}

export interface View {
  version?: number;
  section?: Section;
  x?: string;
  y?: string;
  role?: string;
  episode_mean?: number;
  group_by?: string[];
  task_by?: string[];
  score?: string;
  window?: number;
  budget?: number;
  baselines?: string;
  normalize?: string;
  reps?: number;
  thresholds?: number[];
  lab_baselines?: Record<string, number[]>;
  decimal?: string;
  corrections?: Correction[];
  column_aliases?: Record<string, string>;
  task_aliases?: Record<string, string>;
  joined?: string[][];
  filter?: string;
  only?: string[];
  only_groups?: string[];
  hidden?: string[];
  hidden_groups?: string[];
  excluded?: Record<string, string>;
  run_names?: Record<string, string>;
  names?: Record<string, string>;
  order?: string[];
  styles?: Record<string, Style>;
  versus?: string;
  anchors?: Record<string, string>;
  sort?: string;
  dash_by?: string[];
  panel_by?: string[];
  metrics?: string[];
  pinned?: string[];
  metric_filter?: string;
  axis?: string;
  x_scale?: Scale;
  y_scales?: Record<string, Scale>;
  zoom?: number[];
  clip_outliers?: boolean;
  smoothing?: number;
  smooth_window?: number;
  center?: string;
  band?: string;
  members?: boolean;
  no_raw?: boolean;
  references?: Reference[];
  lab?: LabChoice;
  titles?: Record<string, Titles>;
  grids?: Record<string, Grid>;
  export?: chart.Layout;
}

export interface Warning {
  file: string;
  line: number;
  message: string;
}
