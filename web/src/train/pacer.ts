const STEP_SECONDS = 0.1;

/**
 * Pauses and slows down a training, which waits after each report until it is asked for another step.
 * It works outside rendering, which a browser suspends in a background tab.
 */
export class Pacer {
  private step: (frames: number) => void = () => {};
  private paused = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Where and when the last step began. */
  private last = { frames: 0, time: 0 };
  private waiting: { frames: number; total: number } | undefined;

  /** `runSeconds` is the least time that a whole run takes, or 0 for no limit. */
  constructor(private runSeconds: number) {}

  begin(step: (frames: number) => void): void {
    this.step = step;
    this.paused = false;
    this.last = { frames: 0, time: 0 };
    this.waiting = undefined;
    this.schedule();
  }

  reached(frames: number, total: number): void {
    this.waiting = { frames, total };
    this.schedule();
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.schedule();
  }

  setRunSeconds(runSeconds: number): void {
    this.runSeconds = runSeconds;
    this.schedule();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    if (this.paused || !this.waiting) return;
    const { frames, total } = this.waiting;
    const perSecond = total / this.runSeconds;
    const wait = this.last.time + (1000 * (frames - this.last.frames)) / perSecond - performance.now();
    const go = (): void => {
      this.waiting = undefined;
      this.last = { frames, time: performance.now() };
      this.step(Math.min(total, Math.ceil(perSecond * STEP_SECONDS)));
    };
    if (wait > 0) this.timer = setTimeout(go, wait);
    else go();
  }
}
