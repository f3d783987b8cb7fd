// The requests that lessons.wasm and robots.wasm answer, with the types of their bodies.
import type * as demo from "../protocol/go/demo";
import type * as go from "../protocol/go/lesson";
import type { Code } from "../protocol/go/qr";
import type { Requests } from "../protocol/messages";
import { WorkerPeer } from "../protocol/worker";

export type { Action, Axis } from "../protocol/go/demo";
export type { Comparison, Control, Entry, Measure, Point, Setup, Shared as Link, Value } from "../protocol/go/lesson";

export type Lesson = go.File & { measures: [go.Measure, ...go.Measure[]] };

/** For what is only drawn, where a null from a diverged network may as well count as 0. */
type Finite<T> = T extends demo.Numbers ? number[] : T extends object ? { [Key in keyof T]: Finite<T[Key]> } : T;

export type Started = Omit<go.Started, "progress"> & { progress: Progress };
export type Progress = Omit<go.Progress, "last"> & { last?: Finite<demo.Transition> };
export type Episode = Finite<go.Trajectory>;
export type ManualState = Finite<go.ManualState>;

type Picture<Kind, Given extends keyof demo.Learned> = demo.Learned & { kind: Kind } & Required<
    Pick<demo.Learned, Given>
  >;

export type Arms = Finite<Picture<"arms", "estimates" | "counts" | "means" | "probabilities">>;
export type Bars = Finite<Picture<"bars", "caption" | "labels" | "values">>;
export type StateMap = Finite<Picture<"map", "x" | "y" | "columns" | "rows" | "actions">>;
export type GridValues = Picture<"grid", "values"> & { policy: number[][] };
export type Learned = Arms | Bars | StateMap | GridValues;

export type Curve = Pick<go.Entry, "setup" | "points">;

declare module "../protocol/messages" {
  interface Requests {
    lesson_start: Exchange<go.StartRequest, Started>;
    lesson_advance: Exchange<go.AdvanceRequest, Progress>;
    lesson_close: Exchange<go.RunRequest, Empty>;
    lesson_learned: Exchange<go.SnapshotRequest, Learned>;
    lesson_episode: Exchange<go.EpisodeRequest, Episode>;
    lesson_hand: Exchange<go.ManualRequest, ManualState>;
    lesson_labels: Exchange<go.LabelRequest, go.Labelled>;
    lesson_compare: Exchange<{ runs: Curve[] }, go.Comparison>;
    lesson_link: Exchange<go.SealRequest, go.Sealed>;
    lesson_open: Exchange<go.TextRequest, go.Unsealed>;
    lesson_qr: Exchange<go.TextRequest, Code>;
    lesson_class: Exchange<go.TextRequest, go.Class>;
  }
}

/** Answers everything that is quick, and trains the run on show unless that is a robot's. */
export const mainWorker = new WorkerPeer("lesson", "lessons");

export async function ask<Type extends keyof Requests>(
  type: Type,
  body: Requests[Type]["body"],
  worker = mainWorker,
): Promise<Requests[Type]["result"]> {
  return (await worker.request(type, body).result).body;
}
