// Code generated from core/train by `go run ./internal/tsgen`. DO NOT EDIT.
import type * as jsonnum from "./jsonnum";

export interface Checkpoint {
  body: number;
  eval: boolean;
  frame: number;
  return: jsonnum.Float;
  pose_error?: jsonnum.Float;
}
