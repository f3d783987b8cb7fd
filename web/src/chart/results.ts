// Paints the figures of results with ECharts, in a frame of our own choosing, so that the overlay lines up with them.
// Only this file imports ECharts, so a page that draws just curves does without it.
import { LineChart } from "echarts/charts";
import { GridComponent } from "echarts/components";
import { type ECharts, init, use } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import type { Figure } from "../protocol/data";
import { themeColour } from "../ui/theme";
import { type Frame, type Painter, PLAIN_EM, xTicks, yTicks } from "./frame";
import type { Scale } from "./scale";

use([LineChart, GridComponent, CanvasRenderer]);

export function resultPainter(element: HTMLElement): Painter {
  const [muted, line] = ["muted", "line"].map(themeColour);
  const chart = init(element, {
    textStyle: { fontFamily: getComputedStyle(element).fontFamily },
    valueAxis: {
      axisLine: { show: false },
      axisTick: { show: false },
      axisLabel: { color: muted, hideOverlap: true },
      nameTextStyle: { color: muted },
      splitLine: { lineStyle: { color: line } },
    },
  });
  return { paint: (figure, frame) => paint(chart, figure, frame), dispose: () => chart.dispose() };
}

/** A log axis is a plain one over logarithms, whose ticks are ours. */
function axis(scale: Scale, name: string, em: number, ticks: number[], room: number): object {
  const places = ticks.map((tick) => scale.flat(tick));
  return {
    type: "value",
    min: scale.low,
    max: scale.high,
    name,
    nameLocation: "middle",
    nameMoveOverlap: false,
    nameTextStyle: { fontSize: em },
    axisTick: { customValues: places },
    axisLabel: {
      customValues: places,
      fontSize: em,
      margin: 0.6 * em,
      formatter: (at: number) => scale.label(ticks[places.indexOf(at)] ?? at),
      ...(scale.categories && { width: room, overflow: "truncate" }),
    },
  };
}

function paint(chart: ECharts, figure: Figure, frame: Frame): void {
  const { x, y, em, width, height } = frame;
  if (chart.getWidth() !== width || chart.getHeight() !== height) chart.resize({ width, height });
  const series = figure.option.series?.map((one, i) => {
    const pairs = figure.series[i];
    return {
      symbol: "none",
      ...one,
      silent: true,
      emphasis: { disabled: true },
      lineStyle: { ...one.lineStyle, width: ((one.lineStyle?.width ?? 2) * em) / PLAIN_EM },
      data: x.log || y.log ? pairs?.map((value, j) => (j % 2 ? y : x).flat(value)) : pairs,
    };
  });
  const [top, bottom] = [Math.min(y.from, y.to), Math.max(y.from, y.to)];
  chart.setOption(
    {
      ...figure.option,
      grid: { left: x.from, right: width - x.to, top, bottom: height - bottom, outerBoundsMode: "none" },
      xAxis: {
        ...axis(x, figure.x_label, em, xTicks(frame), (x.to - x.from) / (x.categories?.length ?? 1)),
        nameGap: 2.2 * em,
      },
      yAxis: {
        ...axis(y, figure.y_label, em, yTicks(frame), x.from - em),
        nameGap: x.from - 1.3 * em,
        inverse: y.from < y.to,
      },
      series,
    },
    { notMerge: true },
  );
}
