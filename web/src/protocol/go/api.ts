// Code generated from server/api by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as exchange from "./exchange";
import type * as jobs from "./jobs";
import type * as race from "./race";

export interface ByID {
  id: string;
}

export interface Checkpoint {
  id: string;
  name: string;
  size: number;
}

export interface CheckpointsRequest {
  job?: string;
}

export interface CheckpointsResult {
  checkpoints: Checkpoint[];
  envs?: string[];
}

export interface EstimateRequest {
  backend: string;
  evaluation: race.Spec;
}

export interface EstimateResult {
  episodes: number;
  seconds: number;
}

export interface FileRequest {
  id: string;
  path: string;
}

export interface FilesResult {
  files: jobs.File[];
}

export interface ListRequest {
  follow?: boolean;
  limit?: number;
  before?: string;
}

export interface OfferedResult {
  envs: string[];
}

export interface ResultRequest {
  id: string;
  index: number;
}

export interface ShareRequest {
  title: string;
}

export interface SharesResult {
  shares: jobs.Share[];
}

export interface Span {
  at: number;
  size: number;
}

export interface SubmitRequest {
  id?: string;
  title?: string;
  backend?: string;
  evaluation?: race.Spec;
  training?: Training;
}

export interface TakeRequest {
  id: string;
  env?: string;
  env_args?: Record<string, unknown>;
  vecnormalize?: exchange.StatisticsChoice;
}

export interface Training {
  files: Record<string, Span>;
}

export interface UploadRequest {
  name: string;
  env?: string;
  env_args?: Record<string, unknown>;
  vecnormalize?: exchange.StatisticsChoice;
  beside?: Record<string, Span>;
}
