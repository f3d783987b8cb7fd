import type { JSX } from "preact";
import type { DroppedFile } from "../../worker/messages";
import { saveWithGraphs } from "../export/graphs";
import { MIMIC_ENV } from "../policy";
import { FULL, WorkerPeer } from "../protocol/worker";
import { Button } from "../ui/controls";
import { count, decimal, type Float, metres, sentence } from "../ui/format";
import { Card, Figures, Meter, Notice } from "../ui/parts";
import { Table } from "../ui/Table";
import { useAction } from "../ui/useAction";
import { lastScore, type Run, type Session } from "./run";
import type { Training } from "./useTraining";

const FAILURES_SHOWN = 3;

const score = (value?: Float): string => (value === "NaN" ? "–" : decimal(value));

/** How a run's score is named and written. */
const measures = {
  earned: { last: "Mean return", best: "Best mean return", short: "return", write: score },
  mimicked: { last: "Pose error", best: "Lowest pose error", short: "pose error", write: metres },
};

export const measureOf = (env?: string): typeof measures.earned =>
  env === MIMIC_ENV ? measures.mimicked : measures.earned;

const envOf = (run?: Run): string | undefined => run?.sessions.find(({ bodies }) => bodies[0])?.bodies[0]?.env;

export const sessionName = ({ trial, session }: Pick<Session, "trial" | "session">): string =>
  `Trial ${trial}, session ${session}`;

function phase({ run, trainer }: Training): string {
  if (!run) return "Ready";
  if (trainer) return trainer.paused ? "Paused" : "Training";
  if (run.sessions.every((session) => session.finished)) return "Finished";
  return run.sessions.some((session) => session.failure) ? "Failed" : "Stopped early";
}

interface Props {
  training: Training;
  onAnalyse(files: DroppedFile[]): void;
}

export function Progress({ training, onAnalyse }: Props): JSX.Element {
  const { run, place, work, failure } = training;
  const body = run?.sessions[place.session]?.bodies[place.body];
  const measure = measureOf(envOf(run));
  const failed = run?.sessions.filter((session) => session.failure) ?? [];
  const several = run !== undefined && (run.sessions.length > 1 || (run.sessions[0]?.bodies.length ?? 0) > 1);
  return (
    <Card
      title="Progress"
      note={
        <>
          {run && `${run.info.name}, seed ${run.info.seed} · `}
          <span role="status">{phase(training)}</span>
        </>
      }
      actions={run && <Actions run={run} training={training} onAnalyse={onAnalyse} />}
    >
      {failure && <Notice error>{failure}</Notice>}
      {failed.length > 0 && (
        <Notice error>
          {failed.slice(0, FAILURES_SHOWN).map((session) => (
            <p key={sessionName(session)}>{`${sessionName(session)}: ${sentence(session.failure)}`}</p>
          ))}
          {failed.length > FAILURES_SHOWN && <p>{count(failed.length - FAILURES_SHOWN)} more failed.</p>}
        </Notice>
      )}
      {!several && (
        <Figures
          items={[
            { name: "Environment steps", value: count(work.done) },
            { name: measure.last, value: measure.write(body && lastScore(body)), detail: "at the last evaluation" },
            { name: measure.best, value: measure.write(body?.bestScore), detail: "of all evaluations" },
          ]}
        />
      )}
      {run && <Meter label="Training" unit="steps" work={work} />}
      {several && <Sessions run={run} training={training} />}
    </Card>
  );
}

/** Saves a zip of a run's files, with its metrics and graphs. */
export async function downloadRun(folder: string, files: DroppedFile[]): Promise<void> {
  const worker = new WorkerPeer("packing", FULL);
  try {
    const { body, data } = await worker.request("archive", { source: worker.offer(files), folder, graphs: true })
      .result;
    await saveWithGraphs(`${folder}.zip`, data, body.zip);
  } finally {
    worker.close();
  }
}

function Actions({ run, training, onAnalyse }: Props & { run: Run }): JSX.Element {
  const { busy: packing, failure, run: pack } = useAction();
  const logged = run.sessions.some(({ bodies }) => bodies.some(({ checkpoints }) => checkpoints.length > 0));
  return (
    <>
      {!training.trainer && run.info.finished < run.info.sessions && (
        <Button look="quiet" icon="play" disabled={training.busy} onClick={training.proceed}>
          Continue
        </Button>
      )}
      <Button look="quiet" icon="curve" disabled={!logged} onClick={() => onAnalyse(run.listing(`${run.folder}/`))}>
        Analyse
      </Button>
      <Button
        look="quiet"
        icon="download"
        disabled={packing}
        onClick={() => pack(() => downloadRun(run.folder, run.listing()))}
      >
        {packing ? "Packing…" : "Download run"}
      </Button>
      {failure && <Notice error>{failure}</Notice>}
    </>
  );
}

/** A row for each body of each session. Its radio button puts that body on show. */
function Sessions({ run, training }: { run: Run; training: Training }): JSX.Element {
  const { trainer, place } = training;
  const { short, write } = measureOf(envOf(run));
  const rows = run.sessions.flatMap((session, index) =>
    (session.bodies.length > 0 ? session.bodies : [undefined]).map((body, i) => ({ session, index, body, i })),
  );
  const status = ({ session, index }: (typeof rows)[number]): string => {
    if (trainer?.active.has(index)) return trainer.paused ? "paused" : "training";
    if (session.finished) return "finished";
    if (session.failure) return "failed";
    return trainer ? "waiting" : "stopped";
  };
  return (
    <Table
      label="sessions of the run"
      rows={rows}
      columns={[
        {
          name: "On show",
          cell: ({ session, index, body, i }) => (
            <label class="keyed pick">
              <input
                type="radio"
                name="watched"
                checked={index === place.session && i === place.body}
                onChange={() => training.watch({ session: index, body: i })}
              />
              {sessionName(session)}
              {body?.name && `, ${body.name}`}
            </label>
          ),
        },
        { name: "Environment", cell: ({ body }) => body?.env },
        { name: "Status", cell: status },
        {
          name: "Progress",
          cell: ({ session }) => (
            <progress aria-label={sessionName(session)} value={session.frames} max={session.total} />
          ),
        },
        { name: "Steps", kind: "number", cell: ({ session }) => count(session.frames) },
        { name: `Last ${short}`, kind: "number", cell: ({ body }) => write(body && lastScore(body)) },
        { name: `Best ${short}`, kind: "number", cell: ({ body }) => write(body?.bestScore) },
      ]}
    />
  );
}
