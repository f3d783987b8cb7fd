import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Figure } from "../protocol/data";
import type { Rule } from "../protocol/go/chart";
import { CHARACTER, type Frame } from "./frame";
import { at } from "./line";

/** A label is tried at so many places along its line, on each side. */
const STOPS = 12;
/** If none is free, it moves away from a level line by up to so many rows. */
const ROWS = 3;

interface Place {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const overlap = (a: Place, b: Place): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Where a rule's label could lie within the plot, the best first. */
function placesOf({ at, label = "", vertical }: Rule, { x, y, em }: Frame): Place[] {
  const [width, height, inset] = [CHARACTER * em * label.length, 1.3 * em, 0.4 * em];
  const [top, bottom] = [Math.min(y.from, y.to), Math.max(y.from, y.to)];
  const line = (vertical ? x : y).pixel(at);
  const corners = Array.from({ length: STOPS * (vertical ? 1 : ROWS) }, (_, i): [number, number][] => {
    const [share, away] = [(i % STOPS) / (STOPS - 1), height * Math.floor(i / STOPS)];
    if (vertical)
      return [line + inset, line - inset - width].map((left) => [left, top + share * (bottom - top - height)]);
    const left = x.from + inset + share * (x.to - x.from - 2 * inset - width);
    return [line - height - away, line + away].map((level) => [left, level]);
  });
  const all = corners.flat().map(([left, top]) => ({ left, top, right: left + width, bottom: top + height }));
  const within = all.filter((p) => p.left >= x.from && p.right <= x.to && p.top >= top && p.bottom <= bottom + 0.5);
  return within.length > 0 ? within : all;
}

/** Whether any of a figure's lines passes through a place. */
function crossed({ lines }: Figure, { x, y }: Frame, place: Place): boolean {
  const [from, to] = [x.value(place.left), x.value(place.right)];
  return lines.some((line) =>
    line.x.some((end, i) => {
      const start = at(line.x, i - 1);
      if (!(end >= from && start <= to)) return false;
      const [left, right, before, after] = [
        x.pixel(start),
        x.pixel(end),
        y.pixel(at(line.y, i - 1)),
        y.pixel(at(line.y, i)),
      ];
      const level = (pixel: number): number => before + ((after - before) * (pixel - left)) / (right - left);
      const [a, b] = [left < place.left ? level(place.left) : before, right > place.right ? level(place.right) : after];
      return Math.min(a, b) <= place.bottom && Math.max(a, b) >= place.top;
    }),
  );
}

/** Reference lines. Each label takes the first place that is clear of the curves and of other labels. */
export function Rules({ figure, frame }: { figure: Figure; frame: Frame }): JSX.Element {
  const { x, y, em, width, height } = frame;
  const rules = useMemo(() => {
    const taken: Place[] = [];
    const shown = (figure.rules ?? []).filter(({ at, vertical }) => (vertical ? x : y).holds(at));
    return shown.map((rule) => {
      const places = rule.label ? placesOf(rule, frame) : [];
      const apart = places.filter((place) => !taken.some((other) => overlap(place, other)));
      const place = apart.find((place) => !crossed(figure, frame, place)) ?? apart[0] ?? places[0];
      if (place) taken.push(place);
      return { ...rule, place };
    });
  }, [figure, frame]);
  return (
    <g class="rules">
      {rules.map(({ at, label, vertical, place }, i) => (
        <g key={i}>
          <path d={vertical ? `M${x.pixel(at)} 0V${height}` : `M0 ${y.pixel(at)}H${width}`} />
          {place && (
            <text x={place.left} y={place.top + em}>
              {label}
            </text>
          )}
        </g>
      ))}
    </g>
  );
}
