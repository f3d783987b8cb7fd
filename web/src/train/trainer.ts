import type { DroppedFile } from "../../worker/messages";
import { FULL, WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import { Pacer } from "./pacer";
import type { Run, Session } from "./run";
import { saveRun, TakenOver } from "./store";

const SAVE_EVERY_MS = 1000;

/** This worker is kept, so that a run starts at once. The others live as long as their run. */
export const firstWorker = new WorkerPeer("training", FULL);

/** Trains the unfinished sessions of a run, each in a worker of its own while there are cores, and keeps it stored. */
export class Trainer {
  /** The sessions in a worker now, by index. */
  readonly active = new Map<number, { pacer: Pacer; cancel(): void }>();
  paused = false;
  /** Why the run is not stored as it stands. */
  trouble: Error | undefined;
  private readonly queue: number[];
  private readonly workers: WorkerPeer[];
  /** How many sessions a worker trains, one after another. */
  private readonly rounds: number;
  private saving: Promise<void> | undefined;

  /** `runSeconds` is the least time that the whole run takes, or 0 for no limit. */
  constructor(
    readonly run: Run,
    private runSeconds: number,
    private readonly onChange: () => void,
  ) {
    this.queue = [...run.sessions.keys()].filter((index) => !run.sessions[index]?.finished);
    const length = Math.min(this.queue.length, navigator.hardwareConcurrency || 2);
    this.workers = Array.from({ length }, (_, i) =>
      i === 0 ? firstWorker : new WorkerPeer(`training ${i + 1}`, FULL),
    );
    this.rounds = Math.ceil(this.queue.length / length);
  }

  /** Resolves when every session has finished, failed or stopped, and the run is stored. */
  async train(): Promise<void> {
    const files = this.run.listing(); // a session reads only its own files, which no other one changes
    const timer = setInterval(() => this.save(), SAVE_EVERY_MS);
    void this.save();
    await Promise.all(
      this.workers.map(async (worker) => {
        for (let index = this.queue.shift(); index !== undefined; index = this.queue.shift()) {
          await this.trainSession(worker, files, index);
        }
        if (worker !== firstWorker) worker.close();
      }),
    );
    clearInterval(timer);
    await this.saving;
    await this.save();
  }

  /** Each session saves its state before it ends. */
  stop(): void {
    this.queue.length = 0;
    for (const session of this.active.values()) session.cancel();
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.pace();
  }

  setRunSeconds(runSeconds: number): void {
    this.runSeconds = runSeconds;
    this.pace();
  }

  private pace(): void {
    for (const { pacer } of this.active.values()) pacer.set(this.paused ? "paused" : this.runSeconds / this.rounds);
  }

  private async trainSession(worker: WorkerPeer, files: DroppedFile[], index: number): Promise<void> {
    const { trial, session } = this.run.sessions[index] as Session;
    let reports = 0;
    const call = worker.request(
      "train",
      { source: worker.offer(files), trial, session },
      {
        progress: (reply) => {
          pacer.reached(reply.body.frames, reply.body.total); // first, so that the worker does not wait for the page
          this.run.report(index, reply, reports++ === 0);
          this.onChange();
        },
      },
    );
    const pacer = new Pacer((frames) => call.step({ frames }));
    this.active.set(index, { pacer, cancel: call.cancel });
    this.pace();
    try {
      this.run.report(index, await call.result, reports === 0);
    } catch (error) {
      this.run.change(index, { failure: sentence(error) });
    }
    this.active.delete(index);
    this.onChange();
  }

  /** A save that fails leaves the training going, since the run can still be downloaded. */
  private save(): Promise<void> | undefined {
    if (this.run.unsaved.sessions.size === 0) return undefined;
    this.saving ??= saveRun(this.run)
      .then(
        () => undefined,
        (error: Error) => error,
      )
      .then((trouble) => {
        this.saving = undefined;
        this.trouble = trouble;
        if (trouble instanceof TakenOver) this.stop();
        this.onChange();
      });
    return this.saving;
  }
}
