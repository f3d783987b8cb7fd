import type { Requests } from "../protocol/messages";
import { WorkerPeer } from "../protocol/worker";
import { lessonCalled } from "./catalogue";
import { ask, mainWorker, type Point, type Progress, type Setup, type Started } from "./protocol";

const needsRobots = ({ lesson }: Setup): boolean => lessonCalled(lesson)?.experiment === "robot";

/** Its module is fetched with its first request. */
const robotWorker = new WorkerPeer("lesson", "robots");

type AboutRun = "lesson_advance" | "lesson_close" | "lesson_learned" | "lesson_episode" | "lesson_hand";

/** One training of a set-up, which lives in a worker. */
export class Run {
  private readonly id: number;
  readonly setup: Setup;
  progress: Progress;
  points: Point[];

  private constructor(
    readonly started: Started,
    private readonly worker: WorkerPeer,
  ) {
    this.id = started.run;
    this.setup = started.setup;
    this.progress = started.progress;
    this.points = started.progress.points;
  }

  static async start(setup: Setup, worker = needsRobots(setup) ? robotWorker : mainWorker): Promise<Run> {
    return new Run(await ask("lesson_start", { setup }, worker), worker);
  }

  ask<Type extends AboutRun>(type: Type, body: Omit<Requests[Type]["body"], "run">): Promise<Requests[Type]["result"]> {
    return ask(type, { ...body, run: this.id } as Requests[Type]["body"], this.worker);
  }

  /** Takes one short slice of the way to so many steps. */
  async advance(goal: number): Promise<void> {
    const steps = Math.min(goal, this.started.total) - this.progress.steps;
    this.progress = await this.ask("lesson_advance", { steps });
    if (this.progress.points.length > 0) this.points = [...this.points, ...this.progress.points];
  }

  short(goal: number): boolean {
    return !this.progress.done && this.progress.steps < goal;
  }

  close(): void {
    this.ask("lesson_close", {}).catch(() => {}); // a worker that has stopped holds no runs
  }
}

/** Leaves a core each to the page and to the run on show. */
const WORKERS = Math.max(1, Math.min(4, navigator.hardwareConcurrency - 2));

/**
 * Trains set-ups out of sight, each to its `steps` or its end, in workers that last as long as the work.
 * `onSlice` hears of every slice, and `whole` is set for a run's last. Once aborted, it returns quietly.
 */
export async function trainAll<Job extends { setup: Setup; steps?: number }>(
  jobs: Job[],
  signal: AbortSignal,
  onSlice: (job: Job, run: Run, whole: boolean) => void,
): Promise<void> {
  const waiting = [...jobs];
  const module = jobs.some(({ setup }) => needsRobots(setup)) ? "robots" : "lessons";
  const workers = jobs.slice(0, WORKERS).map(() => new WorkerPeer("seeds", module));
  const dismiss = (): void => {
    for (const worker of workers) worker.close();
  };
  async function work(worker: WorkerPeer): Promise<void> {
    for (let job = waiting.shift(); job && !signal.aborted; job = waiting.shift()) {
      const run = await Run.start(job.setup, worker);
      const goal = job.steps ?? run.started.total;
      while (run.short(goal)) {
        onSlice(job, run, false);
        await run.advance(goal);
      }
      run.close();
      onSlice(job, run, true);
    }
  }
  signal.addEventListener("abort", dismiss);
  try {
    await Promise.all(workers.map(work));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    dismiss();
  }
}
