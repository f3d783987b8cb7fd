import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { Card } from "../ui/parts";
import { bandsOf, Chart, ChartTable, Legend, type Line, nearest, through } from "./Chart";
import { ask, type Measure } from "./protocol";
import type { Session } from "./session";
import { useAnswer } from "./store";
import type { Trial } from "./trial";

const FIRST_EXTRA_INK = 5; // after the run's and the ghosts'

/** The learning curve, with the ghosts of earlier runs or else the bands of a trial. */
export function CurveView({ session, trial }: { session: Session; trial?: Trial }): JSX.Element {
  const { lesson, run, ghosts, snapshot } = session;
  const { unit, measures } = lesson;
  const [asTable, setAsTable] = useState(false);
  const setups = run && ghosts.length > 0 ? [run.setup, ...ghosts.map(({ setup }) => setup)] : undefined;
  const answer = useAnswer(setups, (setups) => ask("lesson_labels", { setups }));
  const labels = answer.stale ? [] : (answer.value?.labels ?? []);
  const points = run?.points ?? [];

  const runs = (measure: number): Line[] => [
    { label: labels[0] ?? "This run", ink: 0, weight: "bold", ...through(points, measure) },
    ...ghosts.map(({ ink, points }, i): Line => {
      return { label: `Before: ${labels[i + 1] ?? "…"}`, ink, weight: "thin", ...through(points, measure) };
    }),
  ];
  /** A chart of several measures: the first has the ghosts, and the others are further lines. */
  function chartOf(among: Measure[]): { measure: Measure; lines: Line[] }[] {
    const [measure, ...others] = among;
    if (!measure) return [];
    const extras = others.map((other, i): Line => {
      return {
        label: other.label,
        ink: FIRST_EXTRA_INK + i,
        weight: "thin",
        ...through(points, measures.indexOf(other)),
      };
    });
    return [{ measure, lines: [...runs(measures.indexOf(measure)), ...extras] }];
  }
  const inks = trial?.comparison?.groups.map(({ runs: [first = 0] }) => trial.curves[first]?.ink ?? 0) ?? [];
  const charts = trial?.comparison
    ? [{ measure: measures[0], lines: bandsOf(trial.comparison, trial.curves, inks) }]
    : [...chartOf(measures.filter(({ apart }) => !apart)), ...chartOf(measures.filter(({ apart }) => apart))];

  const marks = (trial?.comparison ? [] : (run?.progress.marks ?? [])).flatMap(({ point, label }) => {
    const [x, y] = [points[point]?.x, points[point]?.y[0]];
    return x === undefined || typeof y !== "number" ? [] : [{ x, y, label }];
  });
  const actions = (
    <>
      {ghosts.length > 0 && !trial && (
        <Button look="quiet" icon="bin" label="Clear the ghosts" onClick={() => session.clearGhosts()} />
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
    <Card title="Learning curve" actions={actions}>
      {charts.map((chart, i) => (
        <figure key={chart.measure.label} class={i === 0 ? "graph" : "graph minor"}>
          <figcaption class="hint">
            {chart.measure.label}, by {unit}
          </figcaption>
          {!asTable && chart.lines.length > 1 && <Legend lines={chart.lines.slice(i === 0 ? 0 : 1 + ghosts.length)} />}
          {asTable ? (
            <ChartTable {...chart} unit={unit} />
          ) : (
            <Chart
              {...chart}
              unit={unit}
              end={run?.started.total ?? 0}
              marks={i === 0 ? marks : []}
              cursor={snapshot === undefined ? undefined : points[snapshot]?.x}
              onPick={(x) => session.scrub(nearest(through(points).x, x))}
            />
          )}
        </figure>
      ))}
      <Snapshots session={session} />
    </Card>
  );
}

function Snapshots({ session }: { session: Session }): JSX.Element {
  const { run, snapshot, lesson } = session;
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
        onInput={(event) => session.scrub(event.currentTarget.valueAsNumber)}
      />
      <span class="hint" aria-hidden="true">
        {shown}
      </span>
    </div>
  );
}
