// Small motion files, for tests that need no shared data.
import { resolve } from "node:path";
import { zipSync } from "fflate";
import { file } from "./user";

export const HOPPER = resolve("../core/sim/character/testdata/hopper.json");

function array(shape: number[], values: number[]): Buffer {
  const header = `${`{'descr': '<f4', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`.padEnd(117)}\n`;
  const start = Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, "latin1");
  return Buffer.concat([start, new Uint8Array(Float32Array.from(values).buffer)]);
}

export const npy = (name: string, shape: number[], values: number[]): string => file(name, array(shape, values));

/** An AMASS motion of SMPL+H, which stands with z up and lowers its left arm. */
export function amass(name: string, frames: number): string {
  const row = (t: number): number[] => Object.assign(Array<number>(156).fill(0), { 0: Math.PI / 2, 50: -t / frames });
  const arrays = {
    "poses.npy": array([frames, 156], Array.from({ length: frames }, (_, t) => row(t)).flat()),
    "trans.npy": array([frames, 3], Array<number>(3 * frames).fill(0)),
    "mocap_framerate.npy": array([1], [60]),
  };
  return file(name, Buffer.from(zipSync(arrays)));
}

/** The hopper, straight, jumping once in 40 frames. A row lists its four bodies and the floor. */
export function hop(name = "hop.npy", change = (value: number): number => value): string {
  const rows = Array.from({ length: 40 }, (_, t) => [
    ...[0.8, 0.8, 0.4, 0.03].flatMap((height) => [0, 0, change(height + (t * (39 - t)) / 2000)]),
    ...[0, 0, 0],
    ...Array.from({ length: 5 }, () => [1, 0, 0, 0]).flat(),
    ...Array<number>(30).fill(0),
  ]);
  return npy(name, [40, 65], rows.flat());
}

/** A DeepMimic motion of the humanoid, which stands and bends its right elbow. */
export function wave(name: string, frames: number): string {
  const still = [1, 0, 0, 0];
  const limb = (bend: number, ...end: number[]): number[] => [...still, bend, ...end];
  const row = (t: number): number[] => [
    ...[1 / 30, 0, 0.88, 0, ...still, ...still, ...still],
    ...[...limb(0, ...still), ...limb((2 * t) / frames), ...limb(0, ...still), ...limb(0)],
  ];
  return file(name, JSON.stringify({ Loop: "none", Frames: Array.from({ length: frames }, (_, t) => row(t)) }));
}
