// Finds and reads the meshes that a model names.
import type { BufferGeometry } from "three";
import type { DroppedFile } from "../../worker/messages";
import type { Meshes } from "../mimic/geometry";
import { importAsset } from "../protocol/assets";
import type { Scene } from "../protocol/go/scene";
import { size } from "../ui/format";

const MAX_BYTES = 200e6; // of all a model's meshes

export interface MeshReport {
  read: Meshes;
  absent: number;
  /** A line for each that is present and cannot be drawn. */
  faults: string[];
}

/** How many of their last parts two paths share, in any case. */
function sharedEnding(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((path) => path.toLowerCase().split("/").reverse());
  const differs = first.findIndex((part, i) => part !== second[i]);
  return differs < 0 ? first.length : differs;
}

/** Models often name a folder outside their own, so the file of that name whose path agrees the furthest is taken. */
function findMesh(files: DroppedFile[], path: string): DroppedFile | undefined {
  const scores = files.map((file) => sharedEnding(path, file.path));
  const best = scores.reduce((a, b) => Math.max(a, b), 1);
  return files[scores.indexOf(best)];
}

export async function readMeshes(scene: Scene, files: DroppedFile[], modelPath: string): Promise<MeshReport> {
  const paths = new Set(scene.bodies.flatMap(({ geoms }) => geoms.flatMap(({ mesh }) => mesh?.path || [])));
  const folder = modelPath.replace(/[^/]*$/, "");
  const [read, faults] = [new Map<string, BufferGeometry>(), [] as string[]];
  let bytes = 0;
  for (const path of paths) {
    const found = findMesh(files, folder + path);
    if (!found) continue;
    try {
      if (bytes + found.file.size > MAX_BYTES) throw new Error(`a model's meshes may have ${size(MAX_BYTES)} in all`);
      bytes += found.file.size;
      const { readMesh } = await importAsset<typeof import("../mimic/stage")>("stage.js");
      read.set(path, readMesh(path, await found.file.arrayBuffer()));
    } catch (error) {
      faults.push(`${found.path} is not drawn: ${(error as Error).message}.`);
    }
  }
  return { read, absent: paths.size - read.size - faults.length, faults };
}
