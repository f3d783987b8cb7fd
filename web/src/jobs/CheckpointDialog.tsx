import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { savedName } from "../evaluate/exchange";
import { OutcomeCards } from "../evaluate/OutcomeCards";
import { SaveONNX } from "../evaluate/SaveONNX";
import type { ServerPeer } from "../protocol/server";
import { ShareReplay } from "../share/results";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/download";
import { count, decimal, metres, sentence } from "../ui/format";
import { Notice } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import { type Board, hasEnded, type Job, NOTABLE, type Notable, type Row } from "./messages";
import { Replay } from "./Replay";
import { settingsOf, useOutcome, useStoredPolicy } from "./requests";
import { Hash } from "./Standings";
import { NOTABLE_NAMES, scoreWriter } from "./words";

export type Tab = Notable | "all";

interface Props {
  server: ServerPeer;
  job: Job;
  board: Board;
  row: Row;
  tab: Tab;
  onTab(tab: Tab): void;
  onClose(): void;
}

/** One row of a leaderboard: its episodes, its metrics and its file. */
export function CheckpointDialog({ server, job, board, row, tab, onTab, onClose }: Props): JSX.Element {
  const { policy, failure } = useStoredPolicy(server, row);
  const result = useOutcome(server, job, board, tab === "all" ? row : undefined, policy);
  // While the job runs, other episodes become its worst and best. The one being watched stays.
  const notable = useMemo(() => row.notable, [tab, !row.notable]);
  const chosen = tab === "all" ? undefined : notable?.[tab];
  const tabs = [
    ...NOTABLE.map((value) => ({ value, label: NOTABLE_NAMES[value] })),
    ...(hasEnded(job) ? [{ value: "all" as const, label: "All" }] : []),
  ];
  const trouble = failure ?? result.failure ?? (row.error && sentence(row.error));
  const write = scoreWriter([row]);
  const settings = settingsOf(board, row);
  const replay = policy && chosen && { policy, settings, episode: chosen.episode, earned: chosen.return };
  return (
    <Dialog title={row.name} wide onClose={onClose}>
      {trouble && <Notice error>{trouble}</Notice>}
      {notable ? (
        <div class="row board-tools">
          <Tabs label="Episodes" value={tab} options={tabs} onChange={onTab} />
          <p class="hint">
            {chosen &&
              (board.lower_is_better ? `Pose error ${metres(chosen.score)}` : `Return ${decimal(chosen.score)}`)}
          </p>
          {replay && <ShareReplay {...replay} />}
        </div>
      ) : (
        <p class="muted">It has no episode to replay{hasEnded(job) ? "" : " yet"}.</p>
      )}
      {replay && <Replay {...replay} />}
      {result.outcome && <OutcomeCards outcome={result.outcome} />}
      <div class="stack tight checkpoint-file">
        <p class="hint">
          {row.episodes > 1 &&
            `${board.lower_is_better ? "Pose error" : "Mean return"} ${write(row.score)} on ${count(row.episodes)} episodes, 95% interval ${write(row.low)} to ${write(row.high)}. `}
          {row.env}
          {row.frames > 0 && `, trained for ${count(row.frames)} steps`}. {row.notices?.map(sentence).join(" ")}
        </p>
        <Hash label="SHA-256 of its file" hash={row.sha256} />
        {policy && (
          <div class="row">
            <Button icon="download" onClick={() => download(savedName(policy, "safetensors"), policy.file)}>
              Download policy
            </Button>
            <SaveONNX policy={policy} />
          </div>
        )}
      </div>
    </Dialog>
  );
}
