// Code generated from core/chart by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";

export interface Axis {
  log?: boolean;
  min?: number;
  max?: number;
  categories?: string[];
}

export interface Cell {
  text: string;
  low_text?: string;
  high_text?: string;
  value?: jsonnum.Float;
  low?: jsonnum.Float;
  high?: jsonnum.Float;
  n?: number;
  best?: boolean;
}

export interface Column {
  name: string;
  help?: string;
  numeric?: boolean;
}

export interface Exclusion {
  run: string;
  reason?: string;
}

export interface Input {
  run: string;
  sha256: string;
}

export interface Layout {
  width?: number;
  height?: number;
  font_size?: number;
  line_weight?: number;
  dpi?: number;
  serif?: boolean;
  dark?: boolean;
  heading?: boolean;
  legend?: string;
  no_legend_n?: boolean;
}

export interface Mark {
  kind: MarkKind;
  x: number;
  y: number;
  note: string;
}

export type MarkKind = "above" | "below" | "diverged" | "drop" | "gap" | "restart";

export interface Method {
  runs: number;
  total: number;
  filter?: string;
  brushes?: string;
  excluded?: Exclusion[];
  filtered?: number;
  unticked?: string[];
  joined?: string[][];
  reduced?: string;
  reps?: number;
  seed: number;
  inputs?: Input[];
  digest?: string;
}

export interface ParallelAxis {
  id: string;
  log?: boolean;
  min?: number;
  max?: number;
  categories?: string[];
}

export interface Rule {
  label?: string;
  at: number;
  vertical?: boolean;
}

export type Shape = number;

export interface Table {
  id: string;
  title: string;
  about: string;
  columns: Column[];
  rows: Cell[][];
}
