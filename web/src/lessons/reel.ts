// Plays episode after episode of a session's policy, each with the policy of the moment at which it starts.
import { reducedMotion } from "../scenes/scene";
import { ask, type Episode } from "./protocol";
import type { Run } from "./run";
import type { Session } from "./session";
import { Store } from "./store";

const REST_SECONDS = 0.5; // how long an episode's last state stays on show
const LAG_SECONDS = 3; // how long an episode plays on when there is a newer policy to show
const LONGEST_TICK_MS = 100; // a longer one was a stall, and is not caught up

interface Filmed extends Episode {
  run: Run;
  snapshot?: number;
  shipped: boolean;
  /** For how many steps its policy had trained. */
  trained: number;
}

const outdated = ({ run, snapshot, shipped, trained }: Filmed): boolean =>
  snapshot === undefined && !shipped && trained < run.progress.steps;

export class Reel extends Store {
  episode: Filmed | undefined;
  /** Not always whole, and past the episode's end while it rests. */
  time = 0;
  /** Whether to show the policy that comes with the lesson, in place of the student's. */
  shipped = false;
  /** Without it, each episode is shown at its end. */
  animated = !reducedMotion();
  /** Changes with the reel, but calmly enough for words and numbers to be read. */
  readonly subtitles = new Store();
  private next: Filmed | undefined;
  private loading = false;
  private episodes = 0;
  private frame: number | undefined;
  private clock = 0;
  private readonly unsubscribe: () => void;

  constructor(private readonly session: Session) {
    super();
    this.unsubscribe = session.revision.subscribe(() => this.wake());
  }

  close(): void {
    this.unsubscribe();
    cancelAnimationFrame(this.frame ?? 0);
  }

  set(options: Partial<Pick<Reel, "shipped" | "animated">>): void {
    Object.assign(this, options);
    this.wake();
    this.changed();
    this.subtitles.changed();
  }

  private get moving(): boolean {
    const { playing, showing, run } = this.session;
    const stepping = showing === "step" && !!run?.progress.last && !run.progress.done;
    return (playing && !stepping) || showing === "replay" || (this.shipped && this.time < this.length);
  }

  private get length(): number {
    return (this.episode?.states.length ?? 1) - 1;
  }

  private current(film: Filmed | undefined): boolean {
    const { run, snapshot, playing, training, showing } = this.session;
    if (!run || film?.run !== run || film.snapshot !== snapshot || film.shipped !== this.shipped) return false;
    // Pausing freezes the picture, but whatever is done while paused brings the newest policy.
    return playing || training || showing === "episodes" || !outdated(film);
  }

  private wake(): void {
    if (!this.session.run) return;
    if (!this.current(this.episode)) {
      if (this.current(this.next)) this.cut();
      else void this.load();
    }
    if (this.frame !== undefined || !this.moving) return;
    this.clock = performance.now();
    this.frame = requestAnimationFrame(this.tick);
  }

  private readonly tick = (clock: number): void => {
    const { episode, session } = this;
    this.frame = this.moving && session.run ? requestAnimationFrame(this.tick) : undefined;
    const elapsed = Math.max(0, Math.min(clock - this.clock, LONGEST_TICK_MS));
    this.clock = clock;
    if (!episode || this.frame === undefined) return;
    const { started, progress } = episode.run;
    const resting = this.time >= this.length;
    this.time += (started.stepsPerSecond * elapsed) / 1000;
    const lagging = outdated(episode) && (progress.done || this.time > LAG_SECONDS * started.stepsPerSecond);
    // A still picture changes only with the policy.
    const over = this.time > this.length + REST_SECONDS * started.stepsPerSecond && this.animated;
    if (session.playing && (lagging || (this.time >= this.length && this.animated)) && !this.next) void this.load();
    if ((over || !this.animated) && this.current(episode)) session.replayed();
    if ((lagging || over) && this.current(this.next)) this.cut();
    else if (this.animated && !resting) {
      this.changed();
      this.subtitles.changing();
    }
  };

  private cut(): void {
    [this.episode, this.next, this.time] = [this.next, undefined, 0];
    this.changed();
    this.subtitles.changed();
  }

  private async load(): Promise<void> {
    const { run, snapshot, failure } = this.session;
    if (this.loading || !run || failure) return;
    this.loading = true;
    const { shipped } = this;
    const trained = snapshot === undefined ? run.progress.steps : (run.points[snapshot]?.x ?? 0);
    try {
      const episode = await ask("lesson_episode", { run: run.id, snapshot, shipped, episode: this.episodes++ });
      const filmed = { ...episode, run, snapshot, shipped, trained };
      this.next = this.current(filmed) ? filmed : undefined;
    } catch (error) {
      if (run === this.session.run) this.session.fail(error);
    }
    this.loading = false;
    this.wake();
  }
}
