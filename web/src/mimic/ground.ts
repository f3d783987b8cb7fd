// The floor, and the sun that casts shadows on it. Both move along with the camera's focus.
import {
  CanvasTexture,
  Color,
  DirectionalLight,
  Group,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RepeatWrapping,
  ShadowMaterial,
  SRGBColorSpace,
  type Vector3,
} from "three";
import type { Quality } from "./quality";

const TILES = 80;
/** The same darkness where it is blended in linear light, as an antialiased picture is, and in sRGB. */
const SHADOW_OPACITY = { linear: 0.42, sRGB: 0.22 };

export class Ground extends Group {
  readonly sun = new DirectionalLight(0xffffff, 1.9);
  private readonly floor = new Mesh(new PlaneGeometry(TILES, TILES), new MeshBasicMaterial());
  private readonly shade = new Mesh(new PlaneGeometry(), new ShadowMaterial({ depthWrite: false }));

  constructor() {
    super();
    this.sun.shadow.mapSize.setScalar(1024);
    this.sun.shadow.radius = 3;
    this.shade.receiveShadow = true;
    this.shade.renderOrder = -1;
    this.add(this.sun, this.sun.target, this.floor, this.shade);
  }

  paint(floor: string, sky: string): void {
    const pattern = Object.assign(document.createElement("canvas"), { width: 256, height: 256 }); // two tiles by two
    const pen = pattern.getContext("2d") as CanvasRenderingContext2D;
    pen.fillStyle = floor;
    pen.fillRect(0, 0, 256, 256);
    pen.fillStyle = new Color(floor).lerp(new Color(sky), 0.6).getStyle();
    pen.fillRect(0, 0, 128, 128);
    pen.fillRect(128, 128, 128, 128);
    const map = new CanvasTexture(pattern, undefined, RepeatWrapping, RepeatWrapping);
    Object.assign(map, { colorSpace: SRGBColorSpace, anisotropy: 4 }).repeat.setScalar(TILES / 2);
    this.floor.material.map?.dispose();
    Object.assign(this.floor.material, { map, needsUpdate: true });
  }

  /** Without a height there is no floor. */
  follow(focus: Vector3, size: number, height: number | undefined, { shadows, antialias }: Quality): void {
    const { sun, floor, shade } = this;
    sun.target.position.copy(focus);
    sun.position.set(1.2, -1.6, 4).multiplyScalar(size).add(focus);
    const span = 1.5 * size;
    Object.assign(sun.shadow.camera, { left: -span, right: span, bottom: -span, top: span, near: size, far: 7 * size });
    sun.shadow.camera.updateProjectionMatrix();

    floor.visible = height !== undefined;
    shade.visible = floor.visible && shadows;
    shade.material.opacity = antialias ? SHADOW_OPACITY.linear : SHADOW_OPACITY.sRGB;
    shade.position.set(focus.x, focus.y, (height ?? 0) + 0.001 * size);
    shade.scale.setScalar(2 * span);
    const tile = 2 ** Math.round(Math.log2(size / 1.6)); // a metre, under a human
    const snapped = (x: number): number => 2 * tile * Math.round(x / (2 * tile));
    floor.position.set(snapped(focus.x), snapped(focus.y), height ?? 0);
    floor.scale.setScalar(tile);
  }
}
