import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Figure } from "../protocol/data";
import type { Report } from "../protocol/report";
import { Button, FileButton } from "../ui/controls";
import { download } from "../ui/download";
import { sentence } from "../ui/format";
import { Legend, Plot } from "../ui/Plot";
import { Card, Invitation, Meter, Notice } from "../ui/parts";
import { pickedFiles } from "./files";
import { ImportReport } from "./ImportReport";
import { LabTables } from "./LabTables";
import { Runs, Scores } from "./Scores";
import { Columns, columnsIn, Settings } from "./Settings";
import type { Analysis, Answer } from "./useAnalysis";

export function AnalyseView({ analysis }: { analysis: Analysis }): JSX.Element {
  const { shown, busy, failure } = analysis;
  // A large report is slow to draw, and the page is redrawn at every step of a training.
  const { report, figures } = shown ?? {};
  const curves = useMemo(() => figures && <Curves figures={figures} />, [figures]);
  const tables = useMemo(() => report && <Tables report={report} />, [report]);
  const imported = useMemo(() => report && <ImportReport title="Import report" report={report} />, [report]);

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
          <Meter label="Analysis" unit={busy.stage === "reading" ? "bytes" : undefined} work={busy.work} />
        </Card>
      )}
      {failure && (
        <Notice error>
          {failure.message} {shown && "The earlier analysis is still shown."}
        </Notice>
      )}
      {failure?.empty && <NotRead empty={failure.empty} onRetry={analysis.open} />}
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
  const troubled = shown.report.warnings.length > 0;
  return (
    <div class="view">
      <div class="stack">
        <Card title="Logs" note="read in this browser">
          <p role="status">{sentence(shown.report.import.summary)}</p>
          <div class="row fill">{pickers}</div>
          <p class="hint">Or drop them anywhere. They replace the logs shown.</p>
          <Button icon="download" onClick={() => download("report.json", JSON.stringify(shown.report, null, 2))}>
            Report as JSON
          </Button>
        </Card>
        <Settings report={shown.report} choices={analysis.choices} onChange={analysis.choose} />
      </div>
      <div class="stack">
        {status}
        {troubled && imported}
        {curves}
        {tables}
        {!troubled && imported}
      </div>
    </div>
  );
}

/** Shows why new files gave no run and, if they are tables, lets the user say which columns to read. */
function NotRead({ empty, onRetry }: { empty: Answer; onRetry: Analysis["open"] }): JSX.Element {
  const [choices, setChoices] = useState(empty.choices);
  return (
    <ImportReport title="Files not read" report={empty.report}>
      {columnsIn(empty.report).length > 0 && (
        <div class="fields">
          <Columns report={empty.report} choices={choices} onChange={setChoices} />
          <Button look="primary" onClick={() => onRetry(Promise.resolve(empty.files), choices)}>
            Read again
          </Button>
        </div>
      )}
    </ImportReport>
  );
}

function Curves({ figures }: { figures: Figure[] }): JSX.Element {
  return (
    <div class="tiles">
      {figures.map((figure) => (
        <Plot key={figure.title} figure={figure}>
          <Legend figure={figure} />
        </Plot>
      ))}
    </div>
  );
}

function Tables({ report }: { report: Report }): JSX.Element {
  return (
    <>
      <LabTables report={report} />
      <Scores report={report} />
      <Runs report={report} />
    </>
  );
}
