// Code generated from core/policy by `go run ./internal/tsgen`. DO NOT EDIT.

export type Mode = "all" | "gap" | "gap_and_last" | "gap_overwrite" | "last" | "last_all_best" | "last_best" | "none";

export interface Plan {
  mode: Mode;
  gap: number;
}
