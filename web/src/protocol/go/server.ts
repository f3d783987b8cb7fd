// Code generated from server by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as exchange from "./exchange";
import type * as race from "./race";

export type Checkpoints = Record<string, never>;

export interface EstimateRequest {
  backend: string;
  evaluation: race.Spec;
}

export interface FileRequest {
  id: string;
  path: string;
}

export interface ListRequest {
  follow: boolean;
  limit: number;
  before: string;
}

export interface ResultRequest {
  id: string;
  index: number;
}

export interface ShareRequest {
  title: string;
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
  training: {
    files: Record<string, Span>;
  };
}

export interface UploadRequest {
  name: string;
  env?: string;
  vecnormalize?: exchange.StatisticsChoice;
  beside: Record<string, Span>;
}
