// Plays episode after episode of a visit's policy, each with the policy of the moment at which it starts.
import { reducedMotion } from "../scenes/scene";
import type { Episode } from "./protocol";
import type { Run } from "./run";
import { Store } from "./store";
import type { Visit } from "./visit";

const REST_SECONDS = 0.5; // how long an episode's last state stays on show
const LAG_SECONDS = 3; // how long an episode plays on when there is a newer policy to show
const LONGEST_TICK_MS = 100; // a longer one was a stall, and is not caught up

interface Played extends Episode {
  run: Run;
  snapshot?: number;
  shipped: boolean;
  /** For how many steps its policy had trained. */
  trained: number;
}

const outdated = ({ run, snapshot, shipped, trained }: Played): boolean =>
  snapshot === undefined && !shipped && trained < run.progress.steps;

export class Playback extends Store {
  episode: Played | undefined;
  /** Not always whole, and past the episode's end while it rests. */
  time = 0;
  /** Whether to show the policy that comes with the lesson, in place of the student's. */
  shipped = false;
  /** Without it, each episode is shown at its end. */
  animated = !reducedMotion();
  /** Changes with the playback, but calmly enough for words and numbers to be read. */
  readonly throttled = new Store();
  private next: Played | undefined;
  private loading = false;
  private episodes = 0;
  private frame: number | undefined;
  private clock = 0;
  private readonly unsubscribe: () => void;

  constructor(private readonly visit: Visit) {
    super();
    this.unsubscribe = visit.revision.subscribe(() => this.wake());
  }

  close(): void {
    this.unsubscribe();
    cancelAnimationFrame(this.frame ?? 0);
  }

  set(options: Partial<Pick<Playback, "shipped" | "animated">>): void {
    Object.assign(this, options);
    this.wake();
    this.changed();
    this.throttled.changed();
  }

  private get moving(): boolean {
    const { playing, showing, run } = this.visit;
    const stepping = showing === "step" && !!run?.progress.last && !run.progress.done;
    return (playing && !stepping) || showing === "replay" || (this.shipped && this.time < this.length);
  }

  private get length(): number {
    return (this.episode?.states.length ?? 1) - 1;
  }

  private current(trajectory: Played | undefined): boolean {
    const { run, snapshot, playing, training, showing } = this.visit;
    if (!run || trajectory?.run !== run || trajectory.snapshot !== snapshot || trajectory.shipped !== this.shipped)
      return false;
    // Pausing freezes the picture, but whatever is done while paused brings the newest policy.
    return playing || training || showing === "episodes" || !outdated(trajectory);
  }

  private wake(): void {
    if (!this.visit.run) return;
    if (!this.current(this.episode)) {
      if (this.current(this.next)) this.showNext();
      else void this.load();
    }
    if (this.frame !== undefined || !this.moving) return;
    this.clock = performance.now();
    this.frame = requestAnimationFrame(this.tick);
  }

  private readonly tick = (clock: number): void => {
    const { episode, visit } = this;
    this.frame = this.moving && visit.run ? requestAnimationFrame(this.tick) : undefined;
    const elapsed = Math.max(0, Math.min(clock - this.clock, LONGEST_TICK_MS));
    this.clock = clock;
    if (!episode || this.frame === undefined) return;
    const { started, progress } = episode.run;
    const resting = this.time >= this.length;
    this.time += (started.stepsPerSecond * elapsed) / 1000;
    const lagging = outdated(episode) && (progress.done || this.time > LAG_SECONDS * started.stepsPerSecond);
    // A still picture changes only with the policy.
    const over = this.time > this.length + REST_SECONDS * started.stepsPerSecond && this.animated;
    if (visit.playing && (lagging || (this.time >= this.length && this.animated)) && !this.next) void this.load();
    if ((over || !this.animated) && this.current(episode)) visit.replayed();
    if ((lagging || over) && this.current(this.next)) this.showNext();
    else if (this.animated && !resting) {
      this.changed();
      this.throttled.changing();
    }
  };

  private showNext(): void {
    this.episode = this.next;
    this.next = undefined;
    this.time = 0;
    this.changed();
    this.throttled.changed();
  }

  private async load(): Promise<void> {
    const { run, snapshot, failure } = this.visit;
    if (this.loading || !run || failure) return;
    this.loading = true;
    const { shipped } = this;
    const trained = snapshot === undefined ? run.progress.steps : (run.points[snapshot]?.x ?? 0);
    try {
      const episode = await run.ask("lesson_episode", { snapshot, shipped, episode: this.episodes++ });
      const played = { ...episode, run, snapshot, shipped, trained };
      this.next = this.current(played) ? played : undefined;
    } catch (error) {
      if (run === this.visit.run) this.visit.fail(error);
    }
    this.loading = false;
    this.wake();
  }
}
