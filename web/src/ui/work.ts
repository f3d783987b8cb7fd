import type { Work } from "./parts";

const WINDOW_MS = 3000;

/** Returns a function that adds the recent rate to each report of progress. */
export function paceMeter(): (done: number, total: number) => Work {
  let marks: { time: number; done: number }[] = [];
  return (done, total) => {
    const time = performance.now();
    marks = marks.filter((mark, i) => i === marks.length - 1 || time - mark.time < WINDOW_MS);
    const [first] = marks;
    marks.push({ time, done });
    const moving = first && time > first.time && done > first.done;
    return { done, total, perSecond: moving ? ((done - first.done) * 1000) / (time - first.time) : undefined };
  };
}
