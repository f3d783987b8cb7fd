// Code generated from core/lesson/internal/demo by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Action {
  label: string;
  value: number;
}

export interface Figure {
  label: string;
  text: string;
}

export interface Mark {
  point: number;
  label: string;
}

export interface Move {
  state: Numbers;
  action: number;
  reward: number;
  next: Numbers;
}

export type Numbers = (number | null)[];

export interface Tile {
  symbol: string;
  label: string;
  kind: string;
  reward: number;
}
