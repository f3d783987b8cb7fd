// Code generated from core/protocol/models by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as scene from "./scene";

export interface FallRequest {
  source: string;
  path: string;
  keyframe: string;
}

export interface FallResult {
  scene: scene.Scene;
  step_seconds: number;
  dofs: number;
  actuators: number;
  keyframes: string[];
  tasks: Task[];
  env_args: Record<string, unknown>;
  files: Record<string, string>;
}

export interface ListRequest {
  source: string;
}

export interface ListResult {
  paths: string[];
}

export interface Task {
  env: string;
  preset: string;
}
