import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Figure, type Line, Shape } from "../../protocol/data";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { decimal } from "../../ui/format";
import { bandAt } from "../../ui/line";
import { Table } from "../../ui/Table";
import { Chart, type ChartProps } from "./Chart";

interface PanelProps extends ChartProps {
  plate: string;
  /** Empty for the only panel of a plate. */
  title: string;
  /** What is shown with the chart when it fills the screen. */
  legend: ComponentChildren;
  /** Told the panel's width when it comes near the screen, and nothing when it leaves. */
  onSight?(width?: number): void;
}

/** A titled chart, which can also be read as a table or fill the screen. It is drawn only while it is near the screen. */
export function Panel({ plate, title, legend, onSight, ...chart }: PanelProps): JSX.Element {
  const element = useRef<HTMLElement>(null);
  const [near, setNear] = useState(false);
  const [asTable, setAsTable] = useState(false);
  const [full, setFull] = useState(false);
  const [focused, setFocused] = useState(false);
  useEffect(() => {
    const sight = new IntersectionObserver((entries) => setNear(!!entries.at(-1)?.isIntersecting), {
      rootMargin: "15% 0px",
    });
    sight.observe(element.current as HTMLElement);
    return () => sight.disconnect();
  }, []);
  const drawn = near || focused || full;
  useEffect(() => {
    if (!drawn) return undefined;
    const target = element.current as HTMLElement;
    const sizes = new ResizeObserver(() => onSight?.(full ? innerWidth : target.clientWidth));
    sizes.observe(target);
    return () => {
      sizes.disconnect();
      onSight?.();
    };
  }, [drawn, full]);

  const { figure } = chart;
  const name = title ? `${plate}: ${title}` : plate;
  const rows = figure.y_axis?.categories?.length;
  function reset(): void {
    chart.onReset();
    element.current?.querySelector<HTMLElement>(".canvas")?.focus(); // the button is about to go
  }
  const resetter = (chart.x || chart.y) && (
    <Button look="quiet" icon="restart" label="Reset zoom" shortcut="0" onClick={reset} />
  );
  return (
    <figure
      ref={element}
      class="chart-panel"
      aria-label={name}
      onFocusIn={() => setFocused(true)}
      onFocusOut={() => setFocused(false)}
    >
      <div class="chart-head">
        {title && <h3 title={title}>{title}</h3>}
        {resetter}
        <Button
          look="quiet"
          icon={asTable ? "curve" : "table"}
          label={asTable ? "Chart" : "Table"}
          onClick={() => setAsTable(!asTable)}
        />
        <Button look="quiet" icon="expand" label="Full screen" shortcut="f" onClick={() => setFull(true)} />
      </div>
      <div class="chart-room" style={rows && !asTable ? { height: `${1.6 * rows + 3.5}rem` } : undefined}>
        {asTable ? <Points figure={figure} title={name} /> : drawn && !full && <Chart {...chart} />}
      </div>
      {full && (
        <Dialog title={name} full onClose={() => setFull(false)}>
          <div class="chart-head">
            {legend}
            {resetter}
          </div>
          <div class="chart-room">
            <Chart {...chart} />
          </div>
        </Dialog>
      )}
    </figure>
  );
}

function Points({ figure, title }: { figure: Figure; title: string }): JSX.Element {
  const rows = useMemo(() => figure.lines.flatMap((line) => Array.from(line.x, (_, i) => ({ line, i }))), [figure]);
  const value = (axis: "x" | "y", line: Line, i: number): string =>
    figure[`${axis}_axis`]?.categories?.[Math.round(line[axis][i] ?? -1)] ?? decimal(line[axis][i]);
  return (
    <Table
      label={`points in ${title}`}
      rows={rows}
      columns={[
        { name: "Line", cell: ({ line, i }) => line.labels?.[i] ?? line.name },
        { name: figure.x_label || "Value", kind: "number", cell: ({ line, i }) => value("x", line, i) },
        { name: figure.y_label || "Row", kind: "number", cell: ({ line, i }) => value("y", line, i) },
        { name: "Raw", kind: "number", cell: ({ line, i }) => (line.raw.length > 0 ? decimal(line.raw[i]) : "") },
        {
          name: figure.lines[0]?.shape === Shape.bars ? "Interval" : "Band",
          kind: "number",
          cell: ({ line, i }) => bandAt(line, i),
        },
        { name: "n", kind: "number", cell: ({ line, i }) => line.counts[i] },
        { name: "Note", cell: ({ line, i }) => line.marks?.find(({ x }) => x === line.x[i])?.note },
      ]}
    />
  );
}
