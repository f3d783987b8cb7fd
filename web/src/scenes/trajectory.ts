/** An episode, or as much as is known of it: a state before each step and after the last. */
export interface Trajectory {
  states: number[][];
  actions: number[];
  rewards: number[];
}

/** A moment of a trajectory. The step need not be whole. */
export interface TrajectoryStep {
  trajectory: Trajectory;
  step: number;
}

const twoDigits = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2, signDisplay: "negative" });

/** A value in at most about four characters, for where there is little room. */
export function brief(value: number): string {
  const decimals = Math.abs(value) >= 10 ? 0 : Math.abs(value) >= 1 ? 1 : 2;
  return twoDigits.format(Number(value.toFixed(decimals))).replace("-", "−");
}

export const signed = (value: number): string => (value > 0 ? `+${brief(value)}` : brief(value));
