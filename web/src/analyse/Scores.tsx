import type { JSX } from "preact";
import type { Estimate, Report, Run } from "../protocol/report";
import { count, decimal, sentence } from "../ui/format";
import { Card, Notice } from "../ui/parts";
import { Table } from "../ui/Table";

function Interval({ estimate: { point, low, high } }: { estimate: Estimate }): JSX.Element {
  return (
    <>
      {decimal(point)}
      {low !== null && <span class="muted">{` (${decimal(low)} to ${decimal(high)})`}</span>}
    </>
  );
}

const aggregateNames = [
  ["iqm", "Interquartile mean"],
  ["median", "Median"],
  ["mean", "Mean"],
  ["optimality_gap", "Optimality gap"],
] as const;

function budgets({ scoring }: Report): string {
  const each = Object.entries(scoring.budgets);
  const [only, another] = new Set(each.map(([, budget]) => budget));
  if (only === undefined) return "";
  if (another === undefined) return ` Budget: ${decimal(only)}.`;
  return ` Budgets: ${each.map(([task, budget]) => `${task} ${decimal(budget)}`).join("; ")}.`;
}

export function Scores({ report }: { report: Report }): JSX.Element {
  const { scoring } = report;
  const scores = report.groups.flatMap(({ name, tasks }) => tasks.map((task) => ({ name, ...task })));
  const aggregates = Object.entries(report.aggregates);
  const improvements = Object.entries(report.probability_of_improvement);
  return (
    <Card title="Scores" note={`${count(100 * scoring.confidence)}% intervals`}>
      <Table
        label="scores"
        rows={scores}
        columns={[
          { name: "Group", kind: "prose", cell: (row) => row.name },
          { name: "Task", cell: (row) => row.task },
          { name: "Runs", kind: "number", cell: (row) => row.runs },
          { name: "Mean score", kind: "number", cell: (row) => <Interval estimate={row.mean} /> },
        ]}
      />
      <p class="hint">{`Score: ${scoring.method}.${budgets(report)}`}</p>
      {aggregates.length > 0 && (
        <>
          <h3>Across tasks</h3>
          <Table
            label="aggregates"
            rows={aggregates}
            columns={[
              { name: "Group", kind: "prose", cell: ([group]) => group },
              ...aggregateNames.map(([key, name]) => ({
                name,
                kind: "number" as const,
                cell: ([, row]: (typeof aggregates)[number]) => <Interval estimate={row[key]} />,
              })),
            ]}
          />
          <p class="hint">{`Normalisation: ${scoring.normalisation}. Stratified bootstrap of ${count(scoring.reps)} repetitions.`}</p>
        </>
      )}
      {improvements.length > 0 && (
        <details>
          <summary>Probability of improvement</summary>
          <Table
            label="probabilities of improvement"
            rows={improvements}
            columns={[
              { name: "Comparison", kind: "prose", cell: ([pair]) => pair },
              { name: "Probability", kind: "number", cell: ([, estimate]) => <Interval estimate={estimate} /> },
            ]}
          />
        </details>
      )}
      {report.notes.length > 0 && (
        <Notice>
          {report.notes.map((note) => (
            <p key={note}>{sentence(note)}</p>
          ))}
        </Notice>
      )}
    </Card>
  );
}

export function Runs({ report }: { report: Report }): JSX.Element {
  const missed = new Map(report.scoring.short.map(({ run, budget }) => [run, budget]));
  const curve = (run: Run): Run["series"][number] | undefined => run.series.find((series) => series.used);
  const score = (run: Run): string =>
    missed.has(run.name) ? `short of ${decimal(missed.get(run.name))}` : decimal(run.score);
  return (
    <Card title="Runs" note={count(report.runs.length)}>
      <Table
        label="runs"
        rows={report.runs}
        columns={[
          { name: "Run", kind: "prose", cell: (run) => run.name },
          { name: "Group", kind: "prose", cell: (run) => run.group },
          { name: "Task", cell: (run) => run.task },
          { name: "Seed", kind: "number", cell: (run) => run.seed },
          { name: "Column", cell: (run) => curve(run)?.y },
          { name: "Points", kind: "number", cell: (run) => decimal(curve(run)?.count) },
          { name: "Last x", kind: "number", cell: (run) => decimal(curve(run)?.last_x) },
          { name: "Last return", kind: "number", cell: (run) => decimal(curve(run)?.last_y) },
          { name: "Score", kind: "number", cell: score },
        ]}
      />
    </Card>
  );
}
