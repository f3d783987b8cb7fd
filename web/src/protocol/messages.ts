// The bodies of core/protocol's messages. docs/server.md describes each field.
import type { Float } from "../ui/format";
import type { Figure, Span } from "./data";
import type { Bytes } from "./frames";
import type { Report } from "./report";

export const MAX_SEED = 2 ** 32 - 1;

type Empty = Record<string, never>;

interface Exchange<Body, Result, Progress = never> {
  body: Body;
  result: Result;
  progress: Progress;
}

export interface Requests {
  ping: Exchange<Empty, Empty>;
  devices: Exchange<Empty, { devices: Device[] }>;
  analyze: Exchange<AnalyzeRequest, { report: Report; figures: Figure<Span>[] }, Stage>;
  curves: Exchange<AnalyzeRequest, { figures: Figure<Span>[] }, Stage>;
  train: Exchange<{ preset: string; seed: number }, TrainState, TrainState>;
  inspect: Exchange<Empty, { env: string; network: string; score: Float; frames: number }>;
  evaluate: Exchange<
    { backend?: string; settings: Settings },
    { result: Result; figure: Figure<Span>; returns: Span },
    { done: number; total: number }
  >;
  replay: Exchange<{ settings: Settings; episode: number }, { states: Span; width: number; return: Float }>;
}

/** How logs are read, analysed and drawn. Whatever is absent or empty is detected, or takes its default. */
export interface Choices {
  decimal?: string;
  options: Options;
  /** A file, which travels as the request's data. */
  baselines?: Bytes;
  curves: { smoothing?: number; band?: string };
}

export interface Options {
  x?: string;
  y?: string;
  role?: string;
  group_by?: string[];
  task_by?: string[];
  score?: string;
  normalize?: string;
  budget?: number;
  lab_baselines?: Record<string, number[]>;
}

type AnalyzeRequest = Omit<Choices, "baselines"> & { source: string };

interface Stage {
  stage: string;
  done: number;
  total: number;
}

export interface Device {
  backend: string;
  name: string;
  usable: boolean;
  reason?: string;
}

export interface TrainState {
  frames: number;
  total: number;
  /** The mean return of the last evaluation, and the best of those. NaN before the first. */
  score: Float;
  best_score: Float;
  policy: Span;
  /** The policy with the best score, once the training has finished. */
  best?: Span;
  /** Present when the curve has changed. */
  curve?: Figure<Span>;
  partial?: boolean;
}

/** A field that is absent or zero takes the environment's default. */
export interface Settings {
  episodes?: number;
  episode_length?: number;
  action_repeat?: number;
  seed?: number;
  stochastic?: boolean;
  per_episode?: boolean;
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
