import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import type { ServerPeer } from "../protocol/server";
import { Waiting } from "../share/Waiting";
import { PolicyPreview } from "../train/PolicyPreview";
import { downloadRun, measureOf, sessionName } from "../train/Progress";
import { folderName } from "../train/run";
import { Button } from "../ui/controls";
import { count, sentence } from "../ui/format";
import { Legend, Plot } from "../ui/Plot";
import { Card, Meter, Notice, type Work } from "../ui/parts";
import { Table } from "../ui/Table";
import { useAction } from "../ui/useAction";
import type { Job, JobSession, Offered } from "./messages";
import { ask } from "./requests";
import { fetchRun, useGlimpse } from "./runFiles";
import { stateOfSession } from "./words";

export interface TrainingProps {
  server: ServerPeer;
  job: Job;
  sessions: JobSession[];
  onAnalyse(files: DroppedFile[]): void;
  onCompare(checkpoints: Offered[]): void;
}

const nameOf = (session: JobSession): string => sessionName(session) + (session.body ? `, ${session.body}` : "");

export function TrainingJob({ server, job, sessions, onAnalyse, onCompare }: TrainingProps): JSX.Element {
  const [picked, pick] = useState<string>();
  const shown =
    sessions.find((session) => nameOf(session) === picked) ?? sessions.find(({ env }) => env) ?? sessions[0];
  const { busy, failure, run } = useAction();
  const [work, setWork] = useState<Work>();
  const fetching = useRef(new AbortController());
  useEffect(() => () => fetching.current.abort(), []);
  if (!shown) return <p class="muted">Waiting for the server to list the sessions…</p>;

  const folder = folderName(job.title.replace(/,.*/, "").replace(/[^\p{L}\p{N}-]+/gu, "_"), Date.parse(job.created));
  const withFiles = (wanted: (path: string) => boolean, use: (files: DroppedFile[]) => unknown): Promise<void> =>
    run(async () => {
      const control = new AbortController();
      fetching.current = control;
      try {
        const files = await fetchRun(server, job.id, wanted, control.signal, setWork);
        setWork(undefined);
        if (!control.signal.aborted) await use(files);
      } catch (error) {
        if (!control.signal.aborted) throw error;
      } finally {
        control.abort();
        setWork(undefined);
      }
    });
  const analyse = (): Promise<void> =>
    withFiles(
      (path) => /\.(csv|json)$/.test(path),
      (files) => onAnalyse(files.map(({ path, file }) => ({ path: `${folder}/${path}`, file }))),
    );
  const save = (): Promise<void> =>
    withFiles(
      () => true,
      (files) => downloadRun(folder, files),
    );
  const compare = (): Promise<void> =>
    run(async () => onCompare((await ask(server, "checkpoints", { job: job.id })).body.checkpoints));

  const searched = [...new Set(sessions.flatMap(({ settings = {} }) => Object.keys(settings)))].sort();
  const { short, write } = measureOf(shown.env);
  const actions = (
    <>
      <Button look="quiet" icon="target" disabled={busy || !sessions.some((s) => s.best || s.last)} onClick={compare}>
        Pick a checkpoint
      </Button>
      <Button look="quiet" icon="curve" disabled={busy} onClick={analyse}>
        Analyse
      </Button>
      <Button look="quiet" icon="download" disabled={busy} onClick={save}>
        Download run
      </Button>
    </>
  );
  return (
    <>
      {shown.env ? (
        <Learning key={nameOf(shown)} server={server} job={job} session={shown} />
      ) : (
        <p class="muted">{nameOf(shown)} has nothing to show, since it has not trained.</p>
      )}
      <Card title="Sessions" actions={actions}>
        {failure && <Notice error>{failure}</Notice>}
        {busy && !work && <Waiting>Preparing the files…</Waiting>}
        {work && (
          <div class="row fetching">
            <Meter label="Fetching the run" work={work} />
            <Button onClick={() => fetching.current.abort()}>Cancel</Button>
          </div>
        )}
        <Table
          label="sessions of the job"
          rows={sessions}
          columns={[
            {
              name: "On show",
              cell: (session) => (
                <label class="keyed pick">
                  <input
                    type="radio"
                    name="glimpsed"
                    checked={session === shown}
                    onChange={() => pick(nameOf(session))}
                  />
                  {nameOf(session)}
                </label>
              ),
            },
            { name: "State", cell: (session) => stateOfSession(session, job) },
            ...searched.map((path) => ({ name: path, cell: ({ settings }: JobSession) => settings?.[path] })),
            { name: "Environment", cell: ({ env }) => env },
            { name: "Steps", kind: "number", cell: ({ frames }) => count(frames) },
            { name: `Best ${short}`, kind: "number", cell: ({ best_score }) => write(best_score) },
            ...(sessions.some(({ blew_up }) => blew_up)
              ? [
                  {
                    name: "Unstable episodes",
                    kind: "number" as const,
                    cell: ({ blew_up = 0 }: JobSession) => count(blew_up),
                  },
                ]
              : []),
            { name: "Failure", kind: "prose", cell: ({ error }) => error && sentence(error) },
          ]}
        />
      </Card>
    </>
  );
}

function Learning({
  server,
  job,
  session,
}: Pick<TrainingProps, "server" | "job"> & { session: JobSession }): JSX.Element {
  const { env, frames } = session;
  const { figure, policy, failure } = useGlimpse(server, job.id, session, `${job.state} ${frames}`);
  return (
    <>
      {failure && <Notice error>{failure}</Notice>}
      <div class="tiles">
        <PolicyPreview env={env} policy={policy} visible />
        {figure ? (
          <Plot figure={figure} note={nameOf(session)}>
            <Legend figure={figure} />
          </Plot>
        ) : (
          <Card title="Learning curve">
            <p class="muted">Fetching the logs…</p>
          </Card>
        )}
      </div>
    </>
  );
}
