// The requests that lessons.wasm answers. docs/lessons.md describes them.
import type { Character, Requests } from "../protocol/messages";
import { WorkerPeer } from "../protocol/worker";
import type { Tile } from "../scenes/Grid";

export type Value = number | string;

export interface Measure {
  label: string;
  low?: number;
  high?: number;
  /** Whether it has a chart of its own, and is not a further line on the first measure's. */
  apart?: boolean;
  log?: boolean;
}

/** A slider, unless it has choices. */
export interface Control {
  key: string;
  label: string;
  help: string;
  shown?: boolean;
  default: Value;
  min?: number;
  max?: number;
  step?: number;
  choices?: { value: Value; label: string }[];
}

export interface Lesson {
  id: string;
  number: string;
  title: string;
  summary: string;
  question: string;
  paragraphs: string[];
  equation: { text: string; where: string };
  scene: string;
  seed: number;
  unit: string;
  /** Steps a second at 1×. */
  pace: number;
  measures: [Measure, ...Measure[]];
  controls: Control[];
  /** The change that the text invites. */
  contrast?: Record<string, Value>;
  grid?: { rows: string[]; editable?: boolean; tiles: Tile[] };
}

export interface Setup {
  lesson: string;
  seed: number;
  settings?: Record<string, Value>;
  grid?: string[];
}

/** A value for each measure. Each point is also a snapshot of the policy. */
export interface Point {
  x: number;
  y: (number | null)[];
}

export interface Progress {
  steps: number;
  done: boolean;
  /** Only the new ones. */
  points: Point[];
  hash: string;
  last?: { state: number[]; action: number; reward: number; next: number[] };
  figures: { label: string; text: string }[];
  marks: { point: number; label: string }[];
  notice?: string;
  failure?: string;
}

export interface Action {
  label: string;
  value: number;
}

export interface Started {
  run: number;
  setup: Setup;
  scene: string;
  total: number;
  /** The steps in one single step. */
  stride: number;
  stepsPerSecond: number;
  actions: Action[];
  character?: Character;
  progress: Progress;
}

export interface Axis {
  label: string;
  low: number;
  high: number;
  /** Its place in the state. */
  index: number;
}

export interface Arms extends Record<"estimates" | "counts" | "means" | "probabilities", number[]> {
  kind: "arms";
}

export interface GridValues extends Record<"low" | "high", number> {
  kind: "grid";
  values: (number | null)[];
  /** For each cell, the probabilities of left, right, up and down. */
  policy: number[][];
  exact?: (number | null)[];
}

export interface StateMap extends Record<"x" | "y", Axis>, Record<"columns" | "rows" | "low" | "high", number> {
  kind: "map";
  /** Row by row, from the bottom. */
  actions: number[];
  confidence?: number[];
  values?: number[];
  /** What holds for the rest of the state. */
  slice?: string;
}

export interface Bars {
  kind: "bars";
  caption: string;
  labels: string[];
  values: number[];
}

export type Learned = Arms | GridValues | StateMap | Bars;

export interface Episode {
  states: number[][];
  actions: number[];
  rewards: number[];
  returns: number[];
  return: number;
  ending: string;
  outputs: number[][];
  outputKind: "probability" | "value" | "none";
  references?: number[][];
}

export interface Move {
  state: number[];
  reward: number;
  return: number;
  done: boolean;
  ending: string;
  agentReturn: number;
}

export interface Curve {
  setup: Setup;
  name?: string;
  points: Point[];
  reproduced?: boolean;
}

export interface Group extends Record<"mean" | "low" | "high", (number | null)[]> {
  label: string;
  runs: number[];
  x: number[];
  score: string;
}

export interface Comparison {
  groups: Group[];
  /** The place of the measure that the bands are of. */
  measure: number;
  band: string;
  verdict: string;
  real?: boolean;
  csv: string;
}

export interface HandedIn {
  name?: string;
  steps: number;
  hash: string;
  points: Point[];
}

export interface Link {
  setup: Setup;
  title?: string;
  question?: string;
  /** The keys of the controls on show, with "seed" and "grid". Without it, the lesson decides. */
  shown?: string[];
  hideText?: boolean;
  /** Whether each visit draws a seed, in place of the set-up's. */
  ownSeed?: boolean;
  /** The lecturer's grid, where the set-up has the one that a student drew. */
  givenGrid?: string[];
  ghosts?: Setup[];
  run?: HandedIn;
}

export interface Pasted {
  runs: (HandedIn & { setup: Setup; line: number; sameAs?: string })[];
  problems: { line: number; message: string }[];
}

type Moment = { run: number; snapshot?: number };

declare module "../protocol/messages" {
  interface Requests {
    lesson_start: Exchange<{ setup: Setup }, Started>;
    lesson_advance: Exchange<{ run: number; steps: number }, Progress>;
    lesson_close: Exchange<{ run: number }, unknown>;
    lesson_learned: Exchange<Moment, Learned>;
    lesson_episode: Exchange<Moment & { episode: number; shipped?: boolean }, Episode>;
    lesson_hand: Exchange<Moment & { episode: number; actions: number[] }, Move>;
    lesson_labels: Exchange<{ setups: Setup[] }, { labels: string[] }>;
    lesson_compare: Exchange<{ runs: Curve[] }, Comparison>;
    lesson_link: Exchange<{ link: Link }, { fragment: string }>;
    lesson_open: Exchange<{ text: string }, { link: Link; notice?: string }>;
    lesson_qr: Exchange<{ text: string }, { size: number; path: string }>;
    lesson_class: Exchange<{ text: string }, Pasted>;
  }
}

export const newWorker = (name: string): WorkerPeer => new WorkerPeer(name, "lessons");

/** Trains the run on show, and answers everything that is quick. */
export const core = newWorker("lesson");

export async function ask<Type extends keyof Requests>(
  type: Type,
  body: Requests[Type]["body"],
  worker = core,
): Promise<Requests[Type]["result"]> {
  return (await worker.request(type, body).result).body;
}
