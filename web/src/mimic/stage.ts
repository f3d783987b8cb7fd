// The 3D scene. This file and what it imports, three.js included, are bundled apart and loaded on first use.
// Its axes are the simulation's: x is forward and z is up.
import {
  Box3,
  CanvasTexture,
  Color,
  ConeGeometry,
  CylinderGeometry,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Raycaster,
  RepeatWrapping,
  Scene,
  ShadowMaterial,
  SRGBColorSpace,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Shove } from "../protocol/messages";
import { CharacterMesh } from "./characterMesh";
import type { Orbit } from "./orbit";
import type { Trajectory } from "./trajectory";

const FLOOR_METRES = 80;
const SHOVE_SECONDS = 0.5; // how long its arrow shows
const UP = new Vector3(0, 0, 1);

export type Palette = Record<"sky" | "floor" | "character" | "ghost" | "arrow", string>;

export interface Moment {
  trajectory: Trajectory;
  /** In frames. It must not be past those that are known. */
  time: number;
  orbit: Orbit;
  /** Whether the ghost is drawn where it is, and not to one side. */
  overlay: boolean;
  shoves: Shove[];
}

export class Scene3D {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(30, 1, 0.05, 200);
  private readonly sun = new DirectionalLight(0xffffff, 1.9);
  private readonly tiles = new MeshBasicMaterial();
  private readonly floor = new Mesh(new PlaneGeometry(FLOOR_METRES, FLOOR_METRES), this.tiles);
  private readonly shade = new Mesh(new PlaneGeometry(), new ShadowMaterial({ opacity: 0.22, depthWrite: false }));
  private readonly skin = new MeshPhongMaterial({ shininess: 24, specular: 0x222222 });
  private readonly clay = new MeshPhongMaterial({ shininess: 24, specular: 0x222222 });
  // The ghost first writes its depth alone, so that only its nearest surface is then blended in.
  private readonly depth = new MeshBasicMaterial({ transparent: true, colorWrite: false });
  private readonly veil = new MeshLambertMaterial({ transparent: true, opacity: 0.5 });
  private readonly ink = new MeshBasicMaterial();
  private readonly arrow = new Group();
  private readonly focus = new Vector3();
  private meshes: { trajectory: Trajectory; simulated: CharacterMesh; ghost: CharacterMesh; size: number } | undefined;

  /** Throws if the browser has no WebGL 2. */
  constructor(readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (!context) throw new Error("no WebGL 2");
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = this.sun.castShadow = this.shade.receiveShadow = true;
    this.sun.shadow.mapSize.setScalar(1024);
    this.sun.shadow.radius = 3;
    this.shade.renderOrder = -1;
    this.camera.up.copy(UP);
    const sky = new HemisphereLight(0xffffff, 0x70747c, 1.7);
    sky.position.copy(UP);
    this.arrow.add(
      new Mesh(new ConeGeometry(0.05, 0.12).translate(0, -0.16, 0), this.ink),
      new Mesh(new CylinderGeometry(0.016, 0.016, 0.25).translate(0, -0.34, 0), this.ink),
    );
    this.scene.add(sky, this.sun, this.sun.target, this.floor, this.shade, this.arrow);
  }

  paint({ sky, floor, character, ghost, arrow }: Palette): void {
    this.scene.background = new Color(sky);
    this.scene.fog = new Fog(sky);
    this.skin.color.set(character);
    this.clay.color.set(ghost);
    this.veil.color.set(ghost);
    this.ink.color.set(arrow);

    // Two squares by two, of a metre each.
    const pattern = Object.assign(document.createElement("canvas"), { width: 256, height: 256 });
    const pen = pattern.getContext("2d") as CanvasRenderingContext2D;
    pen.fillStyle = floor;
    pen.fillRect(0, 0, 256, 256);
    pen.fillStyle = new Color(floor).lerp(new Color(sky), 0.6).getStyle();
    pen.fillRect(0, 0, 128, 128);
    pen.fillRect(128, 128, 128, 128);
    const map = new CanvasTexture(pattern, undefined, RepeatWrapping, RepeatWrapping);
    Object.assign(map, { colorSpace: SRGBColorSpace, anisotropy: 4 }).repeat.setScalar(FLOOR_METRES / 2);
    this.tiles.map?.dispose();
    Object.assign(this.tiles, { map, needsUpdate: true });
  }

  draw({ trajectory, time, orbit, overlay, shoves }: Moment): void {
    const { simulated, ghost, size } = this.buildMeshes(trajectory);
    const [from, to] = [trajectory.frames[Math.floor(time)], trajectory.frames[Math.ceil(time)]];
    simulated.strike(from?.pose ?? from?.reference, to?.pose ?? to?.reference, time % 1);
    ghost.strike(from?.pose && from.reference, to?.reference, time % 1);
    ghost.position.y = overlay || !ghost.visible ? 0 : 0.65 * size;

    const root = simulated.children[0]?.position ?? this.focus;
    this.focus.set(root.x, root.y + ghost.position.y / 2, 0.56 * size);
    this.frame(orbit, size);

    const shove = shoves.findLast(({ frame }) => frame <= time);
    const pushed = shove && (time - shove.frame) * trajectory.character.world.control_dt < SHOVE_SECONDS;
    this.arrow.visible = !!pushed;
    if (pushed) {
      this.arrow.position.copy(simulated.children[shove.body]?.position ?? root);
      this.arrow.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), new Vector3(...shove.impulse).normalize());
    }
    this.renderer.render(this.scene, this.camera);
  }

  /** The body at a point of the canvas, in CSS pixels, and the direction in which the eye meets it. */
  bodyAt(x: number, y: number): { body: number; direction: Shove["impulse"] } | undefined {
    const caster = new Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    caster.setFromCamera(new Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight), this.camera);
    const bodies = this.meshes?.simulated.children ?? [];
    const hit = caster.intersectObjects(bodies)[0]?.object.parent;
    return hit ? { body: bodies.indexOf(hit), direction: caster.ray.direction.toArray() } : undefined;
  }

  free(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // a browser allows only a few contexts
  }

  /** Builds the meshes for a trajectory, and measures its character. */
  private buildMeshes(trajectory: Trajectory): NonNullable<Scene3D["meshes"]> {
    if (this.meshes?.trajectory === trajectory) return this.meshes;
    this.meshes?.simulated.free();
    this.meshes?.ghost.free();
    const [first] = trajectory.frames;
    const simulated = new CharacterMesh(trajectory.character, [first?.pose ? this.skin : this.clay]);
    const ghost = new CharacterMesh(trajectory.character, [this.depth, this.veil]);
    // The sum of the bones stands for the size, since the first pose may be a crouch.
    const bones = trajectory.character.joints.reduce((sum, joint) => sum + Math.hypot(...joint.parent_offset), 0);
    simulated.strike(first?.reference, first?.reference, 0);
    const { min, max } = new Box3().setFromObject(simulated);
    this.scene.add(simulated, ghost);
    this.meshes = {
      trajectory,
      simulated,
      ghost,
      size: Math.max(0.1, 0.42 * bones, max.z, max.x - min.x, max.y - min.y),
    };
    return this.meshes;
  }

  /** Moves the camera, the light and the floor along with the focus. */
  private frame({ azimuth, elevation, distance }: Orbit, size: number): void {
    const { camera, canvas, focus, sun } = this;
    // Video encoders want even sizes.
    const pixels = (length: number): number =>
      2 * Math.max(1, Math.round((length * Math.min(devicePixelRatio, 2)) / 2));
    const [width, height] = [pixels(canvas.clientWidth), pixels(canvas.clientHeight)];
    if (canvas.width !== width || canvas.height !== height) this.renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();

    const reach = (distance * size) / Math.min(1, camera.aspect);
    const level = reach * Math.cos(elevation);
    camera.position.set(level * Math.cos(azimuth), level * Math.sin(azimuth), reach * Math.sin(elevation)).add(focus);
    camera.lookAt(focus);
    Object.assign(this.scene.fog ?? {}, { near: reach + size, far: reach + 9 * size });

    sun.target.position.copy(focus);
    sun.position.set(1.2, -1.6, 4).multiplyScalar(size).add(focus);
    const span = 1.5 * size;
    Object.assign(sun.shadow.camera, { left: -span, right: span, bottom: -span, top: span, near: size, far: 7 * size });
    sun.shadow.camera.updateProjectionMatrix();
    this.shade.position.set(focus.x, focus.y, 0.002);
    this.shade.scale.setScalar(2 * span);
    this.floor.position.set(2 * Math.round(focus.x / 2), 2 * Math.round(focus.y / 2), 0);
  }
}
