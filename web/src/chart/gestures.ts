// Turns a mouse, a pen or fingers on a chart into pointing, pinning, zooming and panning.
import type { Frame } from "./frame";
import type { Extent } from "./scale";

/** A press that moves fewer pixels than this is a click. */
export const SLOP = 6;
/** A drag that is flatter than this zooms only x. */
const FLAT = 28;

export interface Spot {
  x: number;
  y: number;
}

export interface Box {
  from: Spot;
  to: Spot;
}

export interface Zoom {
  x?: Extent;
  y?: Extent;
}

export interface Handlers {
  frame: Frame;
  /** Whether y has limits of its own, which a pan then moves too. */
  yIsFixed: boolean;
  /** If not, a drag only points. */
  zooms: boolean;
  point(at?: Spot): void;
  pin(at: Spot): void;
  select(box?: Box): void;
  /** `continues` marks the later steps of one gesture. */
  zoom(zoom: Zoom, continues: boolean): void;
  reset(): void;
}

interface Drag {
  kind: "press" | "select" | "pan" | "pinch";
  /** The scales, and where each pointer was, when the drag began. */
  frame: Frame;
  start: Spot[];
  zoomed: boolean;
}

function selection({ x, y }: Frame, from: Spot, to: Spot, touch: boolean): Box {
  const flat = touch || Math.abs(to.y - from.y) < FLAT;
  return {
    from: { x: x.clamp(from.x), y: flat ? y.from : y.clamp(from.y) },
    to: { x: x.clamp(to.x), y: flat ? y.to : y.clamp(to.y) },
  };
}

/** Listens until the returned function is called. `current` gives the handlers of the moment. */
export function followGestures(element: HTMLElement, current: () => Handlers): () => void {
  const listening = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(type: K, handle: (event: HTMLElementEventMap[K]) => void): void =>
    element.addEventListener(type, handle, { signal: listening.signal, passive: false });
  const spot = ({ clientX, clientY }: MouseEvent): Spot => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  const pointers = new Map<number, Spot>();
  let drag: Drag | undefined;
  let lastWheel = Number.NEGATIVE_INFINITY;

  function move(held: Drag, zoom: Zoom): void {
    current().zoom(zoom, held.zoomed);
    held.zoomed = true;
  }

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, spot(event));
    const kind = pointers.size > 1 ? "pinch" : "press";
    drag = { kind, frame: current().frame, start: [...pointers.values()], zoomed: false };
    current().select();
  });

  on("pointermove", (event) => {
    const at = spot(event);
    if (!drag || !pointers.has(event.pointerId) || !current().zooms) return current().point(at);
    pointers.set(event.pointerId, at);
    const { frame } = drag;
    const [from, second] = drag.start as [Spot, Spot?];
    if (drag.kind === "press" && Math.hypot(at.x - from.x, at.y - from.y) > SLOP) {
      drag.kind = event.shiftKey ? "pan" : "select";
      current().point();
    }
    if (drag.kind === "select") current().select(selection(frame, from, at, event.pointerType === "touch"));
    if (drag.kind === "pan") {
      const y = current().yIsFixed ? frame.y.zoomed(1, 0, at.y - from.y) : undefined;
      move(drag, { x: frame.x.zoomed(1, 0, at.x - from.x), y });
    }
    const [a, b] = pointers.values();
    if (drag.kind === "pinch" && a && b && second) {
      const factor = Math.max(SLOP, Math.abs(a.x - b.x)) / Math.max(SLOP, Math.abs(from.x - second.x));
      const middle = (from.x + second.x) / 2;
      move(drag, { x: frame.x.zoomed(factor, middle, (a.x + b.x) / 2 - middle) });
    }
  });

  function release(event: PointerEvent): void {
    const ended = drag;
    drag = undefined;
    pointers.delete(event.pointerId);
    current().select();
    if (event.type === "pointercancel") return; // the browser scrolls the page instead
    if (ended?.kind === "press") current().pin(spot(event));
    if (ended?.kind !== "select") return;
    const { x, y } = ended.frame;
    const { from, to } = selection(ended.frame, ended.start[0] as Spot, spot(event), event.pointerType === "touch");
    const zoom = {
      x: Math.abs(to.x - from.x) > SLOP ? x.between(from.x, to.x) : undefined,
      y: Math.abs(to.y - from.y) < y.from - y.to ? y.between(from.y, to.y) : undefined,
    };
    if (zoom.x || zoom.y) current().zoom(zoom, false);
  }
  on("pointerup", release);
  on("pointercancel", release);
  on("pointerleave", () => current().point());
  on("dblclick", () => current().reset());

  on("wheel", (event) => {
    if (!event.altKey || !current().zooms) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const { x } = current().frame;
    current().point(); // as a drag does: every chart would draw the emphasised line again at each step
    current().zoom({ x: x.zoomed(2 ** (-pixels / 300), x.clamp(spot(event).x)) }, event.timeStamp - lastWheel < 600);
    lastWheel = event.timeStamp;
  });
  return () => listening.abort();
}
