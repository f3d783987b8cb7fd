import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "../ui/controls";
import { count, decimal, percent, plural, sentence } from "../ui/format";
import { Card, Figures, Notice } from "../ui/parts";
import { useCopy } from "../ui/useCopy";
import { Leaderboard } from "./Leaderboard";
import type { Board, Notable, Row, Verdict } from "./messages";
import { scoreWriter, shortener } from "./words";

const NAMED = 5;

export interface StandingsProps {
  board: Board;
  /** How many checkpoints played, if the board has only the best of them. */
  total?: number;
  /** Whether its job is still under way. */
  running?: boolean;
  /** Makes names and episodes buttons. */
  onOpen?(index: number, episode: Notable): void;
  /** Buttons for the leaderboard's heading. */
  actions?: ComponentChildren;
}

/** The verdict, if there is one, and the leaderboard. They need no server. */
export function Standings(props: StandingsProps): JSX.Element {
  const { verdict, rows, notices } = props.board;
  const winner = rows.find(({ index }) => index === verdict?.winner);
  return (
    <>
      {notices?.map((notice) => (
        <Notice key={notice}>{sentence(notice)}</Notice>
      ))}
      {verdict && winner && <VerdictCard {...props} verdict={verdict} winner={winner} />}
      <Leaderboard {...props} />
    </>
  );
}

export function PartialResults({ board }: { board?: Board }): JSX.Element {
  return (
    <Notice>
      These results are partial, since the job did not run to its end.
      {(board?.rows.length ?? 0) > 1 &&
        " There is no verdict, and checkpoints may have played different numbers of episodes."}
    </Notice>
  );
}

function VerdictCard(props: StandingsProps & { verdict: Verdict; winner: Row }): JSX.Element {
  const { board, total = board.rows.length, onOpen, verdict, winner } = props;
  const { fresh, undecided, confidence, episodes_played: played } = verdict;
  const [write, short] = [scoreWriter(board.rows), shortener(board.rows)];
  const unit = board.lower_is_better ? " m" : "";
  const others = total - board.rows.filter(({ state }) => state === "failed").length - 1;
  const indexes = new Set(verdict.indistinguishable ?? []);
  const named = board.rows.filter(({ index }) => indexes.has(index)).slice(0, NAMED);
  const [tied, worse] = [indexes.size, others - indexes.size];
  const sure = `With ${percent(confidence)} confidence`;
  const list = [
    ...named.map(({ name }) => short(name)),
    ...(tied > named.length ? [`${count(tied - named.length)} more`] : []),
  ];
  const open = onOpen && (
    <Button look="quiet" icon="play" onClick={() => onOpen(winner.index, "median")}>
      Replay or download
    </Button>
  );
  return (
    <Card title="Verdict" actions={open}>
      <div class="verdict" role="status">
        <p>
          <strong>{short(winner.name)}</strong> {tied === 0 ? "is the best of" : "wins among"}{" "}
          {plural(others + 1, "checkpoint")}
          {tied === 0 ? "." : ", but not clearly."}
        </p>
        <p class="muted">
          {tied === 0
            ? `${sure}, ${others === 1 ? "the other is" : "all the others are"} worse.`
            : `${count(tied)} cannot be told from it, and may be as good or better: ${new Intl.ListFormat("en-GB").format(list)}.`}
          {tied > 0 && worse > 0 && ` ${sure}, the other ${worse === 1 ? "one is" : `${count(worse)} are`} worse.`}
          {undecided > 0 && ` The race dropped ${count(undecided)} undecided, to bound its cost.`}
        </p>
      </div>
      <Figures
        items={[
          {
            name: "Score on fresh seeds",
            value: write(fresh.score) + unit,
            detail: `the one to report; standard error ${write(fresh.standard_error)} on ${plural(fresh.episodes, "episode")} of seed ${fresh.seed}`,
          },
          {
            name: "Score that won",
            value: write(winner.score) + unit,
            detail: "flattering on average, since luck helps to win",
          },
          {
            name: "Not distinguishable",
            value: count(tied),
            detail: `of ${plural(others, "other")}, by ${verdict.unpaired ? "unpaired" : "paired"} tests`,
          },
          {
            name: "Episodes played",
            value: decimal(played),
            detail: verdict.race
              ? `${percent(played / (total * fresh.episodes))} of the budget`
              : "with the fresh ones",
          },
        ]}
      />
      <Hash label="SHA-256 of the winner's file" hash={winner.sha256} />
    </Card>
  );
}

export function Hash({ label, hash = "" }: { label: string; hash?: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const { copy, copied } = useCopy(field, hash);
  return (
    <div class="hash">
      <label>
        <span class="hint">{label}</span>
        <input ref={field} readOnly value={hash} />
      </label>
      <Button look="quiet" icon={copied ? "check" : "copy"} onClick={copy}>
        {copied ? "Copied" : "Copy hash"}
      </Button>
    </div>
  );
}
