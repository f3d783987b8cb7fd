// What the camera looks at, and from where.
import { MathUtils, Vector3 } from "three";
import type { Scene } from "../protocol/go/scene";
import type { Bodies } from "./bodies";
import { HIGHEST_ELEVATION, type Orbit } from "./orbit";

/** A view is wider than it is tall, so a width counts for less than a height. */
const WIDTH_WEIGHT = 0.7;
/** How much higher, in radians, the eye starts over something that is quite flat. */
const FLAT_TILT = 0.6;

export class Framing {
  /** The length to which distances are relative. */
  readonly size: number;
  private readonly tilt: number;
  private readonly home: Vector3;

  /** Measures bodies in their first pose. */
  constructor(
    private readonly scene: Scene,
    bodies: Bodies,
  ) {
    const box = bodies.bounds();
    if (box.isEmpty()) box.setFromCenterAndSize(bodies.centreOfMass(), new Vector3(1, 1, 1));
    const extent = box.getSize(new Vector3());
    const width = Math.hypot(extent.x, extent.y);
    const { roams, floor = Number.NEGATIVE_INFINITY } = scene;
    const standing = roams && box.min.z - floor < Math.max(width, extent.z);
    const height = Math.max(scene.size, standing ? box.max.z - floor : extent.z);
    this.size = Math.max(0.01, height, WIDTH_WEIGHT * width);
    this.tilt = FLAT_TILT * Math.max(0, 1 - (1.5 * height) / this.size);
    this.home = box.getCenter(new Vector3());
    if (standing) this.home.z = floor + 0.54 * height;
  }

  /** It follows what roams, but keeps its height through hops and falls. */
  focus(bodies: Bodies): Vector3 {
    if (!this.scene.roams) return this.home.clone();
    const centre = bodies.centreOfMass();
    return centre.setZ(MathUtils.clamp(this.home.z, centre.z - 0.4 * this.size, centre.z + 0.55 * this.size));
  }

  /** From the focus to the eye. */
  sightLine({ azimuth, elevation, distance }: Orbit, aspect: number): Vector3 {
    const up = elevation + this.tilt * Math.min(1, 5 * elevation) * (1 - elevation / HIGHEST_ELEVATION);
    const direction = new Vector3(Math.cos(up) * Math.cos(azimuth), Math.cos(up) * Math.sin(azimuth), Math.sin(up));
    return direction.multiplyScalar((distance * this.size) / Math.min(1, aspect));
  }
}
