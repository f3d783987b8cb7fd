import type { ECharts } from "echarts/core";
import { type ComponentChildren, type JSX, render } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Figure, Line } from "../protocol/data";
import { Button } from "./controls";
import { createChart, draw, type Range } from "./echarts";
import { count, decimal } from "./format";
import { at, bandAt, indexAt } from "./line";
import { Card } from "./parts";
import { Swatch } from "./Swatch";
import { type Column, Table } from "./Table";
import { useTheme } from "./theme";

const TOOLTIP_ROWS = 10;

interface PlotProps {
  figure: Figure;
  note?: ComponentChildren;
  /** Fixes the x axis, which otherwise fits the data. */
  xRange?: Range;
  /** These two replace what suits a figure of curves. */
  tooltip?: (x: number) => ComponentChildren;
  table?: JSX.Element;
  children?: ComponentChildren;
}

/** A card with a figure, which can also be read as a table. */
export function Plot({ note, table, children, ...canvas }: PlotProps): JSX.Element {
  const [asTable, setAsTable] = useState(false);
  const toggle = (
    <Button look="quiet" icon={asTable ? "curve" : "table"} onClick={() => setAsTable(!asTable)}>
      {asTable ? "Chart" : "Table"}
    </Button>
  );
  return (
    <Card title={canvas.figure.title || "Learning curves"} note={note} actions={toggle}>
      {asTable ? (table ?? <Points figure={canvas.figure} />) : <Canvas {...canvas} />}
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

function Canvas({ figure, xRange, tooltip }: Pick<PlotProps, "figure" | "xRange" | "tooltip">): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<ECharts>();
  const { dark } = useTheme();

  // A chart is made once it is near the screen: there may be hundreds, and ECharts cannot lay out a hidden one.
  useEffect(() => {
    const target = element.current as HTMLDivElement;
    let made: ECharts | undefined;
    const sizes = new ResizeObserver(() => {
      if (target.clientWidth === 0) return;
      made?.resize();
      made ??= createChart(target);
      setChart(made);
    });
    const sight = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && sizes.observe(target),
      { rootMargin: "200%" },
    );
    sight.observe(target);
    return () => {
      sight.disconnect();
      sizes.disconnect();
      made?.dispose();
    };
  }, [dark]);

  useEffect(() => {
    if (!chart || chart.isDisposed()) return;
    const box = Object.assign(document.createElement("div"), { className: "tooltip" });
    const describe = (x: number): HTMLElement => {
      render(tooltip ? tooltip(x) : <ValuesAt figure={figure} x={x} />, box);
      return box;
    };
    draw(chart, figure, describe, xRange);
  }, [chart, figure, xRange?.min, xRange?.max, tooltip]);

  return (
    <div ref={element} class="plot" role="img" aria-label={`Chart of ${figure.y_label} against ${figure.x_label}`} />
  );
}

interface Point {
  line: Line;
  i: number;
}

const yOf = ({ line, i }: Point): number => at(line.y, i);

const bandOf = ({ line, i }: Point): string => bandAt(line, i);

function ValuesAt({ figure, x }: { figure: Figure; x: number }): JSX.Element {
  const points = figure.lines
    .map((line) => ({ line, i: indexAt(line.x, x) }))
    .filter(({ i }) => i >= 0)
    .sort((a, b) => yOf(b) - yOf(a));
  return (
    <>
      <p class="muted">{`${figure.x_label}: ${decimal(x)}`}</p>
      {points.slice(0, TOOLTIP_ROWS).map((point) => (
        <p key={point.line.name} class="keyed">
          <Swatch {...point.line} />
          {point.line.name}
          <b>{decimal(yOf(point))}</b>
          <span class="muted">{bandOf(point)}</span>
        </p>
      ))}
      {points.length > TOOLTIP_ROWS && <p class="muted">and {count(points.length - TOOLTIP_ROWS)} more</p>}
    </>
  );
}

function Points({ figure }: { figure: Figure }): JSX.Element {
  const rows = useMemo(() => figure.lines.flatMap((line) => Array.from(line.x, (_, i) => ({ line, i }))), [figure]);
  const columns: Column<Point>[] = [
    { name: figure.x_label, cell: ({ line, i }) => decimal(line.x[i]) },
    { name: figure.y_label, kind: "number", cell: (point) => decimal(yOf(point)) },
  ];
  if (figure.lines.length > 1) columns.unshift({ name: "Line", kind: "prose", cell: ({ line }) => line.name });
  if (figure.lines.some((line) => line.low.length > 0)) columns.push({ name: "Band", kind: "number", cell: bandOf });
  return <Table label={`points in ${figure.title}`} columns={columns} rows={rows} />;
}
