import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Chart, type ChartProps } from "./Chart";
import { Points } from "./Points";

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
    chart.onReset?.();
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
        {asTable ? <Points figure={figure} title={name} /> : drawn && !full && <Chart named {...chart} />}
      </div>
      {full && (
        <Dialog title={name} full onClose={() => setFull(false)}>
          <div class="chart-head">
            {legend}
            {resetter}
          </div>
          <div class="chart-room">
            <Chart named {...chart} />
          </div>
        </Dialog>
      )}
    </figure>
  );
}
