import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { Card } from "../ui/parts";
import { useAnswer } from "../ui/useAnswer";
import { Chart, ChartTable, Legend, type Line, nearest } from "./Chart";
import { bandsOf, through } from "./lines";
import { ask, type Measure, type Point } from "./protocol";
import type { Trial } from "./trial";
import type { Visit } from "./visit";

const FIRST_EXTRA_INK = 5; // after the run's and the ghosts'

/** The learning curve, with the ghosts of earlier runs or else the bands of a trial. */
export function CurveView({ visit, trial }: { visit: Visit; trial?: Trial }): JSX.Element {
  const { lesson, run, ghosts, snapshot } = visit;
  const { unit, measures } = lesson;
  const [asTable, setAsTable] = useState(false);
  const setups = run && ghosts.length > 0 ? [run.setup, ...ghosts.map(({ setup }) => setup)] : undefined;
  const { current } = useAnswer(setups && (() => ask("lesson_labels", { setups })), [JSON.stringify(setups)]);
  const labels = current?.labels ?? [];
  const points = run?.points ?? [];

  /** A chart of several measures. The first has the ghosts, unless the chart is too small for both. */
  function chartOf(among: Measure[]): { measure: Measure; lines: Line[]; legend: boolean }[] {
    const [measure, ...others] = among;
    if (!measure) return [];
    const of = (measure: Measure, points: Point[]) => through(points, measures.indexOf(measure));
    const earlier = measure.apart && others.length > 0 ? [] : ghosts;
    const lines = [
      { label: (earlier.length > 0 && labels[0]) || measure.label, ink: 0, ...of(measure, points) },
      ...earlier.map(({ ink, points }, i) => ({
        label: `${labels[i + 1] ?? "…"} (earlier)`,
        ink,
        ...of(measure, points),
      })),
      ...others.map((other, i) => ({ label: other.label, ink: FIRST_EXTRA_INK + i, ...of(other, points) })),
    ].map((line, i): Line => ({ ...line, weight: i === 0 ? "bold" : "thin" }));
    return [{ measure, lines, legend: others.length > 0 || (earlier.length > 0 && !measure.apart) }];
  }
  const inks = trial?.comparison?.groups.map(({ runs: [first = 0] }) => trial.curves[first]?.ink ?? 0) ?? [];
  const charts = trial?.comparison
    ? [
        {
          measure: measures[trial.comparison.measure] ?? measures[0],
          lines: bandsOf(trial.comparison, trial.curves, inks),
          legend: true,
        },
      ]
    : [...chartOf(measures.filter(({ apart }) => !apart)), ...chartOf(measures.filter(({ apart }) => apart))];

  const marks = (trial?.comparison ? [] : (run?.progress.marks ?? [])).flatMap(({ point, label }) => {
    const [x, y] = [points[point]?.x, points[point]?.y[0]];
    return x === undefined || typeof y !== "number" ? [] : [{ x, y, label }];
  });
  const actions = (
    <>
      {ghosts.length > 0 && !trial && (
        <Button look="quiet" icon="bin" label="Clear the ghosts" onClick={() => visit.clearGhosts()} />
      )}
      <Button
        look="quiet"
        icon={asTable ? "curve" : "table"}
        label={asTable ? "Show as a chart" : "Show as a table"}
        onClick={() => setAsTable(!asTable)}
      />
    </>
  );
  return (
    <Card title="Learning curve" note={`by ${unit}`} actions={actions}>
      {charts.map((chart, i) => (
        <figure key={chart.measure.label} class={i === 0 ? "graph" : "graph minor"}>
          {/* Where the legend names the measure, the caption need not. */}
          <figcaption class={chart.legend && chart.lines[0]?.label === chart.measure.label ? "unseen" : "hint"}>
            {chart.measure.label}
          </figcaption>
          {!asTable && chart.legend && <Legend lines={chart.lines} />}
          {asTable ? (
            <ChartTable {...chart} unit={unit} />
          ) : (
            <Chart
              {...chart}
              unit={unit}
              end={run?.started.total ?? 0}
              marks={i === 0 ? marks : []}
              cursor={snapshot === undefined ? undefined : points[snapshot]?.x}
              onPick={(x) => visit.scrub(nearest(through(points).x, x))}
            />
          )}
        </figure>
      ))}
      <Snapshots visit={visit} />
    </Card>
  );
}

function Snapshots({ visit }: { visit: Visit }): JSX.Element {
  const { run, snapshot, lesson } = visit;
  const newest = (run?.points.length ?? 1) - 1;
  const shown = snapshot === undefined ? "newest" : `${count(run?.points[snapshot]?.x ?? 0)} ${lesson.unit}`;
  return (
    <div class="snapshots">
      <label for="snapshot" class="hint">
        Replay
      </label>
      <input
        id="snapshot"
        type="range"
        max={Math.max(1, newest)}
        value={snapshot ?? Math.max(1, newest)}
        disabled={newest === 0}
        aria-valuetext={shown}
        onInput={(event) => visit.scrub(event.currentTarget.valueAsNumber)}
      />
      <span class="hint" aria-hidden="true">
        {shown}
      </span>
    </div>
  );
}
