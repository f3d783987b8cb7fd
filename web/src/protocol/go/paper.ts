// Code generated from core/chart/paper by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Item {
  id: string;
  title: string;
  stem: string;
  caption: string;
  panels?: Panel[];
}

export interface Panel {
  id: string;
  title: string;
  x: string;
  y: string;
}

export interface Paper {
  figures: Item[];
  tables: Item[];
  warnings: string[];
}
