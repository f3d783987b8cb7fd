// Code generated from core/lesson/internal/demo by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Action {
  label: string;
  value: number;
}

export interface Axis {
  label: string;
  low: number;
  high: number;
  index: number;
}

export interface Figure {
  label: string;
  text: string;
}

export interface Learned {
  kind: string;
  caption?: string;
  values?: Numbers;
  low: number;
  high: number;
  estimates?: Numbers;
  counts?: Numbers;
  means?: Numbers;
  probabilities?: Numbers;
  policy?: Numbers[];
  exact?: Numbers;
  x?: Axis;
  y?: Axis;
  slice?: string;
  columns?: number;
  rows?: number;
  actions?: Numbers;
  confidence?: Numbers;
  labels?: string[];
}

export interface Mark {
  point: number;
  label: string;
}

export type Numbers = (number | null)[];

export type OutputKind = "none" | "probability" | "value";

export interface Tile {
  symbol: string;
  label: string;
  kind: TileKind;
  reward?: number;
}

export type TileKind = "exit" | "floor" | "start" | "wall";

export interface Transition {
  state: Numbers;
  action: number;
  reward: number;
  next: Numbers;
}
