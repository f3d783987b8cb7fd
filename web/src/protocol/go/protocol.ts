// Code generated from core/protocol by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as chart from "./chart";
import type * as envs from "./envs";
import type * as exchange from "./exchange";
import type * as jsonnum from "./jsonnum";
import type * as motion from "./motion";
import type * as outcome from "./outcome";
import type * as policy from "./policy";
import type * as race from "./race";
import type * as rollout from "./rollout";
import type * as scene from "./scene";
import type * as share from "./share";
import type * as train from "./train";
import type * as view from "./view";

export interface AnalyzeProgress {
  stage: string;
  done: number;
  total: number;
}

export interface ArchiveRequest {
  source: string;
  folder: string;
  graphs: boolean;
}

export interface ArchiveResult {
  zip: number;
}

export interface BodyState {
  name: string;
  env: string;
  best: string;
  last: string;
  best_score: jsonnum.Float;
  policy?: Span;
}

export interface ConvertRequest {
  task_at?: number;
  to: string;
  notices?: string[];
}

export interface Device {
  backend: string;
  name: string;
  usable: boolean;
  reason?: string;
}

export interface DevicesResult {
  devices: Device[];
}

export interface Drawing {
  tables: chart.Table[];
  method: chart.Method;
  warnings: string[];
  notes: string[];
  plates: Grid[];
}

export interface EnvIDsResult {
  ids: string[];
}

export interface EnvRequest {
  id: string;
}

export interface EnvsResult {
  envs: envs.Summary[];
}

export interface EvaluateRequest {
  task_at?: number;
  backend?: string;
  settings: rollout.Settings;
}

export interface EvaluateResult {
  result: rollout.Result;
  figure: Figure;
  robustness?: Figure[];
  returns: Span;
  episode_metrics?: Record<string, Span>;
  states: Span;
  latents: Span;
}

export interface Figure {
  id?: string;
  metric?: string;
  task?: string;
  title: string;
  x_label: string;
  y_label: string;
  x_axis: chart.Axis;
  y_axis: chart.Axis;
  rules?: chart.Rule[];
  parallel?: chart.ParallelAxis[];
  option: unknown;
  series: Span[];
  lines: Line[];
}

export interface FollowRequest {
  edition: number;
  decimal: string;
}

export interface FollowResult {
  source?: string;
  names: string[];
  edition: number;
}

export interface Grid {
  id: string;
  title: string;
  about: string;
  columns?: number;
  figures: Figure[];
}

export interface ImportRequest {
  source: string;
  path: string;
  env?: string;
  env_args?: Record<string, unknown>;
  vecnormalize?: exchange.StatisticsChoice;
}

export interface ImportResult {
  env: string;
  env_args?: Record<string, unknown>;
  network: string;
  score: jsonnum.Float;
  iteration: number;
  frames: number;
  motions?: string[];
  sha256: string;
  greedy?: boolean;
  notices?: string[];
}

export interface InspectResult {
  env: string;
  env_args?: Record<string, unknown>;
  network: string;
  score: jsonnum.Float;
  iteration: number;
  frames: number;
  motions?: string[];
}

export interface LearningCurveRequest {
  checkpoints: train.Checkpoint[];
  env: string;
  eval_at: number;
}

export interface LearningCurveResult {
  figure: Figure;
}

export interface Line {
  name: string;
  legend: string;
  group?: string;
  color: string;
  dash: number;
  shape?: chart.Shape;
  faint?: boolean;
  band?: string;
  runs?: number;
  x: Span;
  y: Span;
  raw: Span;
  low: Span;
  high: Span;
  counts: Span;
  labels?: string[];
  members?: Member[];
  marks?: chart.Mark[];
}

export interface Member {
  run: string;
  points?: Span;
}

export interface MotionFileRequest {
  task_at?: number;
  clip: number;
  episode: boolean;
  bvh: boolean;
}

export interface MotionsRequest {
  source: string;
  motions: string[];
  character: string;
  mask: string;
  joint_map: string;
  shipped: string;
}

export interface MotionsResult {
  scene: scene.Scene;
  step_seconds: number;
  clips: PreviewedClip[];
  rest: Span;
  task: Span;
  notices: string[];
}

export interface NamedSpec {
  name: string;
  text: string;
}

export interface OpenOutcomeResult {
  evaluation?: outcome.Evaluation;
  figure?: Figure;
  robustness?: Figure[];
  verdict?: outcome.Contest;
  replay?: outcome.Replay;
  described?: InspectResult;
}

export interface PackOutcomeRequest {
  kind: share.Kind;
  content: unknown;
  room: number;
}

export interface PackOutcomeResult {
  rows?: number;
}

export interface PlanRequest {
  search: boolean;
  snapshots: policy.Plan;
  task_at?: number;
  seed: number | null;
  set: string[];
  env?: string;
  env_args?: Record<string, unknown>;
  files?: Record<string, string>;
}

export interface PlanResult {
  name: string;
  seed: number;
  notices: string[];
  sessions: PlannedSession[];
  env_args?: Record<string, unknown>;
  files: Record<string, Span>;
}

export interface PlannedSession {
  trial: number;
  session: number;
  total: number;
}

export interface PoliciesRequest {
  source: string;
}

export interface PoliciesResult {
  paths: string[];
}

export interface PreviewedClip {
  name: string;
  frames: number;
  cycle: number;
  poses: Span;
  match?: motion.Pair[];
}

export interface RaceRequest {
  task_at?: number;
  evaluation: race.Spec;
  sizes: number[];
}

export interface RaceState {
  board: race.Board;
  played: race.Totals;
  most: number;
  partial?: boolean;
}

export interface ReplayRequest {
  settings: rollout.Settings;
  episode: number;
}

export interface ReplayResult {
  env: string;
  states: Span;
  actions: Span;
  steps: number;
  frames: number;
  return: jsonnum.Float;
}

export interface ResolveRequest {
  settings: rollout.Settings;
}

export interface ResolveResult {
  settings: rollout.Settings;
  motions?: string[];
}

export interface SealRequest {
  kind: share.Kind;
  text: boolean;
}

export interface Setting {
  env: string;
  scene: scene.Scene;
  steps: number;
  step_seconds: number;
  policy: InspectResult;
}

export interface ShippedPolicy {
  env: string;
  env_args?: Record<string, unknown>;
  network: string;
  score: jsonnum.Float;
  iteration: number;
  frames: number;
  motions?: string[];
  name: string;
  file: Span;
}

export interface ShippedResult {
  policies: ShippedPolicy[];
}

export interface Shove {
  frame: number;
  body: number;
  impulse: [number, number, number];
}

export interface SimulateRequest {
  task_at?: number;
  episode: number;
  settings: rollout.Settings;
  seconds: number;
}

export interface SimulateStep {
  from: number;
  frames: number;
  shoves: Shove[];
}

export interface Simulated {
  setting?: Setting;
  first: number;
  poses: Span;
  references: Span;
  returns: Span;
  metrics: Span;
  latents: Span;
  means: Record<string, jsonnum.Float>;
  ended?: boolean;
  blew_up?: boolean;
}

export interface Span {
  at: number;
  size: number;
}

export interface SpecsResult {
  specs: NamedSpec[];
}

export interface TrainRequest {
  source: string;
  trial: number;
  session: number;
}

export interface TrainState {
  frames: number;
  total: number;
  checkpoints?: train.Checkpoint[];
  bodies: BodyState[];
  files: Record<string, Span>;
  partial?: boolean;
  failure?: string;
}

export interface UnsealResult {
  kind: share.Kind;
  version: number;
  notice?: string;
}

export interface ViewRequest {
  source: string;
  view: view.View;
  sections?: string[];
  pixels?: number;
  panels?: string[];
  hashes?: boolean;
  points?: number;
  all_metrics?: boolean;
}
