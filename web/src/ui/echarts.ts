// What a figure's option cannot carry from Go: the theme's colours, and functions.
import { LineChart } from "echarts/charts";
import { GridComponent, TooltipComponent } from "echarts/components";
import { type ECharts, init, use } from "echarts/core";
import { CanvasRenderer } from "echarts/renderers";
import type { Figure } from "../protocol/data";
import { tick } from "./format";
import { themeColour } from "./theme";

use([LineChart, GridComponent, TooltipComponent, CanvasRenderer]);

export interface Range {
  min: number;
  max: number;
}

export function createChart(element: HTMLElement): ECharts {
  const [text, muted, line, edge, surface] = ["text", "muted", "line", "edge", "surface"].map(themeColour);
  const { fontFamily } = getComputedStyle(element);
  return init(element, {
    textStyle: { fontFamily },
    valueAxis: {
      axisLine: { show: false },
      axisTick: { show: false },
      axisLabel: { color: muted, hideOverlap: true },
      nameTextStyle: { color: muted },
      splitLine: { lineStyle: { color: line } },
    },
    tooltip: {
      confine: true,
      transitionDuration: 0,
      backgroundColor: surface,
      borderColor: line,
      textStyle: { color: text, fontFamily },
      axisPointer: { lineStyle: { color: edge } },
    },
  });
}

/** The tooltip is an element and never a string, which ECharts would read as HTML. */
export function draw(chart: ECharts, figure: Figure, tooltip: (x: number) => HTMLElement, xRange?: Range): void {
  // Without a symbol, hovering marks no points, which on a band would be the corners of its outline.
  const plain = { symbol: "none", emphasis: { disabled: true } };
  const series = figure.option.series?.map((s, i) => ({ ...plain, ...s, data: figure.series[i] }));
  const { option } = figure;
  chart.setOption(
    {
      ...option,
      series,
      xAxis: { ...option.xAxis[0], axisLabel: { formatter: tick(1e3) }, ...xRange },
      yAxis: { ...option.yAxis[0], axisLabel: { formatter: tick(1e4) } },
      tooltip: { ...option.tooltip, formatter: ([point]: { axisValue: number }[]) => tooltip(point?.axisValue ?? 0) },
    },
    { notMerge: true },
  );
}
