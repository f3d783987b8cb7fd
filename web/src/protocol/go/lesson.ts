// Code generated from core/lesson by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as character from "./character";
import type * as demo from "./demo";

export interface Choice {
  Value: unknown;
  Label: string;
  Set: Record<string, unknown>;
}

export interface Class {
  runs: Entry[];
  problems: Problem[];
}

export interface Comparison {
  groups: Group[];
  band: string;
  verdict: string;
  real?: boolean;
  csv: string;
}

export interface Control {
  Key: string;
  Label: string;
  Help: string;
  Shown: boolean;
  Default: unknown;
  Min: number;
  Max: number;
  Step: number;
  Choices: Choice[];
  Sets: string;
}

export interface Entry {
  setup: Setup;
  name: string;
  steps: number;
  hash: string;
  points: Point[];
  line: number;
}

export interface Episode {
  states: demo.Numbers[];
  references?: demo.Numbers[];
  actions: demo.Numbers;
  rewards: demo.Numbers;
  returns: demo.Numbers;
  return: number;
  outputs: demo.Numbers[];
  outputKind: string;
  ending: string;
}

export interface File {
  Version: number;
  ID: string;
  Number: string;
  Title: string;
  Summary: string;
  Question: string;
  Paragraphs: string[];
  Equation: {
    Text: string;
    Where: string;
  };
  Scene: string;
  Seed: number;
  Unit: string;
  Pace: number;
  Measures: Measure[];
  Controls: Control[];
  Contrast: Record<string, unknown>;
  Grid: Layout;
  Score: string;
  Points: number;
  Experiment: string;
  Parameters: Record<string, unknown>;
}

export interface Group {
  label: string;
  runs: number[];
  x: number[];
  mean: demo.Numbers;
  low: demo.Numbers;
  high: demo.Numbers;
  score: string;
}

export interface HandIn {
  name: string;
  steps: number;
  hash: string;
  points: Point[];
}

export interface HandState {
  state: demo.Numbers;
  reward: number;
  return: number;
  done: boolean;
  ending: string;
  agentReturn: number;
}

export interface Layout {
  Rows: string[];
  Editable: boolean;
  Tiles: demo.Tile[];
}

export interface Measure {
  Key: string;
  Label: string;
  Low: number | null;
  High: number | null;
  Apart: boolean;
  Log: boolean;
}

export interface Point {
  x: number;
  y: demo.Numbers;
}

export interface Problem {
  line: number;
  message: string;
}

export interface Progress {
  steps: number;
  done: boolean;
  points: Point[];
  hash: string;
  last?: demo.Move;
  figures: demo.Figure[];
  marks: demo.Mark[];
  notice?: string;
  failure?: string;
}

export interface Setup {
  lesson: string;
  seed: number;
  settings?: Record<string, unknown>;
  grid?: string[];
}

export interface Shared {
  setup: Setup;
  title?: string;
  question?: string;
  shown?: string[];
  hideText?: boolean;
  ownSeed?: boolean;
  ghosts?: Setup[];
  run?: HandIn;
}

export interface Started {
  run: number;
  setup: Setup;
  scene: string;
  total: number;
  stride: number;
  stepsPerSecond: number;
  actions: demo.Action[];
  character?: character.Character;
  progress: Progress;
}

export interface Unsealed {
  link: Shared;
  notice?: string;
}
