import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Figure } from "../protocol/data";
import type { Report } from "../protocol/report";
import { Button, FileButton } from "../ui/controls";
import { plural, sentence } from "../ui/format";
import { Legend, Plot, Swatch } from "../ui/Plot";
import { Card, Invitation, Meter, Notice } from "../ui/parts";
import { Scroll } from "../ui/Table";
import { pickedFiles } from "./files";
import { ImportReport, problems } from "./ImportReport";
import { LabTables } from "./LabTables";
import { Runs, Scores } from "./Scores";
import type { Analysis } from "./useAnalysis";

export function AnalyseView({ analysis }: { analysis: Analysis }): JSX.Element {
  const { shown, busy, failure } = analysis;
  // A large report is slow to draw, and the page is redrawn at every step of a training.
  const results = useMemo(() => shown && <Results {...shown} />, [shown]);
  const groups = useMemo(() => shown && <Groups {...shown} />, [shown]);

  const open = (files: File[]): void => analysis.open(pickedFiles(files));
  const pickers = (
    <>
      <FileButton pick="folder" icon="folder" look={shown ? undefined : "primary"} onFiles={open}>
        Open folder
      </FileButton>
      <FileButton pick="files" icon="file" onFiles={open}>
        Open files
      </FileButton>
    </>
  );
  const status = (
    <>
      {busy && (
        <Card
          title="Analysing"
          note={`${busy.stage}, in this browser`}
          actions={<Button onClick={analysis.cancel}>Cancel</Button>}
        >
          <Meter label="Analysis" unit={busy.stage === "reading" ? "bytes" : "parts"} work={busy.work} />
        </Card>
      )}
      {failure && (
        <Notice error>
          {failure.message} {shown && "The earlier analysis is still shown."}
        </Notice>
      )}
      {failure?.report && <ImportReport title="Files not read" report={failure.report} />}
    </>
  );

  if (!shown) {
    return (
      <div class="welcome">
        {status}
        <Invitation icon="curve" title="Drop training logs here">
          <p class="muted">
            Run folders, zips or single files: SLM Lab, TensorBoard, Stable-Baselines3, plain CSV and more. You get
            learning curves with a band across seeds, and the scores behind them.
          </p>
          <div class="row">{pickers}</div>
          <p class="hint">Your files stay on this computer. Nothing is uploaded.</p>
        </Invitation>
        <Card title="No logs at hand?">
          <p class="muted">
            <a href="#train">Train an agent now</a> and watch it learn to balance a pole, in this browser.
          </p>
        </Card>
      </div>
    );
  }
  return (
    <div class="view">
      <div class="stack">
        <Card title="Logs" note="read in this browser">
          <p role="status">{sentence(shown.report.import.summary)}</p>
          <div class="row fill">{pickers}</div>
          <p class="hint">Or drop them anywhere. They replace the logs shown.</p>
        </Card>
        {groups}
      </div>
      <div class="stack">
        {status}
        {results}
      </div>
    </div>
  );
}

type Shown = { report: Report; figures: Figure[] };

function Groups({ report, figures }: Shown): JSX.Element {
  const lines = new Map(figures.flatMap((figure) => figure.lines).map((line) => [line.name, line]));
  return (
    <Card title="Groups" note="runs that differ only in seed">
      <Scroll label="List of groups">
        <ul class="groups">
          {report.groups.map(({ name, runs, tasks }) => {
            const line = lines.get(name);
            return (
              <li key={name} class="keyed">
                {line && <Swatch line={line} />}
                <span>
                  {name}
                  <span class="muted">{`${plural(runs, "run")}, ${plural(tasks.length, "task")}`}</span>
                </span>
              </li>
            );
          })}
        </ul>
      </Scroll>
    </Card>
  );
}

function Results({ report, figures }: Shown): JSX.Element {
  const imported = <ImportReport title="Import report" report={report} />;
  const troubled = problems(report).length > 0;
  return (
    <>
      {troubled && imported}
      <div class="tiles">
        {figures.map((figure) => (
          <Plot key={figure.title} figure={figure}>
            <Legend figure={figure} />
          </Plot>
        ))}
      </div>
      <LabTables report={report} />
      <Scores report={report} />
      <Runs report={report} />
      {!troubled && imported}
    </>
  );
}
