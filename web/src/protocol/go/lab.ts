// Code generated from core/analysis/lab by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Row {
  id: string;
  name: string;
  generation: string;
  metrics: string[];
  sessions: SessionRow[];
}

export interface SessionRow {
  trial: number;
  session: number;
  kinds: string[];
  runs: number[];
}
