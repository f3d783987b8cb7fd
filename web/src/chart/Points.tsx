import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { type Figure, type Line, Shape } from "../protocol/data";
import { decimal } from "../ui/format";
import { type Column, Table } from "../ui/Table";
import { bandAt } from "./line";

type Point = { line: Line; i: number };

/** A figure as a table, with no column that would be empty. */
export function Points({ figure, title }: { figure: Figure; title: string }): JSX.Element {
  const { lines, x_label, y_label } = figure;
  const rows = useMemo(() => lines.flatMap((line) => Array.from(line.x, (_, i) => ({ line, i }))), [lines]);
  const value = (axis: "x" | "y", line: Line, i: number): string =>
    figure[`${axis}_axis`].categories?.[Math.round(line[axis][i] ?? -1)] ?? decimal(line[axis][i]);
  const ifAny = (part: "raw" | "low" | "counts" | "marks", column: Column<Point>): Column<Point>[] =>
    lines.some((line) => line[part]?.length) ? [column] : [];
  return (
    <Table
      label={`points in ${title}`}
      rows={rows}
      columns={[
        { name: "Line", cell: ({ line, i }) => line.labels?.[i] ?? line.name },
        { name: x_label || "Value", kind: "number", cell: ({ line, i }) => value("x", line, i) },
        { name: y_label || "Row", kind: "number", cell: ({ line, i }) => value("y", line, i) },
        ...ifAny("raw", {
          name: "Raw",
          kind: "number",
          cell: ({ line, i }) => line.raw.length > 0 && decimal(line.raw[i]),
        }),
        ...ifAny("low", {
          name: lines[0]?.shape === Shape.bars ? "Interval" : "Band",
          kind: "number",
          cell: ({ line, i }) => bandAt(line, i),
        }),
        ...ifAny("counts", { name: "n", kind: "number", cell: ({ line, i }) => line.counts[i] }),
        ...ifAny("marks", { name: "Note", cell: ({ line, i }) => line.marks?.find(({ x }) => x === line.x[i])?.note }),
      ]}
    />
  );
}
