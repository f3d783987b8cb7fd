// A view of some logs, and the requests that take one. docs/views.md describes each field.
import type { Float } from "../ui/format";
import type { Figure, Limits, Span } from "./data";
import type { Import, Report, Warning } from "./report";

/** The metric that stands for each run's detected return. */
export const RETURN = "(return)";

export type Section = "curves" | "compare" | "lab" | "import";

/** Everything that a user chose. What is absent takes its default. */
export interface View {
  version?: number;
  section?: Section;

  x?: string;
  y?: string;
  role?: string;
  episode_mean?: number;
  decimal?: string;
  corrections?: Correction[];
  column_aliases?: Record<string, string>;
  task_aliases?: Record<string, string>;
  joined?: string[][];

  filter?: string;
  only?: string[];
  hidden?: string[];
  /** The reason for each, which may be empty. */
  excluded?: Record<string, string>;
  run_names?: Record<string, string>;
  sort?: string;

  group_by?: string[];
  task_by?: string[];
  dash_by?: string[];
  panel_by?: string[];
  names?: Record<string, string>;
  order?: string[];
  styles?: Record<string, Style>;

  metrics?: string[];
  pinned?: string[];
  metric_filter?: string;
  axis?: string;
  x_scale?: Limits;
  /** By metric, or by the id of one panel. */
  y_scales?: Record<string, Limits>;
  zoom?: [number, number];
  clip_outliers?: boolean;
  smoothing?: number;
  smooth_window?: number;
  center?: string;
  band?: string;
  members?: boolean;
  no_raw?: boolean;
  references?: Reference[];

  score?: string;
  window?: number;
  budget?: number;
  baselines?: string;
  normalize?: string;
  reps?: number;
  thresholds?: number[];
  versus?: string;

  lab?: { experiment?: string; trial?: number; session?: number; kind?: string; metric?: string };
  lab_baselines?: Record<string, number[]>;

  titles?: Record<string, { title?: string; x?: string; y?: string }>;
  grids?: Record<string, { columns?: number; order?: string[]; hidden?: string[] }>;
  export?: {
    width?: number;
    height?: number;
    font_size?: number;
    line_weight?: number;
    dpi?: number;
    serif?: boolean;
    heading?: boolean;
    dark?: boolean;
  };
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

export interface Style {
  color: string;
  dash?: number;
}

export interface Reference {
  label?: string;
  at: number;
  vertical?: boolean;
  metric?: string;
  task?: string;
}

export interface RunList {
  import: Import;
  warnings: Warning[];
  reduced?: string;
  runs: RunRow[];
  groups: GroupRow[];
  tasks: string[];
  /** Those just given out, for the view to keep. */
  styles: Record<string, Style>;
  /** The names of those that differ between runs. */
  settings: string[];
  metrics: Offer[];
  axes: Offer[];
  keys: Offer[];
  formats: { format: string; x: string; y: string; runs: number[]; columns: string[] }[];
  joinable: string[][];
  labs: Lab[];
}

export interface RunRow {
  name: string;
  label: string;
  group: string;
  task?: string;
  seed?: number;
  format: string;
  status: "read" | "cut short" | "ended early" | "diverged" | "no return";
  parts?: string[];
  points: number;
  last_x: Float;
  /** Beside `RunList.settings`. */
  values: string[];
}

export interface GroupRow extends Style {
  key: string;
  name: string;
  style_key: string;
  runs: number;
}

/** A metric, an axis or a key to group by. */
export interface Offer {
  id: string;
  label: string;
  runs: number;
  columns?: string[];
}

export interface Lab {
  id: string;
  name: string;
  generation: string;
  metrics: string[];
  sessions: { trial: number; session: number; kinds: string[]; runs: number[] }[];
}

export interface Drawing<Numbers = Float64Array> {
  plates: Plate<Numbers>[];
  tables: ResultTable[];
  method: { runs: number; total: number; excluded?: { run: string; reason?: string }[]; joined?: string[][] };
  warnings: string[];
  notes: string[];
}

/** A grid of panels with one legend. */
export interface Plate<Numbers = Float64Array> {
  id: string;
  title: string;
  about: string;
  columns?: number;
  figures: Figure<Numbers>[];
}

export interface ResultTable {
  id: string;
  title: string;
  about: string;
  columns: { name: string; help?: string; numeric?: boolean }[];
  rows: Cell[][];
}

export interface Cell {
  text: string;
  low_text?: string;
  high_text?: string;
  n?: number;
  best?: boolean;
}

export interface Stage {
  stage: string;
  done: number;
  total: number;
}

interface Asked {
  source: string;
  view: View;
}

declare module "./messages" {
  interface Requests {
    /** Checks the saved view that is the request's data. */
    view: Exchange<Empty, View>;
    runs: Exchange<Asked, RunList, Stage>;
    select: Exchange<Asked, { matched: number[]; used: number[] }, Stage>;
    draw: Exchange<Asked & { sections: Section[]; pixels: number; panels: string[] }, Drawing<Span>, Stage>;
    report: Exchange<Asked, Report, Stage>;
    follow: Exchange<
      { edition: number; decimal?: string },
      { source?: string; names: string[]; edition: number },
      Stage
    >;
  }
}
