// How finely the 3D view is drawn while it moves. Where frames take too long, as without a GPU, it steps down.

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
/** Frames are judged by their median, so that compiling a shader or one stall changes nothing. */
const FRAMES_JUDGED = 5;

export class Governor {
  private level = 0;
  private times: number[] = [];

  get quality(): Quality {
    return LEVELS[this.level] as Quality;
  }

  /** Takes the time of a frame that was drawn at the present quality. Each doubling past what is slow costs one more level. */
  record(milliseconds: number): void {
    if (this.times.push(milliseconds) < FRAMES_JUDGED) return;
    const median = this.times.sort((a, b) => a - b)[FRAMES_JUDGED >> 1] as number;
    this.times = [];
    if (median > SLOW_MS) this.level = Math.min(this.level + Math.ceil(Math.log2(median / SLOW_MS)), LEVELS.length - 1);
  }
}
