// A student's visit to one lesson: the run on show, its pace, and the ghosts of those before it.
import { sentence } from "../ui/format";
import { ownSeed } from "./address";
import { type Ghost, ghostsAfter } from "./ghosts";
import type { Learned, Lesson, Link, Setup } from "./protocol";
import { Run, trainAll } from "./run";
import { delay, Store } from "./store";

const TICK_MS = 80;
/** How much training may be owed, in seconds. A slow machine falls behind, and does not rush later. */
const BACKLOG = 0.5;
const STEPS_TO_WATCH = 4; // a second, at the slowest speed

export const speeds = [
  { value: "steps", label: "Slowest" },
  { value: "0.25", label: "¼×" },
  { value: "1", label: "1×" },
  { value: "4", label: "4×" },
  { value: "Infinity", label: "Fastest" },
] as const;
type Speed = (typeof speeds)[number]["value"];

export class Visit extends Store {
  /** What the controls show. The run follows as soon as the worker has accepted it. */
  setup: Setup;
  run: Run | undefined;
  ghosts: Ghost[];
  learned: Learned | undefined;
  playing = false;
  /** Whether the worker is taking steps. */
  training = false;
  speed: Speed = "1";
  /** The earlier policy on show, if it is not the newest. */
  snapshot: number | undefined;
  /** What the environment shows: episodes, one episode although paused, or the newest step of the training. */
  showing: "episodes" | "replay" | "step" = "episodes";
  /** Whether a handed-in run came out the same here. */
  reproduced: "pending" | "same" | "different" | undefined;
  failure: string | undefined;
  /** Whether the student has changed anything, and whether the run has yet to follow. */
  revised = false;
  starting = false;
  private goal = 0;
  private starts = 0;
  private fetchingLearned: "no" | "yes" | "again" = "no";
  private readonly aborter = new AbortController();

  constructor(
    readonly lesson: Lesson,
    readonly link: Link,
  ) {
    super();
    this.setup = link.ownSeed ? { ...link.setup, seed: ownSeed() } : link.setup;
    this.ghosts = (link.ghosts ?? []).map((setup, i) => ({ setup, points: [], ink: i + 1 }));
    this.reproduced = link.run && "pending";
    void this.start(this.setup, link.run?.steps ?? 0);
    trainAll(this.ghosts, this.aborter.signal, (ghost, { points }) => {
      if (ghost.points === points) return;
      ghost.points = points;
      this.changing();
    }).catch(this.fail);
  }

  close(): void {
    this.aborter.abort();
    this.starts++;
    this.run?.close();
    this.run = undefined;
  }

  play(playing: boolean): void {
    this.playing = playing;
    if (playing) {
      this.failure = undefined;
      this.showing = this.speed === "steps" ? "step" : "episodes";
      if (!this.run && !this.starting) void this.start(this.setup, this.link.run?.steps ?? 0);
    } else if (this.showing === "replay") this.showing = "episodes";
    if (this.reproduced !== "pending") this.goal = 0;
    void this.train();
  }

  step(): void {
    const { run } = this;
    if (!run || this.reproduced === "pending") return;
    this.failure = undefined;
    this.goal = Math.max(this.playing ? 0 : this.goal, run.progress.steps) + run.started.stride;
    this.playing = false;
    this.showing = "step";
    this.snapshot = undefined;
    void this.train();
  }

  reset(): void {
    this.play(false);
    this.reproduced = undefined;
    void this.start(this.setup, 0);
  }

  setSpeed(speed: Speed): void {
    this.speed = speed;
    this.play(this.playing);
  }

  /** Shows an earlier policy, or the newest if the point is the last or beyond. */
  scrub(point: number): void {
    this.snapshot = point < (this.run?.points.length ?? 0) - 1 ? point : undefined;
    this.showing = "replay";
    void this.fetchLearned();
    this.changed();
  }

  replayed(): void {
    if (this.showing === "replay") this.play(this.playing);
  }

  /** Starts again with other settings, at once if the last run had begun. That run stays as a ghost. */
  change(setup: Setup): void {
    this.revised = true;
    this.reproduced = undefined;
    void this.start(setup, 0, (earlier) => {
      this.playing ||= earlier.progress.steps > 0;
      this.ghosts = ghostsAfter(this.lesson, this.ghosts, earlier, setup);
    });
  }

  /** Changes the grid under the agent: the new run is brought to where the last one was. */
  edit(grid: string[]): void {
    this.revised = true;
    this.reproduced = undefined;
    const progress = this.run?.progress;
    void this.start({ ...this.setup, grid }, progress?.done ? Number.POSITIVE_INFINITY : (progress?.steps ?? 0));
  }

  clearGhosts(): void {
    this.revised = true;
    this.ghosts = [];
    this.changed();
  }

  /** The state of the visit, without the run's progress. */
  toLink(): Link {
    const { title, question, shown, hideText } = this.link;
    const ghosts = this.ghosts.map(({ setup }) => setup);
    const setup = this.run?.setup ?? this.setup;
    const redrawn = shown && setup.grid?.join() !== this.givenGrid?.join();
    return { setup, title, question, shown, hideText, ghosts, givenGrid: redrawn ? this.givenGrid : undefined };
  }

  /** The grid as it was before the student drew on it: the lecturer's, or else the lesson's. */
  get givenGrid(): string[] | undefined {
    const { givenGrid, shown, setup } = this.link;
    return givenGrid ?? (shown && setup.grid) ?? this.lesson.grid?.rows;
  }

  readonly fail = (error: unknown): void => {
    this.failure = sentence(error);
    if (this.run && this.reproduced === "pending") this.reproduced = undefined;
    this.playing = false;
    this.goal = 0;
    this.changed();
  };

  /** A set-up that is refused leaves the run on show as it is. */
  private async start(setup: Setup, steps: number, replacing?: (earlier: Run) => void): Promise<void> {
    const turn = ++this.starts;
    this.setup = setup;
    this.starting = true;
    this.changed();
    try {
      const run = await Run.start(setup);
      // A handed-in run is watched as it is made. An edited grid must not flicker through its early sweeps.
      while (!this.reproduced && run.short(steps) && turn === this.starts) await run.advance(steps);
      const learned = await run.ask("lesson_learned", {});
      if (turn !== this.starts) return run.close();
      if (this.run) replacing?.(this.run);
      this.run?.close();
      this.run = run;
      this.starting = false;
      this.learned = learned;
      this.snapshot = this.failure = undefined;
      this.goal = this.reproduced ? steps : 0;
      this.play(this.playing);
    } catch (error) {
      if (turn !== this.starts) return;
      this.setup = this.run?.setup ?? setup;
      this.starting = false;
      this.fail(error);
    }
  }

  /** The one loop that advances the run: towards the goal, which moves on by itself while playing. */
  private async train(): Promise<void> {
    const idle = !this.training;
    this.training = true;
    this.changed();
    if (!idle) return;
    let then = performance.now();
    for (let run = this.run; run && !run.progress.done; run = this.run) {
      const now = performance.now();
      if (this.playing && this.reproduced !== "pending") this.moveGoal(run, (now - then) / 1000);
      then = now;
      const goal = Math.floor(this.goal);
      if (run.short(goal)) {
        await run.advance(goal).catch((error) => run === this.run && this.fail(error));
        void this.fetchLearned();
        this.changing();
      } else if (!this.playing) break;
      this.verify();
      if (this.playing && !run.short(goal)) await delay(TICK_MS);
    }
    this.verify();
    this.training = false;
    this.changed();
  }

  private moveGoal({ started, progress }: Run, seconds: number): void {
    const slowest = Math.min(STEPS_TO_WATCH * started.stride, this.lesson.pace / 8);
    const rate = this.speed === "steps" ? slowest : Number(this.speed) * this.lesson.pace;
    // The worker takes whole strides, so the goal can lie up to one behind.
    const goal = Math.max(this.goal, progress.steps - started.stride, 1) + rate * Math.max(seconds, 0.001);
    this.goal = Math.min(goal, progress.steps + Math.max(1, rate * BACKLOG), started.total);
  }

  private verify(): void {
    const { run, link } = this;
    if (this.reproduced !== "pending" || !run || !link.run || run.short(link.run.steps)) return;
    this.reproduced = run.progress.hash === link.run.hash ? "same" : "different";
    this.showing = "replay";
  }

  /** Fetches what has been learned, in at most a fifth of the worker's time. */
  private async fetchLearned(): Promise<void> {
    const idle = this.fetchingLearned === "no";
    this.fetchingLearned = "again";
    if (!idle) return;
    while (this.fetchingLearned === "again" && this.run) {
      this.fetchingLearned = "yes";
      const { run, snapshot } = this;
      const began = performance.now();
      const learned = await run.ask("lesson_learned", { snapshot }).catch((error) => {
        if (run === this.run) this.fail(error);
      });
      if (learned && run === this.run) this.learned = learned;
      if (!this.training) this.changed();
      else {
        this.changing();
        await delay(Math.min(1000, Math.max(2 * TICK_MS, 4 * (performance.now() - began))));
      }
    }
    this.fetchingLearned = "no";
  }
}
