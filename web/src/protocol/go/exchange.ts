// Code generated from core/policy/exchange by `go run ./internal/tsgen`. DO NOT EDIT.

export type StatisticsChoice = "beside" | "none";
