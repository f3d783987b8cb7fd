import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Chart, type ChartProps } from "../chart/Chart";
import { isFilled } from "../chart/frame";
import { Points } from "../chart/Points";
import { resultPainter } from "../chart/results";
import type { Figure, Limits } from "../protocol/data";
import { Button } from "./controls";
import { Card } from "./parts";
import { Swatch } from "./Swatch";

interface PlotProps extends Pick<ChartProps, "figure" | "link" | "playhead" | "tooltip" | "onPick"> {
  note?: ComponentChildren;
  /** Fixes the x axis, which otherwise fits the data. */
  xRange?: Limits;
  /** Replaces the table of points. */
  table?: ComponentChildren;
  above?: ComponentChildren;
  children?: ComponentChildren;
}

/** A card with a figure, which can also be read as a table. */
export function Plot({ note, xRange, table, above, children, ...chart }: PlotProps): JSX.Element {
  const [asTable, setAsTable] = useState(false);
  const { figure } = chart;
  const toggle = (
    <Button look="quiet" icon={asTable ? "curve" : "table"} onClick={() => setAsTable(!asTable)}>
      {asTable ? "Chart" : "Table"}
    </Button>
  );
  return (
    <Card title={figure.title || "Learning curves"} note={note} actions={toggle}>
      {above}
      {asTable ? (
        (table ?? <Points figure={figure} title={figure.title} />)
      ) : (
        <div class="plot-room">
          <Chart {...chart} x={xRange} painter={figure.lines.some(isFilled) ? resultPainter : undefined} />
        </div>
      )}
      {children}
    </Card>
  );
}

export function Legend({ figure }: { figure: Figure }): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {figure.lines.map((line) => (
        <li key={line.name} class="keyed">
          <Swatch {...line} />
          {line.legend}
        </li>
      ))}
    </ul>
  );
}
