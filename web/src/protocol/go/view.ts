// Code generated from core/analysis/view by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as chart from "./chart";

export interface Brush {
  min?: number;
  max?: number;
  values?: string[];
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

export interface GridLayout {
  columns?: number;
  order?: string[];
  hidden?: string[];
}

export interface LabChoice {
  experiment?: string;
  trial?: number;
  session?: number;
  kind?: string;
  metric?: string;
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

export interface Reference {
  label?: string;
  at: number;
  vertical?: boolean;
  metric?: string;
  task?: string;
}

export interface Scale {
  log?: boolean;
  min?: number;
  max?: number;
}

export type Section = "compare" | "curves" | "import" | "lab" | "sweep";

export interface Style {
  color: string;
  dash?: number;
}

export interface Titles {
  title?: string;
  x?: string;
  y?: string;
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
  rank_by?: string;
  lab_baselines?: Record<string, number[]>;
  decimal?: string;
  corrections?: Correction[];
  column_aliases?: Record<string, string>;
  task_aliases?: Record<string, string>;
  joined?: string[][];
  filter?: string;
  brushes?: Record<string, Brush>;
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
  grids?: Record<string, GridLayout>;
  export?: chart.Layout;
}
