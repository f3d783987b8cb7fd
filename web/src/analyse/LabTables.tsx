import type { JSX } from "preact";
import type { Experiment, Report, Session, Trial } from "../protocol/report";
import { decimal } from "../ui/format";
import { Card } from "../ui/parts";
import { type Column, Table } from "../ui/Table";

/** The trial and session metrics of each SLM Lab folder. */
export function LabTables({ report }: { report: Report }): JSX.Element {
  return (
    <>
      {report.experiments.map((experiment, i) => (
        <Lab
          key={experiment.folder}
          experiment={experiment}
          name={report.experiments.length > 1 ? experiment.folder : experiment.spec_name}
          trials={report.trials.filter((trial) => trial.experiment === i)}
          sessions={report.sessions.filter((session) => session.experiment === i)}
        />
      ))}
    </>
  );
}

// Spaces let a heading wrap.
const metricColumns = (names: string[]): Column<Trial | Session>[] =>
  names.map((name) => ({ name: name.replaceAll("_", " "), kind: "number", cell: (row) => decimal(row.metrics[name]) }));

const setting = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? "–"));

interface LabProps {
  experiment: Experiment;
  name: string;
  trials: Trial[];
  sessions: Session[];
}

function Lab({ experiment, name, trials, sessions }: LabProps): JSX.Element {
  const order = experiment.trial_order ?? [];
  const ranked = trials.toSorted(
    (a, b) => a.kind.localeCompare(b.kind) || order.indexOf(a.trial) - order.indexOf(b.trial),
  );
  const searched = Object.entries(experiment.variables ?? {}).map(
    ([name, values]): Column<Trial> => ({ name, cell: (row) => setting(values[row.trial]) }),
  );
  const baselines = (experiment.baselines ?? []).map((b) => `${b.env} ${decimal(b.random_baseline)} (${b.source})`);
  return (
    <Card title={`SLM Lab metrics of ${name}`} note={experiment.generation}>
      {trials.length > 0 && (
        <>
          <h3>Trials{order.length > 1 && <span class="hint"> best first, by {experiment.sorted_by}</span>}</h3>
          <Table<Trial>
            label={`trials of ${name}`}
            rows={ranked}
            columns={[
              { name: "Trial", cell: (row) => row.trial },
              { name: "Log", cell: (row) => row.kind },
              { name: "Sessions", kind: "number", cell: (row) => row.sessions.length },
              ...searched,
              ...metricColumns(experiment.trial_metrics),
            ]}
          />
        </>
      )}
      <h3>Sessions</h3>
      <Table<Session>
        label={`sessions of ${name}`}
        rows={sessions}
        columns={[
          { name: "Trial", cell: (row) => row.trial },
          { name: "Session", cell: (row) => row.session },
          { name: "Body", cell: (row) => row.body },
          { name: "Log", cell: (row) => row.kind },
          { name: "Rows", kind: "number", cell: (row) => decimal(row.rows) },
          ...metricColumns(experiment.session_metrics),
        ]}
      />
      {baselines.length > 0 && <p class="hint">Measured against a random policy's return: {baselines.join("; ")}.</p>}
    </Card>
  );
}
