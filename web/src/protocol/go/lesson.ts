// Code generated from core/lesson by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as demo from "./demo";
import type * as scene from "./scene";

export interface AdvanceRequest {
  run: number;
  steps: number;
}

export interface Choice {
  value: Value;
  label: string;
  set?: Record<string, unknown>;
  task?: string;
}

export interface Claim {
  score: string;
  measure?: string;
}

export interface Class {
  runs: Entry[];
  problems: Problem[];
}

export interface Comparison {
  groups: Group[];
  measure: number;
  band: string;
  verdict: string;
  real?: boolean;
  csv: string;
}

export interface Control {
  key: string;
  label: string;
  help: string;
  shown?: boolean;
  default: Value;
  min?: number;
  max?: number;
  step?: number;
  choices?: Choice[];
  sets?: string;
  claim?: Claim;
}

export interface Entry {
  setup: Setup;
  name: string;
  steps: number;
  hash: string;
  points: Point[];
  line: number;
  sameAs?: string;
  reproduced?: boolean;
}

export interface EpisodeRequest {
  run: number;
  snapshot?: number;
  shipped: boolean;
  episode: number;
}

export interface Equation {
  text: string;
  where: string;
}

export interface File {
  version: number;
  id: string;
  number: string;
  title: string;
  summary: string;
  question: string;
  paragraphs: string[];
  equation: Equation;
  scene: string;
  seed: number;
  unit: string;
  pace: number;
  measures: Measure[];
  controls: Control[];
  contrast: Record<string, Value>;
  grid?: Layout;
  score: string;
  points: number;
  experiment: string;
  parameters: Record<string, unknown>;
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

export interface LabelRequest {
  setups: Setup[];
}

export interface Labelled {
  labels: string[];
}

export interface Layout {
  rows: string[];
  editable?: boolean;
  tiles: demo.Tile[];
}

export interface ManualRequest {
  run: number;
  snapshot?: number;
  episode: number;
  actions: number[];
}

export interface ManualState {
  state: demo.Numbers;
  reward: number;
  return: number;
  done: boolean;
  ending: string;
  agentReturn: number;
}

export interface Measure {
  key: string;
  label: string;
  low?: number;
  high?: number;
  apart?: boolean;
  log?: boolean;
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
  last?: demo.Transition;
  figures: demo.Figure[];
  marks: demo.Mark[];
  notice?: string;
  failure?: string;
}

export interface RunRequest {
  run: number;
}

export interface SealRequest {
  link: Shared;
}

export interface Sealed {
  fragment: string;
}

export interface Setup {
  lesson: string;
  seed: number;
  settings?: Record<string, Value>;
  grid?: string[];
}

export interface Shared {
  setup: Setup;
  title?: string;
  question?: string;
  shown?: string[];
  hideText?: boolean;
  ownSeed?: boolean;
  givenGrid?: string[];
  ghosts?: Setup[];
  run?: Submission;
}

export interface SnapshotRequest {
  run: number;
  snapshot?: number;
  shipped: boolean;
}

export interface StartRequest {
  setup: Setup;
}

export interface Started {
  run: number;
  setup: Setup;
  scene: string;
  total: number;
  stride: number;
  stepsPerSecond: number;
  actions: demo.Action[];
  bodies?: scene.Scene;
  progress: Progress;
}

export interface Submission {
  name: string;
  steps: number;
  hash: string;
  points: Point[];
}

export interface TextRequest {
  text: string;
}

export interface Trajectory {
  states: demo.Numbers[];
  references?: demo.Numbers[];
  actions: demo.Numbers;
  rewards: demo.Numbers;
  returns: demo.Numbers;
  return: number;
  outputs: demo.Numbers[];
  outputKind: demo.OutputKind;
  ending: string;
}

export interface Unsealed {
  link: Shared;
  notice?: string;
}

export type Value = number | string;
