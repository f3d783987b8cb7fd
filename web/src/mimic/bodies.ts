// A scene's bodies as objects of three.js.
import { Box3, Group, type Material, Mesh, Quaternion, Vector3 } from "three";
import type { Body, Geom, Scene } from "../protocol/go/scene";
import { geometryOf, type Meshes, placementOf, quaternion } from "./geometry";
import type { Pose } from "./trajectory";

const [point, turn] = [new Vector3(), new Quaternion()];

function geomsToDraw({ geoms, stand_ins = [] }: Body, meshes?: Meshes): Geom[] {
  const whole = geoms.length > 0 && geoms.every(({ mesh }) => !mesh || meshes?.has(mesh.path));
  return whole ? geoms : [...geoms, ...stand_ins];
}

/** Limbs of one radius share a ball at their joint, whose facets would flicker. So neighbours differ by the depth of a facet. */
function slimmed(geom: Geom, body: number): Geom {
  const [radius, halfLength] = geom.size;
  return geom.shape === "capsule" ? { ...geom, size: [radius * (1 - 0.02 * (body % 3)), halfLength, 0] } : geom;
}

/** Its children are the bodies, in order. */
export class Bodies extends Group {
  /** Each geom is drawn once with each of its materials, in their order. */
  constructor(
    private readonly scene: Scene,
    materialsOf: (geom: Geom) => Material[],
    meshes?: Meshes,
  ) {
    super();
    for (const [i, body] of scene.bodies.entries()) {
      const group = new Group();
      for (const geom of geomsToDraw(body, meshes)) {
        const geometry = geometryOf(slimmed(geom, i), meshes);
        if (!geometry) continue;
        for (const [renderOrder, material] of materialsOf(geom).entries()) {
          const castShadow = !material.transparent && geom.shape !== "plane";
          const placed = { matrix: placementOf(geom), matrixAutoUpdate: false };
          group.add(Object.assign(new Mesh(geometry, material), { renderOrder, castShadow, ...placed }));
        }
      }
      this.add(group);
    }
  }

  /** Takes the pose that lies a share of the way between two. Without a finite one it is hidden. */
  strike(from: Pose | undefined, to: Pose | undefined, share: number): void {
    this.visible = !!from && !!to && from.every(Number.isFinite) && to.every(Number.isFinite);
    if (!from || !to || !this.visible) return;
    const rotation = (pose: Pose, body: number): Pose => pose.subarray(3 * this.children.length + 4 * body);
    for (const [i, body] of this.children.entries()) {
      body.position.fromArray(from, 3 * i).lerp(point.fromArray(to, 3 * i), share);
      quaternion(rotation(from, i), body.quaternion).slerp(quaternion(rotation(to, i), turn), share);
    }
  }

  /** That of the root and all that hangs from it. It moves more smoothly than any one body. */
  centreOfMass(): Vector3 {
    const moment = new Vector3();
    let total = 0;
    for (const [i, { position, quaternion: rotation }] of this.children.entries()) {
      const { mass, centre } = this.scene.bodies[i] as Body;
      moment.addScaledVector(point.fromArray(centre).applyQuaternion(rotation).add(position), mass);
      total += mass;
    }
    return moment.divideScalar(total);
  }

  /** Of what roams, or else of everything. It is empty if that has no geom. */
  bounds(): Box3 {
    const { bodies, roams } = this.scene;
    const box = new Box3();
    this.updateMatrixWorld(true);
    for (const [i, body] of this.children.entries()) if (!roams || bodies[i]?.mass) box.expandByObject(body, true);
    return box;
  }

  free(): void {
    this.removeFromParent().traverse((part) => part instanceof Mesh && part.geometry.dispose());
  }
}
