// Code generated from core/sim/motion by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Pair {
  body: string;
  joint: string;
}
