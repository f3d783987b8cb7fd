// The bodies of core/protocol's messages. docs/server.md describes each field.
import type { Float } from "../ui/format";
import type { Figure, Span } from "./data";
import type { Report } from "./report";

type Empty = Record<string, never>;

interface Exchange<Body, Result, Progress = never> {
  body: Body;
  result: Result;
  progress: Progress;
}

export interface Requests {
  ping: Exchange<Empty, Empty>;
  devices: Exchange<Empty, { devices: Device[] }>;
  analyze: Exchange<
    { source: string },
    { report: Report; figures: Figure<Span>[] },
    { stage: string; done: number; total: number }
  >;
  train: Exchange<{ preset: string; seed: number; stepwise: boolean }, TrainState, TrainState>;
  inspect: Exchange<Empty, { env: string; score: Float; iteration: number }>;
  evaluate: Exchange<
    { backend?: string; settings: Settings },
    { result: Result; figure: Figure<Span> | null; returns: Span },
    { done: number; total: number }
  >;
  replay: Exchange<{ settings: Settings; episode: number }, { states: Span; width: number; return: Float }>;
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
  /** The mean return at the last checkpoint, and the best of those. NaN before the first. */
  score: Float;
  best_score: Float;
  policy: Span;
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
