// What the agent has learned: its values and its policy, and what it makes of the state on show.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { fit, Scale } from "../chart/scale";
import { type Board, cellsOf, centre, gridBox, square, Tiles } from "../scenes/Grid";
import { brief } from "../scenes/trajectory";
import { Button } from "../ui/controls";
import { count, decimal, percent } from "../ui/format";
import { Card } from "../ui/parts";
import { Table } from "../ui/Table";
import { boardOf } from "./GridWorld";
import { MapView, mapRows } from "./MapView";
import type { Arms, Bars, GridValues, Learned } from "./protocol";
import { SceneBox, useSize } from "./SceneBox";
import { type Sources, useDisplayed } from "./WorldView";

const MOVES = ["left", "right", "up", "down"];
const TURNS = [180, 0, -90, 90];

export function LearnedView(sources: Sources): JSX.Element {
  const { learned, run } = sources.visit;
  const [asTable, setAsTable] = useState(false);
  const board = boardOf(sources.visit, run?.setup.grid);
  const toggle = (
    <Button
      look="quiet"
      icon={asTable ? "bars" : "table"}
      label={asTable ? "Show what is learned as a picture" : "Show what is learned as a table"}
      onClick={() => setAsTable(!asTable)}
    />
  );
  function picture(learned: Learned): JSX.Element {
    if (learned.kind === "arms") return <ArmsView {...learned} />;
    if (learned.kind === "bars") return <BarsView {...learned} />;
    if (learned.kind === "grid") return <ValuesView {...{ sources, board, learned }} />;
    return <MapView sources={sources} map={learned} />;
  }
  const rows = asTable && learned ? rowsOf(learned, board, sources) : [];
  const columns = Object.keys(rows[0] ?? {}).map((name) => ({ name, cell: (row: Row) => row[name] }));
  return (
    <Card title="What it has learned" actions={toggle}>
      {!learned && <div class="scene-box" />}
      {learned && (asTable ? <Table label="what is learned" rows={rows} columns={columns} /> : picture(learned))}
    </Card>
  );
}

type Row = Record<string, string>;

function rowsOf(learned: Learned, board: Board, { visit }: Sources): Row[] {
  if (learned.kind === "map") return mapRows(learned, visit.run?.started.actions ?? []);
  if (learned.kind === "bars") {
    return learned.values.map((value, i) => ({ Of: learned.labels[i] ?? "", [learned.caption]: decimal(value) }));
  }
  if (learned.kind === "arms") {
    return learned.estimates.map((estimate, i) => ({
      Machine: String(i + 1),
      Estimate: decimal(estimate),
      Truth: decimal(learned.means[i]),
      Pulls: count(learned.counts[i] ?? 0),
      "Next pull": percent(learned.probabilities[i]),
    }));
  }
  return cellsOf(board)
    .map(({ column, row }, i) => ({
      Column: String(column + 1),
      Row: String(row + 1),
      Value: decimal(learned.values[i]),
      Truth: learned.exact ? decimal(learned.exact[i]) : "",
      Move: MOVES.filter((_, move) => favoured(learned.policy[i] ?? [], move)).join(", "),
    }))
    .filter((_, i) => learned.values[i] !== null);
}

const favoured = (policy: number[], move: number): boolean => policy[move] === Math.max(...policy);

function ValuesView({ sources, board, learned }: { sources: Sources; board: Board; learned: GridValues }): JSX.Element {
  const { values, policy, exact, low, high } = learned;
  const ground = useMemo(() => <Tiles board={board} bare />, [board.rows.join()]);
  const cells = useMemo(
    () =>
      cellsOf(board).map(({ column, row }, i) => {
        const [value, truth, moves = []] = [values[i], exact?.[i], policy[i]];
        if (typeof value !== "number") return null;
        // The root keeps small values in sight.
        const depth = 0.6 * Math.sqrt(Math.min(1, Math.abs(value) / (Math.max(-low, high) || 1)));
        const undecided = moves.every((_, move) => favoured(moves, move));
        return (
          <g key={i} transform={centre(column, row)}>
            <rect {...square} class={value < 0 ? "loss" : "gain"} fill-opacity={depth} />
            <text class="value" y={-9}>
              {brief(value)}
            </text>
            {typeof truth === "number" && (
              <text class="value" y={11}>
                ({brief(truth)})
              </text>
            )}
            {TURNS.filter((_, move) => !exact && !undecided && favoured(moves, move)).map((turn) => (
              <path
                key={turn}
                class="arrow"
                d="M-2 0H6M6 -2.5l3.5 2.5l-3.5 2.5z"
                transform={`translate(0 12) rotate(${turn})`}
              />
            ))}
          </g>
        );
      }),
    [learned],
  );
  return (
    <>
      <SceneBox box={gridBox(board)} label="The value of each cell, with arrows for its best moves" largestText={15}>
        {ground}
        <g>{cells}</g>
        <Here {...sources} />
      </SceneBox>
      <p class="hint">{exact ? "Estimated value (and the true one)" : "The value of each cell, and its best move"}</p>
    </>
  );
}

function Here(sources: Sources): JSX.Element | null {
  const { trajectory, step } = useDisplayed(sources);
  const [column, row = 0] = trajectory.states[Math.round(step)] ?? [];
  return column === undefined ? null : <rect class="here" {...square} transform={centre(column, row)} />;
}

function ArmsView({ estimates, means, counts, probabilities }: Arms): JSX.Element {
  const [min, max] = [Math.min(0, ...estimates, ...means), Math.max(0, ...estimates, ...means)];
  const percent = new Scale(fit([min, max], { min }, 0.1), false, 0, 100);
  return (
    <>
      <div class="arms" role="img" aria-label="Each machine's estimated and true payout, and how it is pulled">
        <div class="names">
          <i />
          <span>Estimate</span>
          <span>Pulls</span>
          <span>Next</span>
        </div>
        {estimates.map((estimate, i) => (
          <div key={i} class={favoured(probabilities, i) ? "favoured" : undefined}>
            <div class="gauge">
              <i style={{ height: `${percent.pixel(estimate)}%` }} />
              <u style={{ bottom: `${percent.pixel(means[i] ?? 0)}%` }} />
            </div>
            <b>{brief(estimate)}</b>
            <span>{counts[i]}</span>
            <span>{Math.round(100 * (probabilities[i] ?? 0))}%</span>
          </div>
        ))}
      </div>
      <p class="hint">Each bar is an estimate of a machine's payout, and its line the truth</p>
    </>
  );
}

function BarsView({ caption, labels, values }: Bars): JSX.Element {
  const [frame, { width, height, em }] = useSize();
  // The axis never shrinks, or the bars would stay as tall while their values fall.
  const highest = useRef(0);
  highest.current = Math.max(highest.current, ...values);
  const [left, top, bottom] = [2.8 * em, 0.6 * em, height - 1.6 * em];
  const scale = new Scale(fit([0, highest.current], { min: 0 }, 0.04), false, bottom, top);
  const y = (value: number): number => scale.pixel(value);
  const pitch = (width - left) / values.length;
  const every = Math.ceil((3.5 * em) / pitch);
  return (
    <>
      <div ref={frame} class="chart">
        {width > 0 && (
          <svg role="img" aria-label={caption}>
            {scale.ticks(3.5 * em).map((value) => (
              <g key={value} transform={`translate(0 ${y(value)})`}>
                <path class="rule" d={`M${left} 0H${width}`} />
                <text x={left - 0.5 * em} text-anchor="end">
                  {scale.label(value)}
                </text>
              </g>
            ))}
            {values.map((value, i) => (
              <g key={i} transform={`translate(${left + i * pitch} 0)`}>
                <rect class="gain" y={y(value)} width={0.8 * pitch} height={Math.max(0, bottom - y(value))} />
                {i % every === 0 && i + every / 2 < values.length && <text y={bottom + em}>{labels[i]}</text>}
              </g>
            ))}
          </svg>
        )}
      </div>
      <p class="hint">{caption}</p>
    </>
  );
}
