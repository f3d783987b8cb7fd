// A character as meshes, built from its shapes.
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  Group,
  type Material,
  Mesh,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { Character, Shape } from "../protocol/messages";
import type { Pose } from "./trajectory";

const origin = [0, 0, 0] as const;
const [point, turn] = [new Vector3(), new Quaternion()];

function solid({ kind, centre, a, b, radius = 0, half_size: half }: Shape): BufferGeometry {
  if (kind === "capsule") {
    const [from, to] = [new Vector3(...(a ?? origin)), new Vector3(...(b ?? origin))];
    const along = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), to.clone().sub(from).normalize());
    const capsule = new CapsuleGeometry(radius, from.distanceTo(to), 6, 16).applyQuaternion(along);
    return capsule.translate(...from.lerp(to, 0.5).toArray());
  }
  const shape =
    kind === "box" ? new BoxGeometry(...(half ?? origin).map((h) => 2 * h)) : new SphereGeometry(radius, 20, 14);
  return shape.translate(...((centre ?? origin) as [number, number, number]));
}

/** Its children are the bodies, in order. */
export class CharacterMesh extends Group {
  /** Each shape is drawn once with each material, in their order. */
  constructor(character: Character, materials: Material[]) {
    super();
    for (const { shapes } of character.bodies) {
      const body = new Group();
      for (const geometry of (shapes ?? []).map(solid)) {
        for (const [renderOrder, material] of materials.entries()) {
          body.add(Object.assign(new Mesh(geometry, material), { renderOrder, castShadow: !material.transparent }));
        }
      }
      this.add(body);
    }
  }

  /** Takes the pose that lies a share of the way between two. Without a finite one it is hidden. */
  strike(from: Pose | undefined, to: Pose | undefined, share: number): void {
    this.visible = !!from && !!to && from.every(Number.isFinite) && to.every(Number.isFinite);
    if (!from || !to || !this.visible) return;
    const rotation = (into: Quaternion, pose: Pose, body: number): Quaternion => {
      const [w = 1, x = 0, y = 0, z = 0] = pose.subarray(3 * this.children.length + 4 * body);
      return into.set(x, y, z, w).normalize();
    };
    for (const [i, body] of this.children.entries()) {
      body.position.fromArray(from, 3 * i).lerp(point.fromArray(to, 3 * i), share);
      rotation(body.quaternion, from, i).slerp(rotation(turn, to, i), share);
    }
  }

  free(): void {
    this.removeFromParent().traverse((part) => part instanceof Mesh && part.geometry.dispose());
  }
}
