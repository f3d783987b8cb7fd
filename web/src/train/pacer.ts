const STEP_SECONDS = 0.1;

/** The least time that a whole session takes, in seconds; 0 is no limit. */
type Pace = number | "paused";

/**
 * Pauses and slows down a session, which waits after each report until it is asked for another step.
 * It works outside rendering, which a browser suspends in a background tab.
 */
export class Pacer {
  private pace: Pace = "paused";
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Where and when the last step began. */
  private last: { frames: number; time: number } | undefined;
  private waiting: { frames: number; total: number } | undefined;

  constructor(private readonly step: (frames: number) => void) {}

  set(pace: Pace): void {
    this.pace = pace;
    this.schedule();
  }

  reached(frames: number, total: number): void {
    this.waiting = { frames, total };
    this.schedule();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    if (this.pace === "paused" || !this.waiting) return;
    const { frames, total } = this.waiting;
    const perSecond = total / this.pace;
    const wait = this.last ? this.last.time + (1000 * (frames - this.last.frames)) / perSecond - performance.now() : 0;
    const go = (): void => {
      this.waiting = undefined;
      this.last = { frames, time: performance.now() };
      this.step(Math.min(total, Math.ceil(perSecond * STEP_SECONDS)));
    };
    if (wait > 0) this.timer = setTimeout(go, wait);
    else go();
  }
}
