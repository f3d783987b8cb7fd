// The geometry of geoms, and of the files that meshes name.
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Matrix4,
  Mesh,
  PlaneGeometry,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Geom } from "../protocol/go/scene";

/** The meshes that are present, by the paths that a scene gives them. */
export type Meshes = ReadonlyMap<string, BufferGeometry>;

const SIDES = 24;
/** The half-size at which an endless plane is drawn. */
const PLANE_METRES = 20;

export const quaternion = ([w = 1, x = 0, y = 0, z = 0]: Iterable<number>, into = new Quaternion()): Quaternion =>
  into.set(x, y, z, w).normalize();

/** Nothing for a mesh that is absent. */
export function geometryOf({ shape, size: [x, y, z], mesh }: Geom, meshes?: Meshes): BufferGeometry | undefined {
  switch (shape) {
    case "sphere":
      return new SphereGeometry(x, SIDES, 16);
    case "ellipsoid":
      return new SphereGeometry(1, SIDES, 16).scale(x, y, z);
    case "capsule":
      return new CapsuleGeometry(x, 2 * y, 6, SIDES).rotateX(Math.PI / 2);
    case "cylinder":
      return new CylinderGeometry(x, x, 2 * y, SIDES).rotateX(Math.PI / 2);
    case "box":
      return new BoxGeometry(2 * x, 2 * y, 2 * z);
    case "plane":
      return new PlaneGeometry(2 * (x || PLANE_METRES), 2 * (y || PLANE_METRES));
    default:
      return mesh && meshes?.get(mesh.path);
  }
}

/** Takes a geom's geometry into its body's frame. */
export function placementOf({ pos, quat, mesh }: Geom): Matrix4 {
  const placement = new Matrix4().makeRotationFromQuaternion(quaternion(quat)).setPosition(...pos);
  if (!mesh) return placement;
  return placement
    .scale(new Vector3(...mesh.scale))
    .multiply(new Matrix4().makeRotationFromQuaternion(quaternion(mesh.ref_quat).invert()))
    .multiply(new Matrix4().makeTranslation(new Vector3(...mesh.ref_pos).negate()));
}

function parseOBJ(content: ArrayBuffer): BufferGeometry | undefined {
  // One loose edge or point, which Blender exports, would have the loader take its whole object for lines or points.
  const { children } = new OBJLoader().parse(new TextDecoder().decode(content).replace(/^[ \t]*[lp][ \t].*/gm, ""));
  const parts = children.flatMap((part) =>
    part instanceof Mesh ? [part.geometry.deleteAttribute("uv").deleteAttribute("color")] : [],
  );
  return parts.length > 0 ? mergeGeometries(parts) : undefined;
}

function parseSTL(content: ArrayBuffer): BufferGeometry {
  const geometry = new STLLoader().parse(content);
  geometry.computeVertexNormals(); // many programs write zeros
  return geometry;
}

/** Reads an STL or an OBJ file, or throws. */
export function readMesh(path: string, content: ArrayBuffer): BufferGeometry {
  const parse = /\.stl$/i.test(path) ? parseSTL : /\.obj$/i.test(path) ? parseOBJ : undefined;
  if (!parse) throw new Error("only STL and OBJ meshes are drawn");
  let geometry: BufferGeometry | undefined;
  try {
    geometry = parse(content);
  } catch {
    throw new Error("it is cut short or damaged");
  }
  const coordinates = geometry?.getAttribute("position").array;
  if (!geometry || !coordinates?.length) throw new Error("it holds no triangle");
  if (!coordinates.every(Number.isFinite)) throw new Error("it has a vertex that is absent or not a number");
  return geometry;
}
