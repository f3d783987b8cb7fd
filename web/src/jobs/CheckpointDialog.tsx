import type { JSX } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";
import { NoReplay } from "../envs/NoReplay";
import { savedName } from "../evaluate/exchange";
import { OutcomeCards } from "../evaluate/OutcomeCards";
import type { Outcome } from "../evaluate/outcome";
import { SaveONNX } from "../evaluate/SaveONNX";
import type { Policy } from "../policy";
import { ShareReplay } from "../share/results";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/download";
import { count, decimal, metres, sentence } from "../ui/format";
import { Notice } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import type { Board, Notable, Row } from "./messages";
import { Replay } from "./Replay";
import { settingsOf } from "./requests";
import { Hash } from "./Standings";
import { NOTABLE_TABS, scoreWriter } from "./words";

export type Tab = Notable | "all";

/** The row whose dialog is open. */
export interface OpenedRow {
  row: Row;
  tab: Tab;
  onTab(tab: Tab): void;
  onClose(): void;
}

export function useOpenedRow(board: Board): { opened?: OpenedRow; onOpen(index: number, tab: Tab): void } {
  const [choice, setChoice] = useState<{ index: number; tab: Tab }>();
  const onOpen = useCallback((index: number, tab: Tab) => setChoice({ index, tab }), []);
  const row = board.rows.find(({ index }) => index === choice?.index);
  if (!choice || !row) return { onOpen };
  const onTab = (tab: Tab): void => onOpen(row.index, tab);
  return { onOpen, opened: { row, tab: choice.tab, onTab, onClose: () => setChoice(undefined) } };
}

interface Props extends OpenedRow {
  board: Board;
  running: boolean;
  policy?: Policy;
  failure?: string;
  /** The result over all its episodes, where one is kept. */
  all?: { outcome?: Outcome; failure?: string };
}

/** One row of a leaderboard: its episodes, its metrics and its file. */
export function CheckpointDialog({
  board,
  running,
  row,
  policy,
  failure,
  all,
  tab,
  onTab,
  onClose,
}: Props): JSX.Element {
  // While the job runs, other episodes become its worst and best. The one being watched stays.
  const notable = useMemo(() => row.notable, [tab, !row.notable]);
  const chosen = tab === "all" ? undefined : notable?.[tab];
  const tabs = [...NOTABLE_TABS, ...(all && !running ? [{ value: "all" as const, label: "All" }] : [])];
  const trouble = failure ?? all?.failure ?? (row.error && sentence(row.error));
  const write = scoreWriter([row]);
  const settings = settingsOf(board, row);
  const replay = policy &&
    chosen &&
    !row.no_replay && { policy, settings, episode: chosen.episode, earned: chosen.return };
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
        <p class="muted">It has no episode to replay{running && " yet"}.</p>
      )}
      {replay && <Replay {...replay} />}
      {chosen && row.no_replay && <NoReplay episode={chosen.episode} seed={settings.seed} />}
      {all?.outcome && <OutcomeCards outcome={all.outcome} />}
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
