// Code generated from core/analysis/runset by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as view from "./view";

export interface Choice {
  id: string;
  label: string;
  runs: number;
  columns?: string[];
}

export interface FormatRow {
  format: string;
  x: string;
  y: string;
  runs: number[];
  columns: string[];
}

export interface GroupRow {
  key: string;
  name: string;
  style_key: string;
  color: string;
  dash?: number;
  runs: number;
}

export interface Indices {
  matched: number[];
  used: number[];
  brushed?: string;
  renamed?: view.Naming;
}
