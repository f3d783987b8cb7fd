// Code generated from core/format/jsonnum by `go run ./internal/tsgen`. DO NOT EDIT.

export type Float = number | "NaN" | "Infinity" | "-Infinity";
