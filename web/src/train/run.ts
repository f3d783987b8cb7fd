// A run as the page holds it. Its info and its sessions are stored as they are: see store.ts before changing them.
import type { DroppedFile } from "../../worker/messages";
import { MIMIC_ENV } from "../policy";
import type { Span } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { Checkpoint, Plan, TrainState } from "../protocol/messages";
import type { Reply } from "../protocol/peer";
import type { Float } from "../ui/format";

export interface RunInfo {
  id: string;
  name: string;
  /** In milliseconds since 1970. */
  created: number;
  seed: number;
  sessions: number;
  finished: number;
}

export interface Session {
  trial: number;
  session: number;
  frames: number;
  total: number;
  finished: boolean;
  failure?: string;
  /** Empty until the session has started. */
  bodies: Body[];
}

export interface Body {
  name: string;
  env: string;
  /** The paths of snapshots, or empty. */
  best: string;
  last: string;
  bestScore: Float;
  checkpoints: Checkpoint[];
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const randomID = (): string => crypto.getRandomValues(new Uint32Array(3)).join("-");

const blob = (data: Bytes, { at, size }: Span): Blob => new Blob([data.subarray(at, at + size)]);

export const lastScore = (body: Body): Float | undefined =>
  body.checkpoints.findLast((point) => point.eval)?.[body.env === MIMIC_ENV ? "pose_error" : "return"];

/** The name that SLM Lab would give a run's folder. */
export function folderName(name: string, created: number): string {
  const local = new Date(created - 60_000 * new Date(created).getTimezoneOffset()).toISOString();
  return `${name}_${local.slice(0, 19).replace(/[-T]/g, "_").replaceAll(":", "")}`;
}

export class Run {
  /** What has changed since the run was last stored. */
  readonly unsaved = { files: new Set<string>(), sessions: new Set<number>() };
  /** How each body of each session acted at its last report. These are not stored. */
  private readonly policies = new Map<number, (Blob | undefined)[]>();

  constructor(
    readonly info: RunInfo,
    readonly sessions: Session[],
    /** The run's folder, by path. */
    readonly files: Map<string, Blob>,
  ) {}

  static planned({ body, data }: Reply<Plan>): Run {
    const { name, seed } = body;
    const sessions = body.sessions.map((planned) => ({ ...planned, frames: 0, finished: false, bodies: [] }));
    const info = { id: randomID(), name, created: Date.now(), seed, sessions: sessions.length, finished: 0 };
    const run = new Run(info, sessions, new Map());
    run.write(body.files, data);
    for (const index of sessions.keys()) run.unsaved.sessions.add(index);
    return run;
  }

  /** Takes in a session's report. The first after a start holds all its checkpoints, and later ones only the new. */
  report(index: number, { body: state, data }: Reply<TrainState>, first: boolean): void {
    const before = this.sessions[index]?.bodies;
    const bodies = state.bodies.map(({ name, env, best, last, best_score: bestScore }, i): Body => {
      const known = (!first && before?.[i]?.checkpoints) || [];
      const added = state.checkpoints?.filter((point) => point.body === i) ?? [];
      return { name, env, best, last, bestScore, checkpoints: added.length > 0 ? [...known, ...added] : known };
    });
    this.write(state.files, data);
    this.policies.set(
      index,
      state.bodies.map(({ policy }) => policy && blob(data, policy)),
    );
    const { frames, failure } = state;
    this.change(index, { frames, failure, bodies, finished: frames === state.total && !failure });
  }

  change(index: number, changed: Partial<Session>): void {
    this.sessions[index] = { ...(this.sessions[index] as Session), ...changed };
    this.info.finished = this.sessions.filter((session) => session.finished).length;
    this.unsaved.sessions.add(index);
  }

  /** The latest policy of a body that there is. */
  policy(session: number, body: number): Blob | undefined {
    const { last = "", best = "" } = this.sessions[session]?.bodies[body] ?? {};
    return this.policies.get(session)?.[body] ?? this.files.get(last || best);
  }

  get folder(): string {
    return folderName(this.info.name, this.info.created);
  }

  listing(prefix = ""): DroppedFile[] {
    return [...this.files].map(([path, file]) => ({ path: prefix + path, file }));
  }

  private write(files: Record<string, Span>, data: Bytes): void {
    for (const [path, span] of Object.entries(files)) {
      this.files.set(path, blob(data, span));
      this.unsaved.files.add(path);
    }
  }
}
