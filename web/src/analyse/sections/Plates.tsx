import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ChartProps } from "../../chart/Chart";
import { curvePainter } from "../../chart/curves";
import { isScattered } from "../../chart/frame";
import type { Zoom } from "../../chart/gestures";
import { Legend } from "../../chart/Legend";
import { Panel } from "../../chart/Panel";
import { resultPainter } from "../../chart/results";
import type { Figure, Limits } from "../../protocol/data";
import { type Analysis, entry, withEntry } from "../analysis";
import type { Drawings, DrawnPlate } from "../useDrawing";

type Zooming = (figure: Figure) => Omit<ChartProps, "figure"> & { onSight?(width?: number): void };

const limits = (extent?: number[]): Limits | undefined => extent && { min: extent[0], max: extent[1] };

/** Curves share their x axis, and the view keeps their zoom. */
export function CurvePlate({
  plate,
  analysis,
  see,
}: {
  plate: DrawnPlate;
  analysis: Analysis;
  see: Drawings["see"];
}): JSX.Element {
  const { view, change } = analysis;
  const zooming: Zooming = ({ id = "", x_label, y_axis }) => ({
    painter: curvePainter,
    link: `curves ${x_label}`,
    x: limits(view.zoom),
    y: entry(view.y_scales, id),
    onZoom: ({ x, y }, continues) =>
      change(
        {
          ...(x && { zoom: x }),
          ...(y && { y_scales: withEntry(view.y_scales, id, { log: y_axis?.log, ...limits(y) }) }),
        },
        continues,
      ),
    onReset: () => change({ zoom: undefined, y_scales: withEntry(view.y_scales, id) }),
    onSight: (width) => see(id, width),
  });
  return <Panels plate={plate} zooming={zooming} />;
}

/** A zoom into a result is a closer look, and no part of the view. */
export function ResultPlate({ plate }: { plate: DrawnPlate }): JSX.Element {
  const [zooms, setZooms] = useState<Record<string, Zoom>>();
  const zooming: Zooming = ({ id = "", x_label, y_axis }) => {
    const now = entry(zooms, id);
    return {
      painter: resultPainter,
      link: `${plate.id} ${x_label}`,
      x: limits(now?.x),
      y: limits(now?.y),
      onZoom: ({ x = now?.x, y = now?.y }) =>
        setZooms(withEntry(zooms, id, { x, y: y_axis?.categories ? undefined : y })),
      onReset: () => setZooms(withEntry(zooms, id)),
    };
  };
  return <Panels plate={plate} zooming={zooming} />;
}

function Panels({ plate, zooming }: { plate: DrawnPlate; zooming: Zooming }): JSX.Element {
  const { title, about, figures, columns } = plate;
  const labelsItself = figures.every(
    ({ y_axis, lines }) => y_axis?.categories || (lines.length === 1 && isScattered(lines[0] ?? {})),
  );
  // Panels that have no titles are named by what differs between them.
  const distinct = figures.some(({ y_label }) => y_label !== figures[0]?.y_label) ? "y_label" : "x_label";
  return (
    <section class={figures.length > 1 ? "card plate" : "card plate single"}>
      <div class="plate-head">
        <h2>{title}</h2>
        {!labelsItself && <Legend figures={plate.current} />}
      </div>
      <div class="panels" style={columns ? { "--columns": columns } : undefined}>
        {figures.map((figure) => (
          <Panel
            key={figure.id}
            plate={title}
            title={figure.title || (figures.length > 1 ? figure[distinct] : "")}
            figure={figure}
            legend={<Legend figures={[figure]} />}
            {...zooming(figure)}
          />
        ))}
      </div>
      {about && <p class="hint about">{about}</p>}
    </section>
  );
}
