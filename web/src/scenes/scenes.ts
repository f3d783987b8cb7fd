import { acrobot } from "./Acrobot";
import { cartPole } from "./CartPole";
import { mountainCar, mountainCarContinuous } from "./MountainCar";
import { pendulum } from "./Pendulum";
import type { Moment, Scene } from "./scene";

const scenes = [cartPole, pendulum, acrobot, mountainCar, mountainCarContinuous];

const named = (text: string): Scene | undefined => scenes.find(({ name }) => new RegExp(`\\b${name}-v`).test(text));

/** The scene of an environment whose id is in the text. */
export const sceneFor = (text: string): Scene => named(text) ?? cartPole;

/** Whether the text has the id of an environment with a scene. The others are shown in 3D. */
export const isFlat = (text: string): boolean => !!named(text);

/** An episode: a state before each step and after the last, and an action for each step. */
export interface Recording {
  steps: number;
  states: Float32Array;
  actions: Float32Array;
}

/** Where things are at a step that need not be whole. Angles turn the short way. */
export function momentOf(scene: Scene, { steps, states, actions }: Recording, step: number): Moment {
  const width = states.length / (steps + 1);
  const before = Math.min(Math.floor(step), steps);
  const state = Array.from(states.subarray(before * width, (before + 1) * width), (from, i) => {
    let change = (states[(before + 1) * width + i] ?? from) - from;
    if (scene.angles.includes(i)) change -= 2 * Math.PI * Math.round(change / (2 * Math.PI));
    return from + (step - before) * change;
  });
  return { state, action: actions[(before * actions.length) / steps] };
}
