// The requests that the core answers, with the types of their bodies. docs/reference/protocol.md describes each field.
import type * as go from "./go/protocol";

export type {
  Device,
  NamedSpec,
  PlanResult as Plan,
  Shove,
  Simulated,
  TrainState,
} from "./go/protocol";
export type { Settings } from "./go/rollout";
export type { Checkpoint } from "./go/train";

export type Described = go.InspectResult;
export type Evaluated = go.EvaluateResult;
export type Result = Evaluated["result"];

export const MAX_SEED = 2 ** 32 - 1;

export type Empty = Record<string, never>;

/** A field that a request leaves out is zero, which takes its default. */
export interface Exchange<Body, Result, Progress = never> {
  body: Partial<Body>;
  result: Result;
  progress: Progress;
}

export interface Requests {
  ping: Exchange<Empty, Empty>;
  devices: Exchange<Empty, go.DevicesResult>;
  presets: Exchange<Empty, go.SpecsResult>;
  specs: Exchange<Empty, go.SpecsResult>;
  plan: Exchange<RunOptions, go.PlanResult>;
  train: Exchange<go.TrainRequest, go.TrainState, go.TrainState>;
  learning_curve: Exchange<go.LearningCurveRequest, go.LearningCurveResult>;
  archive: Exchange<go.ArchiveRequest, go.ArchiveResult>;
  evaluate: Exchange<go.EvaluateRequest, go.EvaluateResult, Omit<go.AnalyzeProgress, "stage">>;
  replay: Exchange<go.ReplayRequest, go.ReplayResult>;
  shipped: Exchange<Empty, go.ShippedResult>;
  motions: Exchange<go.MotionsRequest, go.MotionsResult>;
  motion_file: Exchange<go.MotionFileRequest, Empty>;
  simulate: Exchange<go.SimulateRequest, Empty, go.Simulated>;
}

export interface RunOptions extends Omit<Partial<go.PlanRequest>, "snapshots"> {
  snapshots?: { mode: string; gap: number };
}
