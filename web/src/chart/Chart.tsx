import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Figure, Limits } from "../protocol/data";
import { useTheme } from "../ui/theme";
import { type Aim, aim, cursor, highlight, keyOf } from "./cursor";
import { curvePainter } from "./curves";
import { type Frame, frameOf, type Painter, type Size } from "./frame";
import { type Box, followGestures, type Handlers, type Spot, type Zoom } from "./gestures";
import { stepped, zoomedBy } from "./keys";
import { at, indexAt } from "./line";
import { Overlay } from "./Overlay";
import { contents, spoken } from "./spoken";
import { Tooltip } from "./Tooltip";

/** How long a zoom of curves waits for its own points before the old are painted, in the chart in hand and in the others. */
const LEAD_MS = 60;
const FOLLOW_MS = 150;

export interface ChartProps {
  figure: Figure;
  /** By default `curvePainter`. Dots, bars and histograms need `resultPainter`. */
  painter?(element: HTMLElement): Painter;
  /** Charts with the same link share the crosshair. */
  link?: string;
  /** These replace the figure's limits, so that a zoom shows at once, before the points that were thinned for it. */
  x?: Limits;
  y?: Limits;
  /** Names each line at its end, where there is room. */
  named?: boolean;
  /** The x of the moment that is on show elsewhere. */
  playhead?: number;
  /** Replaces the list of each line's value. */
  tooltip?(x: number): ComponentChildren;
  /** SVG to draw over the lines. */
  children?(frame: Frame): ComponentChildren;
  /** Without it the chart does not zoom. `continues` marks the later steps of one gesture. */
  onZoom?(zoom: Zoom, continues: boolean): void;
  onReset?(): void;
  /** Takes a click or Enter, which otherwise pins the tooltip. */
  onPick?(x: number): void;
}

/** A figure that can be explored with a pointer or the keyboard. It fills the positioned element around it. */
export function Chart({ figure, x, y, named, ...rest }: ChartProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const target = element.current as HTMLDivElement;
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = target;
      const em = Number.parseFloat(getComputedStyle(target).fontSize);
      if (width === 0) return;
      setSize((old) => (old?.width === width && old.height === height && old.em === em ? old : { width, height, em }));
    };
    measure();
    const sizes = new ResizeObserver(measure);
    sizes.observe(target);
    return () => sizes.disconnect();
  }, []);
  const frame = useMemo(
    () => size && frameOf(figure, size, { x, y }, named),
    [figure, size, x?.min, x?.max, y?.min, y?.max],
  );
  return (
    <div ref={element} class="plot">
      {frame && <Drawn figure={figure} frame={frame} yIsFixed={!!y} {...rest} />}
    </div>
  );
}

function Drawn(props: Omit<ChartProps, "x" | "y"> & { frame: Frame; yIsFixed: boolean }): JSX.Element {
  const id = useId();
  const { figure, frame, painter = curvePainter, link = id, yIsFixed, onZoom, onReset, onPick } = props;
  const canvas = useRef<HTMLDivElement>(null);
  const chart = useRef<Painter | undefined>(undefined);
  const [selection, select] = useState<Box>();
  const [said, say] = useState("");

  const { dark } = useTheme();
  useLayoutEffect(() => {
    const made = painter(canvas.current as HTMLDivElement);
    chart.current = made;
    return () => made.dispose();
  }, [dark]);
  // Painting waits for the next frame, so that the request for a zoom's points is on its way first.
  const painted = useRef<{ figure?: Figure; frame?: Frame; due?: number }>({});
  useLayoutEffect(() => {
    const paint = (): void => {
      chart.current?.paint(figure, frame);
      painted.current = { figure, frame };
    };
    const last = painted.current;
    const zoomed = figure.metric && last.figure === figure && last.frame !== frame && last.frame?.width === frame.width;
    if (zoomed) {
      last.due ??= performance.now() + (canvas.current?.matches(":hover, :focus") ? LEAD_MS : FOLLOW_MS);
      const timer = setTimeout(paint, last.due - performance.now());
      return () => clearTimeout(timer);
    }
    const next = requestAnimationFrame(paint);
    return () => cancelAnimationFrame(next);
  }, [figure, frame, dark]);

  const own = (): typeof cursor.value => (cursor.value?.chart === id ? cursor.value : undefined);
  function put(to: Aim | undefined, pinned?: boolean): void {
    const line = to && figure.lines[to.line];
    cursor.value = to && { chart: id, link, x: to.x, line: to.line, point: to.point, pinned };
    highlight(line && keyOf(line), to?.run);
  }
  const inside = (spot?: Spot): Aim | undefined =>
    spot && Math.abs(frame.x.clamp(spot.x) - spot.x) < frame.em ? aim(figure, frame, spot) : undefined;

  const handlers: Handlers = {
    frame,
    yIsFixed,
    zooms: !!onZoom,
    select,
    point(spot) {
      if (!cursor.value?.pinned && (spot || own())) put(inside(spot));
    },
    pin(spot) {
      const to = inside(spot);
      if (onPick) return onPick(frame.x.value(frame.x.clamp(spot.x)));
      const again = own()?.pinned && Math.abs(frame.x.pixel(own()?.x ?? 0) - spot.x) < 2 * frame.em;
      put(again ? undefined : to, true);
    },
    zoom: (zoom, continues) => void ((zoom.x || zoom.y) && onZoom?.(zoom, continues)),
    reset() {
      put(undefined);
      onReset?.();
    },
  };
  const latest = useRef(handlers);
  latest.current = handlers;
  useEffect(() => {
    if (canvas.current?.closest("dialog")) canvas.current.focus();
    const stop = followGestures(canvas.current as HTMLDivElement, () => latest.current);
    return () => {
      stop();
      if (own()) put(undefined);
    };
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const now = own();
    const line = now && figure.lines[now.line];
    const level = line && frame.y.pixel(at(line.y, now.point ?? indexAt(line.x, now.x)));
    const zoom = zoomedBy(event, frame, now && level ? { x: frame.x.pixel(now.x), y: level } : undefined);
    const to = stepped(event.key, figure, frame, now);
    if (zoom && onZoom) handlers.zoom(zoom, event.repeat);
    else if (to) {
      put(to, now?.pinned);
      say(spoken(figure, { ...to, chart: id, link }));
    } else if (now && onPick && event.key === "Enter") onPick(now.x);
    else if (now && !onPick && (event.key === "Enter" || event.key === " ")) put(now, !now.pinned);
    else if (now && event.key === "Escape") put(undefined);
    else if (event.key === "0" && onReset) onReset();
    else return;
    event.preventDefault();
  }

  const name = figure.parallel
    ? figure.x_axis.categories?.join(", ")
    : [figure.y_label, figure.x_label].filter(Boolean).join(" against ");
  return (
    <>
      <div
        ref={canvas}
        class="canvas"
        role="application"
        aria-roledescription="chart"
        aria-label={`Chart of ${[name, figure.title].filter(Boolean).join(", ")}`}
        aria-description={contents(figure)}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
        tabIndex={0}
        onKeyDown={onKeyDown}
        onBlur={() => handlers.point()}
      />
      <Overlay id={id} link={link} figure={figure} frame={frame} selection={selection} playhead={props.playhead}>
        {props.children?.(frame)}
      </Overlay>
      <Tooltip id={id} figure={figure} frame={frame} content={props.tooltip} />
      <p class="unseen" aria-live="polite">
        {said}
      </p>
    </>
  );
}
