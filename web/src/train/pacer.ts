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
  private report: { frames: number; total: number } | undefined;
  /** The request itself is answered by the first report, and each step by another. */
  private unanswered = 1;

  constructor(private readonly step: (frames: number) => void) {}

  set(pace: Pace): void {
    this.pace = pace;
    this.schedule();
  }

  reached(frames: number, total: number): void {
    this.report = { frames, total };
    this.unanswered--;
    this.schedule();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    if (this.pace === "paused" || !this.report) return;
    const { frames, total } = this.report;
    const perSecond = total / this.pace;
    const go = (): void => {
      this.unanswered++;
      this.last = { frames, time: performance.now() };
      this.step(Math.min(total, Math.ceil(perSecond * STEP_SECONDS)));
    };
    if (this.pace === 0) {
      while (this.unanswered < 2) go(); // with a step in hand, the worker never waits for a page that is drawing
    } else if (this.unanswered === 0) {
      const due = this.last ? this.last.time + (1000 * (frames - this.last.frames)) / perSecond : 0;
      if (due > performance.now()) this.timer = setTimeout(go, due - performance.now());
      else go();
    }
  }
}
