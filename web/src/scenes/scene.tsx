// What a scene is, and the marks that scenes share.
import type { JSX } from "preact";

export interface Moment {
  /** As core/env lays it out. */
  state: readonly number[];
  /** The action being taken, if the episode is under way. */
  action?: number;
}

export interface Scene {
  /** The environment's id without its version. */
  name: string;
  /** For those who cannot see it. */
  label: string;
  about: string;
  viewBox: string;
  stepsPerSecond: number;
  /** The state that is drawn before any episode. */
  rest: number[];
  /** Which numbers of the state are angles. */
  angles: number[];
  Draw(moment: Moment): JSX.Element;
}

export const reducedMotion = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const degrees = (radians: number): number => (radians * 180) / Math.PI;

/** A straight arrow from the origin, for a push between −1 (left) and 1. */
export function Push({ share }: { share: number }): JSX.Element | null {
  if (Math.abs(share) < 0.05) return null;
  const [tip, barb] = [26 * share, -6 * Math.sign(share)];
  return <path class="force" d={`M0 0H${tip}m${barb} -5l${-barb} 5l${barb} 5`} />;
}

/** An arrow that curls around the origin, for a torque between −1 (clockwise) and 1. */
export function Twist({ share, radius }: { share: number; radius: number }): JSX.Element | null {
  if (Math.abs(share) < 0.05) return null;
  const sweep = 2.6 * Math.abs(share);
  const [x, y] = [radius * Math.sin(sweep), -radius * Math.cos(sweep)];
  return (
    <g class="force" transform={`scale(${-Math.sign(share)} 1)`}>
      <path d={`M0 ${-radius}A${radius} ${radius} 0 0 1 ${x} ${y}`} />
      <path d="M-6 -5L0 0L-6 5" transform={`translate(${x} ${y}) rotate(${degrees(sweep) - 8})`} />
    </g>
  );
}

/** A wheel that has rolled the given distance. */
export function Wheel({ x, y, radius, rolled }: Record<"x" | "y" | "radius" | "rolled", number>): JSX.Element {
  return (
    <g class="wheel" transform={`translate(${x} ${y}) rotate(${degrees(rolled / radius)})`}>
      <circle r={radius - 1} />
      <path d={`M${-radius / 3} 0H${radius / 3}`} />
    </g>
  );
}
