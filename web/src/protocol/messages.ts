// The bodies of core/protocol's messages. docs/protocol.md describes each field.
import type { Float } from "../ui/format";
import type { Figure, Span } from "./data";

export const MAX_SEED = 2 ** 32 - 1;

export type Empty = Record<string, never>;

export interface Exchange<Body, Result, Progress = never> {
  body: Body;
  result: Result;
  progress: Progress;
}

export interface Requests {
  ping: Exchange<Empty, Empty>;
  devices: Exchange<Empty, { devices: Device[] }>;
  presets: Exchange<Empty, { specs: NamedSpec[] }>;
  specs: Exchange<Empty, { specs: NamedSpec[] }>;
  plan: Exchange<RunOptions & WithTask, Plan>;
  train: Exchange<{ source: string; trial: number; session: number }, TrainState, TrainState>;
  learning_curve: Exchange<{ env: string; checkpoints?: Checkpoint[]; eval_at?: number }, { figure: Figure<Span> }>;
  archive: Exchange<{ source: string; folder: string; graphs?: boolean }, { zip: number }>;
  evaluate: Exchange<{ backend?: string; settings: Settings } & WithTask, Evaluated, { done: number; total: number }>;
  replay: Exchange<
    { settings: Settings; episode: number },
    { env: string; states: Span; actions: Span; steps: number; frames: number; return: Float }
  >;
  shipped: Exchange<Empty, { policies: (Described & { name: string; file: Span })[] }>;
  motions: Exchange<
    { source: string; motions: string[]; character?: string; joint_map?: string; mask?: string },
    {
      character: Character;
      clips: { name: string; frames: number; cycle: number; poses: Span }[];
      rest: Span;
      task: Span;
      notices: string[];
    }
  >;
  simulate: Exchange<{ clip: number; seconds?: number; settings?: Settings } & WithTask, Empty, Simulated>;
}

interface WithTask {
  task_at?: number;
}

export interface Described {
  env: string;
  network: string;
  score: Float;
  frames: number;
  motions?: string[];
}

type Vector = [number, number, number];

/** What is drawn of a character's file. A field that is absent is zero. */
export interface Character {
  name: string;
  world: { control_dt: number };
  bodies: { shapes: Shape[] | null }[];
  joints: { parent_offset: Vector }[];
}

export interface Shape extends Partial<Record<"centre" | "a" | "b" | "half_size", Vector>> {
  kind: "sphere" | "capsule" | "box";
  radius?: number;
}

export interface Shove {
  frame: number;
  body: number;
  impulse: Vector;
}

export interface Simulated extends Record<"poses" | "references" | "metrics" | "latents", Span> {
  /** In the first report. */
  setting?: { character: Character; steps: number; policy: Described };
  first: number;
  means: Record<"pose_error" | "root_drift" | "fall", Float>;
}

export interface Device {
  backend: string;
  name: string;
  usable: boolean;
  reason?: string;
}

export interface NamedSpec {
  name: string;
  text: string;
}

export interface RunOptions {
  seed: number;
  search?: boolean;
  snapshots?: { mode: string; gap: number };
  /** Assignments, as `--set` takes them. */
  set?: string[];
}

export interface Plan {
  name: string;
  notices: string[];
  sessions: { trial: number; session: number; total: number }[];
  files: Record<string, Span>;
}

export interface Checkpoint {
  body: number;
  eval: boolean;
  frame: number;
  return: Float;
  pose_error?: Float;
}

/** Checkpoints and files are those that are new since the last message. */
export interface TrainState {
  frames: number;
  total: number;
  checkpoints?: Checkpoint[];
  bodies: { name: string; env: string; best: string; last: string; best_score: Float; policy?: Span }[];
  files: Record<string, Span>;
  failure?: string;
}

/** A field that is absent or zero takes the environment's default. */
export interface Settings {
  episodes?: number;
  episode_length?: number;
  action_repeat?: number;
  seed?: number;
  stochastic?: boolean;
  per_episode?: boolean;
  record?: boolean;
}

export interface Evaluated extends Record<"returns" | "states" | "latents", Span> {
  result: Result;
  figure: Figure<Span>;
  episode_metrics?: Record<string, Span>;
}

export interface Result {
  backend: string;
  device: string;
  episodes: number;
  steps: number;
  metrics: Record<string, Float>;
  histogram: { edges: number[]; counts: number[] };
  partial?: boolean;
  notices?: string[];
}
