import type { Scene } from "../protocol/go/scene";
import { signal } from "../ui/signals";
import type { Meshes } from "./geometry";

/** The meshes of the robots that were opened in this page, by their models' names. A policy carries its model without them. */
const opened = signal<ReadonlyMap<string, Meshes>>(new Map());

export const meshesOf = ({ name }: Scene): Meshes | undefined => opened.value.get(name);

export function keepMeshes({ name }: Scene, meshes: Meshes): void {
  opened.value = new Map(opened.peek()).set(name, meshes);
}
