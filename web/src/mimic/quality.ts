// How finely the 3D view is drawn while it moves. Where frames take too long, as without a GPU, it steps down, and back when they do not.

export interface Quality {
  /** The most pixels of the picture to one of CSS. */
  pixelRatio: number;
  antialias: boolean;
  shadows: boolean;
  /** Without them a robot is drawn from its stand-ins. */
  meshes: boolean;
}

export const BEST: Quality = { pixelRatio: 2, antialias: true, shadows: true, meshes: true };

/** Each step down keeps those before it. */
const STEPS: Partial<Quality>[] = [
  {},
  { pixelRatio: 1 },
  { antialias: false },
  { pixelRatio: 0.7 },
  { shadows: false },
  { pixelRatio: 0.5 },
  { meshes: false },
];

const LEVELS = STEPS.map((_, level): Quality => Object.assign({ ...BEST }, ...STEPS.slice(0, level + 1)));

const SLOW_MS = 50;
const QUICK_MS = 20;
/** Frames are judged by their median, so that compiling a shader or one stall changes nothing. */
const FRAMES_JUDGED = 5;

/** How many quick verdicts in a row earn a step up. Each step up doubles it, so that the picture settles. */
const FIRST_PATIENCE = 20;

export class Governor {
  private level = 0;
  private times: number[] = [];
  private quick = 0;
  private patience = FIRST_PATIENCE;

  get quality(): Quality {
    return LEVELS[this.level] as Quality;
  }

  get lowered(): boolean {
    return this.level > 0;
  }

  /** Takes the time of a frame that was drawn at the present quality. Each doubling past what is slow costs one more level. */
  record(milliseconds: number): void {
    if (this.times.push(milliseconds) < FRAMES_JUDGED) return;
    const median = this.times.sort((a, b) => a - b)[FRAMES_JUDGED >> 1] as number;
    this.times = [];
    this.quick = median < QUICK_MS ? this.quick + 1 : 0;
    if (median > SLOW_MS) {
      this.level = Math.min(this.level + Math.ceil(Math.log2(median / SLOW_MS)), LEVELS.length - 1);
    } else if (this.lowered && this.quick >= this.patience) {
      this.level--;
      this.quick = 0;
      this.patience *= 2;
    }
  }
}
