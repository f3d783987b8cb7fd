// The upright axes of parallel coordinates, along which a drag chooses a range.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Figure } from "../protocol/data";
import type { ParallelAxis } from "../protocol/go/chart";
import type { Brush } from "../protocol/go/view";
import { CHARACTER, type Frame } from "./frame";
import { SLOP } from "./gestures";
import { shortened } from "./line";
import { type Extent, Scale } from "./scale";

interface Props {
  figure: Figure;
  frame: Frame;
  brushOf(id: string): Brush | undefined;
  /** Given no brush to take one away. */
  onBrush(id: string, brush?: Brush): void;
}

export function Brushes({ figure, frame, brushOf, onBrush }: Props): JSX.Element {
  return (
    <g class="brushes">
      {figure.parallel?.map((axis, i) => (
        <BrushedAxis
          key={axis.id}
          {...{ axis, frame }}
          index={i}
          brush={brushOf(axis.id)}
          onBrush={(brush) => onBrush(axis.id, brush)}
        />
      ))}
    </g>
  );
}

/** The stretches of an axis that a brush covers, in pixels from the top. */
function covered(scale: Scale, { min, max, values }: Brush): Extent[] {
  const pixel = (value: number): number => scale.clamp(scale.pixel(value));
  if (!values) return [[pixel(max ?? scale.extent[1]), pixel(min ?? scale.extent[0]) || scale.from]];
  return (scale.categories ?? []).flatMap((name, i) =>
    values.includes(name) ? [[pixel(i + 0.5), pixel(i - 0.5)]] : [],
  );
}

/** The brush after a drag between two pixels. A click takes it away or, among categories, adds or removes one. */
function dragged(scale: Scale, [from, to]: Extent, before?: Brush): Brush | undefined {
  const clicked = Math.abs(to - from) < SLOP;
  if (!scale.categories) {
    const range = clicked ? undefined : scale.between(from, to);
    return range && { min: range[0], max: range[1] };
  }
  const [a, b] = [from, to].map((pixel) => Math.round(scale.value(pixel))) as Extent;
  const values = scale.categories.filter((name, i) =>
    clicked ? (i === a) !== !!before?.values?.includes(name) : i >= Math.min(a, b) && i <= Math.max(a, b),
  );
  return values.length > 0 ? { values } : undefined;
}

interface AxisProps {
  axis: ParallelAxis;
  index: number;
  frame: Frame;
  brush?: Brush;
  onBrush(brush?: Brush): void;
}

function BrushedAxis({ axis, index, frame: { x, y, em }, brush, onBrush }: AxisProps): JSX.Element {
  const [drag, setDrag] = useState<Extent>();
  const scale = new Scale([axis.min ?? 0, axis.max ?? 1], !!axis.log, y.from, y.to, axis.categories);
  const left = x.pixel(index);
  const room = Math.floor((x.pixel(1) - x.pixel(0)) / (CHARACTER * em)) - 1;
  const ticks = scale.ticks(3 * em);
  const every = Math.ceil((1.2 * em * ticks.length) / (y.from - y.to));
  const level = ({ clientY, currentTarget }: PointerEvent): number =>
    scale.clamp(y.to + clientY - (currentTarget as Element).getBoundingClientRect().top);
  const stretches = drag ? [drag] : brush ? covered(scale, brush) : [];
  return (
    <g transform={`translate(${left} 0)`}>
      <path class="spine" d={`M0 ${y.from}V${y.to}`} />
      {stretches.map(([from, to], i) => (
        <path key={i} class="selection" d={`M${-0.6 * em} ${from}V${to}h${1.2 * em}V${from}z`} />
      ))}
      {ticks
        .filter((_, i) => i % every === 0)
        .map((tick) => (
          <g key={tick} transform={`translate(0 ${scale.pixel(tick)})`}>
            <path class="spine" d={`M0 0h${-0.3 * em}`} />
            <text x={-0.75 * em} y={0.33 * em} text-anchor="end">
              {shortened(scale.label(tick), Math.floor(index === 0 ? left / (CHARACTER * em) - 1 : room))}
            </text>
          </g>
        ))}
      <text class="name" y={y.from + 1.4 * em} text-anchor="middle">
        {shortened(x.label(index), room)}
      </text>
      <rect
        class="grip"
        data-axis={axis.id}
        {...{ x: -1.2 * em, y: y.to, width: 2.4 * em, height: y.from - y.to }}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([level(event), level(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], level(event)])}
        onPointerUp={(event) => {
          if (drag) onBrush(dragged(scale, [drag[0], level(event)], brush));
        }}
        onLostPointerCapture={() => setDrag(undefined)}
      />
    </g>
  );
}
