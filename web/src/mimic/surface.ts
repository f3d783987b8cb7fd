// The canvas of the 3D view, drawn at the quality that its machine can keep up.
import {
  type Camera,
  type DirectionalLight,
  MeshBasicMaterial,
  type Scene,
  SRGBColorSpace,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { FullScreenQuad } from "three/addons/postprocessing/Pass.js";
import { BEST, Governor, type Quality } from "./quality";

/** A still picture is always drawn at its best, and a video keeps the quality at which it began. */
export type Pace = "still" | "moving" | "recording";

export class Surface {
  private readonly renderer: WebGLRenderer;
  readonly governor = new Governor();
  // A canvas's own antialiasing can never be switched off, so a target does that.
  private readonly samples = new WebGLRenderTarget(1, 1, { samples: 4, colorSpace: SRGBColorSpace });
  private readonly copy = new FullScreenQuad(new MeshBasicMaterial({ map: this.samples.texture }));
  private timing = false;

  /** Throws if the browser has no WebGL 2. */
  constructor(private readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("webgl2", { antialias: false });
    if (!context) throw new Error("no WebGL 2");
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = true;
  }

  qualityAt(pace: Pace): Quality {
    return pace === "still" ? BEST : this.governor.quality;
  }

  render(scene: Scene, camera: Camera, sun: DirectionalLight, pace: Pace): void {
    const { renderer, samples } = this;
    const quality = this.qualityAt(pace);
    if (pace === "moving") this.time(quality);
    this.resize(Math.min(devicePixelRatio, quality.pixelRatio));
    sun.castShadow = quality.shadows;
    renderer.setRenderTarget(quality.antialias ? samples : null);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    if (quality.antialias) this.copy.render(renderer);
  }

  free(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // a browser allows only a few contexts
  }

  /** Drawing returns at once, but the browser holds its next frame back until the work is done. */
  private time(quality: Quality): void {
    if (this.timing) return;
    this.timing = true;
    const start = performance.now();
    requestAnimationFrame(() => {
      this.timing = false;
      if (quality === this.governor.quality) this.governor.record(performance.now() - start);
    });
  }

  private resize(ratio: number): void {
    const { canvas } = this;
    const pixels = (length: number): number => 2 * Math.max(1, Math.round((length * ratio) / 2)); // video encoders want even sizes
    const [width, height] = [pixels(canvas.clientWidth), pixels(canvas.clientHeight)];
    if (canvas.width !== width || canvas.height !== height) this.renderer.setSize(width, height, false);
    this.samples.setSize(width, height);
  }
}
