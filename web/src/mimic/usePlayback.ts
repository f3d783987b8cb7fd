import { useEffect, useRef, useState } from "preact/hooks";
import { reducedMotion } from "../scenes/scene";
import { Episode, type Timeline } from "./trajectory";

/** How far the simulation keeps ahead, in frames at full speed. A shove takes this long to land. */
const LEAD = 3;
const REST_MS = 400; // how long the last frame stays on show
const LONGEST_TICK_MS = 250; // a longer one was a stall, and is not caught up

export interface Playback {
  /** In frames, and not always whole. After a seek it can be past those that are known. */
  time: number;
  playing: boolean;
  speed: number;
  /** How many times it has run out. */
  laps?: number;
  setPlaying(playing: boolean): void;
  setSpeed(speed: number): void;
  seek(time: number): void;
}

/** Plays a timeline again and again, and calls `onEnd` each time that it has run out. */
export function usePlayback(timeline: Timeline | undefined, visible: boolean, onEnd?: () => void): Playback {
  const [playing, setPlaying] = useState(!reducedMotion());
  const [speed, setSpeed] = useState(1);
  const [, redraw] = useState({});
  const now = useRef({ timeline, time: 0, laps: 0, onEnd }).current;
  Object.assign(now, {
    timeline,
    onEnd,
    time: timeline === now.timeline ? Math.min(now.time, timeline?.steps ?? 0) : 0,
  });

  function seek(time: number, lead = 0): void {
    now.time = Math.max(0, Math.min(time, timeline?.steps ?? 0));
    if (timeline instanceof Episode) timeline.need(now.time + lead);
    redraw({});
  }

  useEffect(() => {
    if (timeline instanceof Episode) timeline.onChange = () => redraw({});
  }, [timeline]);

  useEffect(() => {
    if (!timeline || timeline.steps === 0 || !playing || !visible) return undefined;
    let [last, rested] = [performance.now(), 0];
    let request = requestAnimationFrame(function tick(clock) {
      request = requestAnimationFrame(tick);
      const elapsed = Math.max(0, Math.min(clock - last, LONGEST_TICK_MS));
      last = clock;
      if (now.timeline !== timeline) return;
      const known = timeline instanceof Episode ? timeline.frames.length - 1 : timeline.steps;
      const stride = (speed * elapsed) / 1000 / timeline.stepSeconds;
      rested = now.time === timeline.steps && known === timeline.steps ? rested + elapsed : 0;
      if (rested > REST_MS) {
        now.laps++;
        seek(0);
        now.onEnd?.();
      } else {
        // The clock waits for the worker. Where drawing is slow, the worker keeps a whole stride further ahead.
        seek(Math.max(now.time, Math.min(now.time + stride, known)), LEAD * speed + stride);
      }
    });
    return () => cancelAnimationFrame(request);
  }, [timeline, playing, visible, speed]);

  return { time: now.time, playing, speed, laps: now.laps, setPlaying, setSpeed, seek };
}
