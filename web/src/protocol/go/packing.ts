// Code generated from core/analysis/packing by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as view from "./view";

export interface Pack {
  view: view.View;
  runs: number;
  longest: number;
  reduced?: string;
}
