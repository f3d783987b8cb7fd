// Where the camera is, and the gestures and keys that move it.

/** The angles are in radians, and the distance in sizes of what is shown. */
export interface Orbit {
  azimuth: number;
  elevation: number;
  distance: number;
}

export const HOME: Orbit = { azimuth: -1.1, elevation: 0.2, distance: 3 };

export const HIGHEST_ELEVATION = 1.5;

const RADIANS_PER_PIXEL = 0.008;
const TAP_PIXELS = 6;

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));

/** As if the scene were dragged by so many pixels, and the distance multiplied. */
const moved = ({ azimuth, elevation, distance }: Orbit, right: number, down: number, zoom = 1): Orbit => ({
  azimuth: azimuth - right * RADIANS_PER_PIXEL,
  elevation: clamp(elevation + down * RADIANS_PER_PIXEL, 0, HIGHEST_ELEVATION),
  distance: clamp(distance * zoom, 1, 10),
});

const keys: Record<string, (orbit: Orbit) => Orbit> = {
  ArrowLeft: (orbit) => moved(orbit, -20, 0),
  ArrowRight: (orbit) => moved(orbit, 20, 0),
  ArrowUp: (orbit) => moved(orbit, 0, 12),
  ArrowDown: (orbit) => moved(orbit, 0, -12),
  "+": (orbit) => moved(orbit, 0, 0, 0.85),
  "=": (orbit) => moved(orbit, 0, 0, 0.85),
  "-": (orbit) => moved(orbit, 0, 0, 1 / 0.85),
  "0": () => HOME,
};

/** Listens to an element until the returned function is called. A press that does not move is a tap. */
export function steer(
  element: HTMLElement,
  change: (update: (orbit: Orbit) => Orbit) => void,
  tap: (x: number, y: number) => void,
): () => void {
  const listening = new AbortController();
  const on = <T extends keyof HTMLElementEventMap>(type: T, listen: (event: HTMLElementEventMap[T]) => void): void =>
    element.addEventListener(type, listen, { signal: listening.signal, passive: false });
  const down = new Map<number, PointerEvent>();
  const apart = (a: PointerEvent, b: PointerEvent): number => Math.hypot(a.x - b.x, a.y - b.y);
  let travelled = 0;

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    travelled = down.size === 0 ? 0 : TAP_PIXELS;
    down.set(event.pointerId, event);
    element.setPointerCapture(event.pointerId);
  });
  on("pointermove", (event) => {
    const before = down.get(event.pointerId);
    if (!before) return;
    down.set(event.pointerId, event);
    travelled += apart(before, event);
    const other = [...down.values()].find((pointer) => pointer !== event);
    if (other) change((orbit) => moved(orbit, 0, 0, (apart(before, other) + 1) / (apart(event, other) + 1)));
    else change((orbit) => moved(orbit, event.x - before.x, event.y - before.y));
  });
  on(
    "pointerup",
    (event) => down.delete(event.pointerId) && travelled < TAP_PIXELS && tap(event.offsetX, event.offsetY),
  );
  on("pointercancel", (event) => down.delete(event.pointerId));
  // The plain wheel scrolls the page. A pinch on a trackpad comes as a wheel with Ctrl.
  on("wheel", (event) => {
    if (!event.altKey && !event.ctrlKey) return;
    event.preventDefault();
    change((orbit) => moved(orbit, 0, 0, Math.exp(clamp(event.deltaY, -20, 20) / 120)));
  });
  on("keydown", (event) => {
    const update = keys[event.key];
    if (!update || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    change(update);
  });
  return () => listening.abort();
}
