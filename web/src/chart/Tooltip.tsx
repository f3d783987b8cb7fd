import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Figure, Shape } from "../protocol/data";
import { count, decimal } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Swatch } from "../ui/Swatch";
import { useDerived } from "../ui/signals";
import { type Cursor, cursor, spotlight } from "./cursor";
import type { Frame } from "./frame";
import { at, bandAt, indexAt } from "./line";

const ROWS = 10;
/** A mark is explained while the crosshair is within so many pixels. */
const NEAR = 8;

interface Props {
  figure: Figure;
  frame: Frame;
  now: Cursor;
}

interface TooltipProps extends Omit<Props, "now"> {
  id: string;
  content?(x: number): ComponentChildren;
}

/** Puts the tooltip beside the crosshair if it fits in the chart, and otherwise clear of the lines: below or above. */
function place(tip: HTMLElement, crosshair: number, em: number): void {
  const room = (tip.parentElement as HTMLElement).getBoundingClientRect();
  const { clientWidth: screenWidth, clientHeight: screenHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const put = (left: number, top: number): void => {
    tip.style.left = `${Math.max(Math.min(left, screenWidth - room.left - width - em / 2), em / 2 - room.left)}px`;
    tip.style.top = `${top}px`;
  };
  const below = room.height - 1.4 * em;
  const fitsBelow = room.top + below + height <= screenHeight;
  if (room.width > 2.2 * width || (!fitsBelow && room.top < height)) {
    // Learning curves rise, which leaves room at the lower right and the upper left.
    if (crosshair < room.width / 2) put(crosshair + em, Math.max(em, room.height - height - 4 * em));
    else put(crosshair - em - width, em);
  } else put(Math.max(Math.min(crosshair - width / 2, room.width - width), 0), fitsBelow ? below : -height);
}

/** The values under the cursor, if that is on this chart. */
export function Tooltip({ id, content, ...chart }: TooltipProps): JSX.Element | null {
  const now = useDerived(() => (cursor.value?.chart === id ? cursor.value : undefined), [id]);
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (element.current && now) place(element.current, chart.frame.x.pixel(now.x), chart.frame.em);
  });
  if (!now || !chart.frame.x.holds(now.x)) return null;
  return (
    <div ref={element} class="tip" role="tooltip" data-pinned={now.pinned}>
      {content?.(now.x) ??
        (now.point === undefined ? <Values {...chart} now={now} /> : <Point {...chart} now={now} i={now.point} />)}
    </div>
  );
}

function Values({ figure, frame, now }: Props): JSX.Element {
  const run = spotlight.value?.run;
  const rank = (y: number): number => (Number.isNaN(y) ? -Number.MAX_VALUE : y);
  const all = figure.lines
    .map((line, index) => ({ line, nearest: index === now.line, i: indexAt(line.x, now.x) }))
    .filter(({ i }) => i >= 0)
    .sort((a, b) => rank(at(b.line.y, b.i)) - rank(at(a.line.y, a.i)));
  // Of many lines, those around the nearest are listed.
  const first = Math.max(0, Math.min(all.findIndex(({ nearest }) => nearest) - ROWS / 2, all.length - ROWS));
  const rows = all.slice(first, first + ROWS);
  const has = (part: "raw" | "low" | "counts"): boolean => rows.some(({ line }) => line[part].length > 0);
  const notes = rows.flatMap(({ line }) =>
    (line.marks ?? [])
      .filter((mark) => Math.abs(frame.x.pixel(mark.x) - frame.x.pixel(now.x)) <= NEAR)
      .map((mark) => `${line.name}: ${mark.note}`),
  );
  return (
    <>
      <p>
        {now.pinned && <Icon name="pin" />}
        <b>{decimal(now.x)}</b> {figure.x_label}
      </p>
      <table>
        <thead>
          <tr>
            <th scope="col">Line</th>
            <th scope="col">{has("raw") ? "Smoothed" : "Value"}</th>
            {has("raw") && <th scope="col">Raw</th>}
            {has("low") && <th scope="col">Band</th>}
            {has("counts") && <th scope="col">n</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ line, i, nearest }, key) => (
            <tr key={key} aria-current={nearest || undefined}>
              <td>
                <Swatch {...line} />
                {line.name}
              </td>
              <td>
                <b>{decimal(line.y[i])}</b>
              </td>
              {has("raw") && <td>{decimal(line.raw[i])}</td>}
              {has("low") && <td>{bandAt(line, i)}</td>}
              {has("counts") && <td>{line.counts[i]}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {all.length > ROWS && <p>and {count(all.length - ROWS)} more</p>}
      {run && <p>Nearest run: {run}</p>}
      {[...new Set(notes)].slice(0, 3).map((note) => (
        <p key={note}>{note}</p>
      ))}
    </>
  );
}

function Point({ figure, frame, now, i }: Props & { i: number }): JSX.Element | null {
  const line = figure.lines[now.line];
  if (!line) return null;
  const [x, y] = [at(line.x, i), at(line.y, i)];
  return (
    <>
      <p class="keyed">
        {now.pinned && <Icon name="pin" />}
        <Swatch {...line} />
        <b>{line.labels?.[i] ?? frame.y.categories?.[Math.round(y)] ?? line.name}</b>
      </p>
      <p>
        {figure.x_label || figure.title}: <b>{frame.x.categories?.[Math.round(x)] ?? decimal(x)}</b>
        {line.shape === Shape.bars && bandAt(line, i) && ` (${bandAt(line, i)})`}
      </p>
      {!frame.y.categories && (
        <p>
          {figure.y_label}: <b>{decimal(y)}</b>
        </p>
      )}
    </>
  );
}
