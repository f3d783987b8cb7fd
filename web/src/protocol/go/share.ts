// Code generated from core/share by `go run ./internal/tsgen`. DO NOT EDIT.

export type Kind = "analysis" | "evaluation" | "lesson" | "replay" | "verdict" | "view";
