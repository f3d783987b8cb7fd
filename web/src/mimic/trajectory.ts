// What the 3D view plays: a dropped clip, or an episode that a worker simulates just ahead of the eye.
import { float32s } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { Scene } from "../protocol/go/scene";
import type { Shove, Simulated } from "../protocol/messages";
import type { Reply } from "../protocol/peer";

/** The most frames that one step asks for, so that a long seek shows its progress. */
const BATCH = 60;
/** A shove this near to the newest frame waits for it, which spares playing the episode again from its start. */
const NEAR_FRAMES = 8;

/** A pose is the positions of all bodies, then their rotations as w, x, y, z. */
export type Pose = Float32Array;

export interface Frame {
  /** Absent in a clip, where nothing is simulated. */
  pose?: Pose;
  /** Absent where no motion is followed. */
  reference?: Pose;
  /** The rewards so far. */
  return?: number;
  /** The pose error, the root's drift, and 1 if the character has fallen. */
  metrics?: Float32Array;
  latent?: Float32Array;
}

/** Anything that can be played. */
export interface Timeline {
  /** The number of the last frame. */
  steps: number;
  stepSeconds: number;
}

export interface Trajectory extends Timeline {
  name: string;
  scene: Scene;
  /** Those that are known so far. The list is replaced when it changes. */
  frames: Frame[];
}

const row = (values: Float32Array, i: number, rows: number): Float32Array =>
  values.subarray((i * values.length) / rows, ((i + 1) * values.length) / rows);

/** Cuts up poses that lie end to end. */
export function splitPoses(poses: Float32Array, { bodies }: Scene): Pose[] {
  const length = poses.length / (7 * bodies.length);
  return Array.from({ length }, (_, i) => row(poses, i, length));
}

export const recorded = (name: string, scene: Scene, stepSeconds: number, frames: Frame[]): Trajectory => ({
  name,
  scene,
  steps: frames.length - 1,
  stepSeconds,
  frames,
});

export class Episode implements Trajectory {
  readonly name: string;
  /** The names of all the clips that the policy has to follow. */
  readonly motions: string[];
  readonly scene: Scene;
  readonly stepSeconds: number;
  /** For how many steps the policy was trained. */
  readonly trained: number;
  frames: Frame[] = [];
  shoves: Shove[] = [];
  means: Simulated["means"] | undefined;
  /** Where and how it ends, once that has been simulated. */
  end: { frame: number; blewUp: boolean } | undefined;
  /** How many steps it takes without a shove, if that is known beforehand. */
  expected: number | undefined;
  /** Called when there are new frames. */
  onChange = (): void => {};
  private wanted = 0;
  /** The last frame of the step that is under way, if one is. */
  private asked: number | undefined;
  /** That step's frames are out of date beyond this one. */
  private valid = Number.POSITIVE_INFINITY;
  private readonly limit: number;

  constructor(
    setting: NonNullable<Simulated["setting"]>,
    number: number,
    private readonly step: (body: { from: number; frames: number; shoves: Shove[] }) => void,
  ) {
    this.motions = setting.policy.motions ?? [];
    this.name = this.motions[number % this.motions.length] ?? setting.env;
    this.scene = setting.scene;
    this.limit = setting.steps;
    this.stepSeconds = setting.step_seconds;
    this.trained = setting.policy.frames;
  }

  /** The time limit, until it is known to end sooner. */
  get steps(): number {
    const expected = this.shoves.length === 0 ? this.expected : undefined;
    return this.end?.frame ?? Math.min(expected ?? this.limit, this.limit);
  }

  get followsMotion(): boolean {
    return this.motions.length > 0;
  }

  /** Has the worker simulate up to this frame. */
  need(frame: number): void {
    this.wanted = Math.min(Math.ceil(frame), this.steps);
    const from = this.frames.length - 1;
    if (this.asked !== undefined || this.wanted <= from) return;
    this.asked = Math.min(this.wanted, from + BATCH);
    this.step({ from, frames: this.asked - from, shoves: this.shoves });
  }

  /** What followed that moment is forgotten, with its shoves, and is simulated anew. */
  shove(time: number, body: number, impulse: Shove["impulse"]): void {
    const newest = Math.min(this.asked ?? this.frames.length - 1, this.valid);
    const frame = newest - time <= NEAR_FRAMES && newest < this.steps ? newest : Math.floor(time);
    this.shoves = [...this.shoves.filter((shove) => shove.frame <= frame), { frame, body, impulse }];
    this.forgetAfter(frame);
  }

  restart(): void {
    this.shoves = [];
    this.forgetAfter(0);
  }

  receive({ body, data }: Reply<Simulated>): void {
    const before = this.frames.length;
    const fresh = body.first === before ? this.read(body, data) : [];
    const last = before + fresh.length - 1;
    this.frames = [...this.frames, ...fresh].slice(0, this.valid + 1);
    if (this.frames.length > before) this.means = body.means;
    if (body.ended && body.first === before && last <= this.valid) this.end = { frame: last, blewUp: !!body.blew_up };
    this.asked = undefined;
    this.valid = Number.POSITIVE_INFINITY;
    this.need(this.wanted);
    this.onChange();
  }

  private forgetAfter(frame: number): void {
    this.frames = this.frames.slice(0, frame + 1);
    this.wanted = Math.min(this.wanted, frame);
    if (this.end && frame < this.end.frame) this.end = undefined;
    if (this.asked !== undefined) this.valid = Math.min(this.valid, frame);
    this.onChange();
  }

  private read(body: Simulated, data: Bytes): Frame[] {
    const poses = splitPoses(float32s(data, body.poses), this.scene);
    const references = splitPoses(float32s(data, body.references), this.scene);
    return poses.map((pose, i) => ({
      pose,
      reference: references[i],
      return: float32s(data, body.returns)[i],
      metrics: row(float32s(data, body.metrics), i, poses.length),
      latent: row(float32s(data, body.latents), i, poses.length),
    }));
  }
}
