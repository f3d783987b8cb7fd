// Earlier runs, whose curves stay on the chart.
import { sameSetup, taskOf } from "./catalogue";
import type { Curve, Lesson, Setup } from "./protocol";

const MAX_GHOSTS = 4;
/** A run of fewer points was only passed through on the way to another setting. */
const LEAST_POINTS = 3;

export interface Ghost extends Curve {
  /** Its colour and dash, which it keeps for as long as it stays. */
  ink: number;
}

/** The ghosts once a run of `next` has replaced the `earlier` one. Those of another task go, as their scale is another. */
export function ghostsAfter(lesson: Lesson, ghosts: Ghost[], earlier: Curve, next: Setup): Ghost[] {
  if (taskOf(lesson, earlier.setup) !== taskOf(lesson, next)) return [];
  const others = ghosts.filter((ghost) => !sameSetup(lesson, ghost.setup, next));
  if (earlier.points.length < LEAST_POINTS || sameSetup(lesson, earlier.setup, next)) return others;
  const staying = others.slice(1 - MAX_GHOSTS);
  let ink = 1;
  while (staying.some((ghost) => ghost.ink === ink)) ink++;
  return [...staying, { setup: earlier.setup, points: earlier.points, ink }];
}
