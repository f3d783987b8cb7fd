import { Component, type JSX } from "preact";
import { useState } from "preact/hooks";
import { ticksAround } from "../chart/scale";
import { Button } from "../ui/controls";
import { count, decimal, plural, sentence } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Card } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import { useFilter } from "./Filter";
import { NOTABLE, type Row } from "./messages";
import type { StandingsProps } from "./Standings";
import { conditionsOf, LEADERS, NOTABLE_TABS, scoreWriter, shortener } from "./words";

const PAGE = 500;
const TICKS = 3;

/** How many of the first rows the axis spans. */
const scales = [
  { value: "5", label: "Top 5" },
  { value: String(LEADERS), label: `Top ${LEADERS}` },
  { value: "Infinity", label: "All" },
];

const tags: Partial<Record<Row["state"], string>> = {
  winner: "winner",
  tied: "tied",
  dropped: "dropped",
  failed: "failed",
};

/** Round numbers that span the rows' intervals. Being round, they stand still while the intervals move. */
function ticksOver(rows: Row[]): number[] {
  const ends = rows.flatMap(({ low, score, high }) => [low, score, high].map(Number)).filter(Number.isFinite);
  if (ends.length === 0) return [];
  const margin = Math.min(...ends) === Math.max(...ends) ? Math.abs(Math.max(...ends)) / 100 || 1 : 0;
  return ticksAround([Math.min(...ends) - margin, Math.max(...ends) + margin], TICKS);
}

export function Leaderboard({
  board,
  total = board.rows.length,
  running,
  onOpen,
  actions,
}: StandingsProps): JSX.Element {
  const { rows, settings, race, round, rounds, verdict } = board;
  const [scale, setScale] = useState(String(LEADERS));
  const [most, setMost] = useState(PAGE);
  const filter = useFilter();
  const passing = rows.map((row, i) => ({ row, rank: i + 1 })).filter(({ row }) => filter.passes(row.name));
  const shown = passing.slice(0, most);
  const ticks = ticksOver(shown.slice(0, Number(scale)).map(({ row }) => row));
  const [from = 0, to = 1] = [ticks[0], ticks.at(-1)];
  const place = (value: unknown): number => Math.round((1000 * (Number(value) - from)) / (to - from)) / 10;
  const [write, short] = [scoreWriter(rows), shortener(rows)];
  const leader = place(rows[0]?.score);

  const note = [
    race && !verdict && round > 0 && `round ${round} of ${rounds}`,
    `${race ? "up to " : ""}${plural(settings.episodes ?? 0, "episode")} each`,
    ...conditionsOf(settings),
  ];
  return (
    <Card title="Leaderboard" note={note.filter(Boolean).join(" · ")} actions={actions}>
      {total > 5 && (
        <div class="row board-tools">
          {filter.field}
          <p class="hint">{`${count(shown.length)} of ${count(total)} shown`}</p>
          {passing.length > most && (
            <Button look="quiet" onClick={() => setMost(most + PAGE)}>
              Show more
            </Button>
          )}
          <span class="hint">Axis</span>
          <Tabs label="The axis spans" value={scale} options={scales} onChange={setScale} />
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes focus */}
      <section class="scroll board" aria-label="Table of checkpoints" tabIndex={0}>
        <table style={{ "--leader": `${leader >= 0 && leader <= 100 ? leader : -999}%` }}>
          <thead>
            <tr>
              <th scope="col" class="number rank">
                #
              </th>
              <th scope="col">Checkpoint</th>
              <th scope="col" class="number">
                {board.lower_is_better ? "Pose error (m)" : "Mean return"}
              </th>
              <th scope="col" class="interval">
                95% interval
                <span class="axis" aria-hidden="true">
                  {ticks.map((tick) => (
                    <span key={tick} style={{ left: `${place(tick)}%` }}>
                      {decimal(tick)}
                    </span>
                  ))}
                </span>
              </th>
              {["Episodes", ...NOTABLE_TABS.map(({ label }) => label)].map((name) => (
                <th key={name} scope="col" class="number roomy">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map(({ row, rank }) => (
              <Line
                key={row.index}
                onOpen={onOpen}
                cells={{
                  index: row.index,
                  rank: row.episodes > 0 ? count(rank) : "",
                  name: short(row.name),
                  state: row.state === "done" && verdict ? "beaten" : row.state,
                  tag: tags[row.state] ?? (row.partial && !running ? "partial" : ""),
                  error: row.error && sentence(row.error),
                  score: write(row.score),
                  interval: Number.isFinite(Number(row.low)) ? `${write(row.low)} to ${write(row.high)}` : "",
                  places: [row.low, row.score, row.high].map(place),
                  episodes: count(row.episodes),
                  notable: NOTABLE.map((which) => row.notable && decimal(row.notable[which].score)),
                }}
              />
            ))}
          </tbody>
        </table>
      </section>
      <p class="hint">
        {total > 1 &&
          !verdict?.unpaired &&
          "All play the same episodes, so paired tests can tell apart two whose intervals overlap. "}
        {!!verdict?.indistinguishable?.length && "Tied means not distinguishable from the winner. "}
        {board.lower_is_better && "Lower is better. "}
        {onOpen &&
          !board.rows[0]?.no_replay &&
          "Choose a checkpoint, or its worst, median or best episode, to replay it."}
      </p>
    </Card>
  );
}

interface LineProps extends Pick<StandingsProps, "onOpen"> {
  cells: Pick<Row, "index" | "error"> &
    Record<"state" | "rank" | "name" | "tag" | "score" | "interval" | "episodes", string> & {
      /** Of the interval's ends and the mean between them, in per cent of the axis. */
      places: number[];
      notable: (string | undefined)[];
    };
}

/** Most of 500 rows stay as they are from one report to the next, and are not drawn again. */
class Line extends Component<LineProps> {
  override shouldComponentUpdate(next: LineProps): boolean {
    return JSON.stringify(next.cells) !== JSON.stringify(this.props.cells) || next.onOpen !== this.props.onOpen;
  }

  override render({ cells, onOpen }: LineProps): JSX.Element {
    const { index, name, notable } = cells;
    return (
      <tr data-state={cells.state}>
        <td class="number rank">{cells.rank}</td>
        <th scope="row">
          {onOpen ? (
            <button type="button" onClick={() => onOpen(index, "median")}>
              {name}
            </button>
          ) : (
            name
          )}
          {cells.tag && <span class="tag">{cells.tag}</span>}
          {cells.error && <small>{cells.error}</small>}
        </th>
        <td class="number">{cells.score}</td>
        <td class="interval" title={cells.interval}>
          <span class="unseen">{cells.interval}</span>
          <Interval places={cells.places} />
        </td>
        <td class="number roomy">{cells.episodes}</td>
        {NOTABLE.map((which, i) => (
          <td key={which} class="number roomy">
            {onOpen && notable[i] ? (
              <button
                type="button"
                class="episode"
                aria-label={`${notable[i]}: replay the ${which} episode of ${name}`}
                onClick={() => onOpen(index, which)}
              >
                {notable[i]}
              </button>
            ) : (
              notable[i]
            )}
          </td>
        ))}
      </tr>
    );
  }
}

/** A mean that lies beyond the axis is an arrow at its edge. */
function Interval({ places: [low = 0, mean = 0, high = 0] }: { places: number[] }): JSX.Element {
  const clip = (place: number): number => Math.max(0, Math.min(place, 100));
  const beyond = mean < 0 ? "left" : mean > 100 ? "right" : undefined;
  return (
    <span class="track" data-beyond={beyond}>
      {high >= 0 && low <= 100 && (
        <span class="whisker" style={{ left: `${clip(low)}%`, right: `${100 - clip(high)}%` }} />
      )}
      {beyond ? <Icon name={beyond} /> : !Number.isNaN(mean) && <span class="mean" style={{ left: `${mean}%` }} />}
    </span>
  );
}
