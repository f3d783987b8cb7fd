import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { OutcomeCards } from "../evaluate/OutcomeCards";
import type { View } from "../protocol/go/jobs";
import type { ServerPeer } from "../protocol/server";
import { ShareVerdict } from "../share/results";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { count, sentence } from "../ui/format";
import { Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { CheckpointDialog, type OpenedRow, useOpenedRow } from "./CheckpointDialog";
import { type Board, hasEnded, type Job } from "./messages";
import { ask, useOutcome, useRequest, useStoredPolicy } from "./requests";
import { PartialResults, Standings } from "./Standings";
import { TrainingJob, type TrainingProps } from "./TrainingJob";
import { paceOf, stateOf, submitted, unitOf } from "./words";

type Props = Omit<TrainingProps, "job" | "sessions"> & { id: string };

/** The job that the address names, followed for as long as it runs. */
export function OpenJob({ id, ...props }: Props): JSX.Element {
  const { server } = props;
  const { body, failure } = useRequest(server, "watch", { id });
  // A report lacks the standing while the job has no leader, as after a restart. The last one then stays.
  const last = useRef<Omit<View, "job">>({});
  last.current = { board: body?.board ?? last.current.board, sessions: body?.sessions ?? last.current.sessions };
  if (failure) return <Notice error>{failure}</Notice>;
  if (!body) return <p class="muted">Opening the job…</p>;
  const { job } = body;
  const { board, sessions } = last.current;
  return (
    <>
      <Heading server={server} job={job} board={board} />
      {board && <Comparison server={server} job={job} board={board} />}
      {job.kind === "training" && <TrainingJob {...props} job={job} sessions={sessions ?? []} />}
    </>
  );
}

function Heading({ server, job, board }: { server: ServerPeer; job: Job; board?: Board }): JSX.Element {
  const { id, title, done, total } = job;
  const { busy, failure, run } = useAction();
  const ended = hasEnded(job);
  async function remove(): Promise<void> {
    if (!confirm(`Delete ${title}, with all that it has produced?`)) return;
    await ask(server, "delete", { id });
    location.replace("#jobs");
  }
  async function stop(): Promise<void> {
    await ask(server, "stop", { id });
  }
  const action = (
    <Button
      look="quiet"
      icon={ended ? "bin" : "ban"}
      disabled={busy || job.state === "stopping"}
      onClick={() => run(ended ? remove : stop)}
    >
      {ended ? "Delete" : "Stop"}
    </Button>
  );
  const bound = job.state === "done" ? "" : ` of ${board?.race ? "at most " : ""}${count(total)}`;
  const facts = [`${count(done)}${bound} ${unitOf(job)}`, paceOf(job)];
  return (
    <section class="card job-head" aria-label="Job">
      <div class="card-head">
        <h2>{title}</h2>
        <p class="tag" role="status" data-state={job.failed_sessions ? "failed" : job.state}>
          {stateOf(job)}
        </p>
        <div class="row">{action}</div>
      </div>
      <div class="meter">
        {!ended && <progress aria-label="Progress of the job" value={done} max={total || 1} />}
        <p class="hint spread">
          <span>{facts.filter(Boolean).join(" · ")}</span>
          <span>{[job.where?.join("; "), submitted(job)].filter(Boolean).join(" · ")}</span>
        </p>
      </div>
      {(failure ?? job.error) && <Notice error>{failure ?? sentence(job.error)}</Notice>}
      {job.stalled && <Notice error>{sentence(job.stalled)}</Notice>}
      {ended && job.partial && <PartialResults board={board} />}
    </section>
  );
}

function Comparison({ server, job, board }: { server: ServerPeer; job: Job; board: Board }): JSX.Element {
  const { opened, onOpen } = useOpenedRow(board);
  const only = board.rows.length === 1 ? board.rows[0] : undefined;
  const { outcome } = useOutcome(server, job, board, only, useStoredPolicy(server, only).policy);
  const { busy, failure, run } = useAction();
  const save = async (): Promise<void> =>
    download("leaderboard.csv", (await ask(server, "table", { id: job.id })).data);
  const actions = (
    <>
      <Button look="quiet" icon="download" disabled={busy} onClick={() => run(save)}>
        Table as CSV
      </Button>
      {hasEnded(job) && <ShareVerdict board={board} title={job.title} />}
    </>
  );
  return (
    <>
      {failure && <Notice error>{failure}</Notice>}
      <Standings board={board} running={!hasEnded(job)} onOpen={onOpen} actions={actions} />
      {outcome && <OutcomeCards outcome={outcome} />}
      {opened && <StoredCheckpoint {...opened} server={server} job={job} board={board} />}
    </>
  );
}

function StoredCheckpoint({
  server,
  job,
  board,
  ...opened
}: OpenedRow & { server: ServerPeer; job: Job; board: Board }): JSX.Element {
  const stored = useStoredPolicy(server, opened.row);
  const all = useOutcome(server, job, board, opened.tab === "all" ? opened.row : undefined, stored.policy);
  return <CheckpointDialog {...opened} {...stored} board={board} running={!hasEnded(job)} all={all} />;
}
