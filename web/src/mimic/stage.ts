// The 3D scene. This file and what it imports, three.js included, are bundled apart and loaded on first use.
// Its axes are the simulation's: x is forward and z is up.
import {
  Color,
  ConeGeometry,
  CylinderGeometry,
  Fog,
  Group,
  HemisphereLight,
  type Material,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  PerspectiveCamera,
  Raycaster,
  Scene,
  SRGBColorSpace,
  Vector2,
  Vector3,
} from "three";
import type { Geom } from "../protocol/go/scene";
import type { Shove } from "../protocol/messages";
import { Bodies } from "./bodies";
import { Framing } from "./framing";
import type { Meshes } from "./geometry";
import { Ground } from "./ground";
import type { Orbit } from "./orbit";
import { type Pace, Surface } from "./surface";
import type { Trajectory } from "./trajectory";

export { readMesh } from "./geometry";

const SHOVE_SECONDS = 0.5; // how long its arrow shows
const UP = new Vector3(0, 0, 1);
const SATIN = { shininess: 36, specular: 0x2a2a2a };

export type Palette = Record<"sky" | "floor" | "character" | "ghost" | "arrow", string>;

export interface Moment {
  trajectory: Trajectory;
  meshes?: Meshes;
  /** In frames. It must not be past those that are known. */
  time: number;
  pace: Pace;
  orbit: Orbit;
  /** Whether the ghost is drawn where it is, and not to one side. */
  overlay: boolean;
  shoves: Shove[];
}

/** What is built for a trajectory. */
interface Built extends Pick<Moment, "trajectory" | "meshes"> {
  solid: Bodies;
  ghost?: Bodies;
  framing: Framing;
}

export class Scene3D {
  private readonly surface: Surface;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(30);
  private readonly ground = new Ground();
  private readonly skin = new MeshPhongMaterial(SATIN);
  private readonly clay = new MeshPhongMaterial(SATIN);
  private readonly paints = new Map<string, Material>();
  // The ghost first writes its depth alone, so that only its nearest surface is then blended in.
  private readonly depth = new MeshBasicMaterial({ transparent: true, colorWrite: false });
  private readonly veil = new MeshLambertMaterial({ transparent: true, opacity: 0.55 });
  private readonly ink = new MeshBasicMaterial();
  private readonly arrow = new Group();
  private built: Built | undefined;

  /** Throws if the browser has no WebGL 2. */
  constructor(readonly canvas: HTMLCanvasElement) {
    this.surface = new Surface(canvas);
    this.camera.up.copy(UP);
    const sky = new HemisphereLight(0xffffff, 0x70747c, 1.7);
    sky.position.copy(UP);
    this.arrow.add(
      new Mesh(new ConeGeometry(0.03, 0.075).translate(0, -0.1, 0), this.ink),
      new Mesh(new CylinderGeometry(0.01, 0.01, 0.16).translate(0, -0.21, 0), this.ink),
    );
    this.scene.add(sky, this.ground, this.arrow);
  }

  /** Whether this machine is too slow to draw every frame at its best. */
  get struggles(): boolean {
    return this.surface.governor.lowered;
  }

  paint({ sky, floor, character, ghost, arrow }: Palette): void {
    this.scene.background = new Color(sky);
    this.scene.fog = new Fog(sky);
    this.skin.color.set(character);
    this.clay.color.set(ghost);
    this.veil.color.set(ghost);
    this.ink.color.set(arrow);
    this.ground.paint(floor, sky);
  }

  draw({ trajectory, meshes, time, pace, orbit, overlay, shoves }: Moment): void {
    const quality = this.surface.qualityAt(pace);
    const { solid, ghost, framing } = this.build(trajectory, quality.meshes ? meshes : undefined);
    const { size } = framing;
    const [from, to] = [trajectory.frames[Math.floor(time)], trajectory.frames[Math.ceil(time)]];
    solid.strike(from?.pose ?? from?.reference, to?.pose ?? to?.reference, time % 1);
    ghost?.strike(from?.reference, to?.reference, time % 1);
    const aside = ghost?.visible && !overlay ? 0.65 * size : 0;
    ghost?.position.setY(aside);

    const focus = framing.focus(solid);
    focus.y += aside / 2;
    this.aim(focus, framing, orbit);
    this.ground.follow(focus, size, trajectory.scene.floor, quality);

    const shove = shoves.findLast(({ frame }) => frame <= time);
    const pushed = shove && (time - shove.frame) * trajectory.stepSeconds < SHOVE_SECONDS;
    this.arrow.visible = !!pushed;
    if (pushed) {
      this.arrow.position.copy(solid.children[shove.body]?.position ?? focus);
      this.arrow.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3(...shove.impulse).normalize());
      this.arrow.scale.setScalar(size);
    }
    this.surface.render(this.scene, this.camera, this.ground.sun, pace);
  }

  /** The body at a point of the canvas, in CSS pixels, and the direction in which the eye meets it. */
  bodyAt(x: number, y: number): { body: number; direction: Shove["impulse"] } | undefined {
    const caster = new Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(new Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight), this.camera);
    const bodies = this.built?.solid.children ?? [];
    const hit = caster.intersectObjects(bodies.slice(this.built?.trajectory.scene.root))[0]?.object.parent;
    return hit ? { body: bodies.indexOf(hit), direction: caster.ray.direction.toArray() } : undefined;
  }

  free(): void {
    this.surface.free();
  }

  private build(trajectory: Trajectory, meshes?: Meshes): Built {
    if (this.built?.trajectory === trajectory && this.built.meshes === meshes) return this.built;
    this.built?.solid.free();
    this.built?.ghost?.free();
    const { pose, reference } = trajectory.frames[0] ?? {};
    const solid = new Bodies(trajectory.scene, (geom) => [pose ? this.materialOf(geom) : this.clay], meshes);
    const ghost = pose && reference && new Bodies(trajectory.scene, () => [this.depth, this.veil], meshes);
    solid.strike(reference ?? pose, reference ?? pose, 0);
    this.scene.add(solid);
    if (ghost) this.scene.add(ghost);
    const framing = this.built?.trajectory === trajectory ? this.built.framing : new Framing(trajectory.scene, solid);
    this.built = { trajectory, meshes, solid, ghost, framing };
    return this.built;
  }

  private materialOf({ rgba }: Geom): Material {
    if (!rgba) return this.skin;
    const [red, green, blue, opacity] = rgba;
    const color = new Color().setRGB(red, green, blue, SRGBColorSpace);
    const material =
      this.paints.get(String(rgba)) ?? new MeshPhongMaterial({ ...SATIN, color, opacity, transparent: opacity < 1 });
    this.paints.set(String(rgba), material);
    return material;
  }

  private aim(focus: Vector3, framing: Framing, orbit: Orbit): void {
    const { camera, canvas } = this;
    const { size } = framing;
    const aspect = Math.max(1, canvas.clientWidth) / Math.max(1, canvas.clientHeight);
    Object.assign(camera, { aspect, near: 0.05 * size, far: 120 * size }).updateProjectionMatrix();
    const sightLine = framing.sightLine(orbit, aspect);
    camera.position.addVectors(focus, sightLine);
    camera.lookAt(focus);
    Object.assign(this.scene.fog ?? {}, { near: sightLine.length() + size, far: sightLine.length() + 9 * size });
  }
}
