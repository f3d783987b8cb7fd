// A grid world, in which a cell is CELL units wide. A state is a column and a row, counted from the top left.
import type { JSX } from "preact";
import type { Tile } from "../protocol/go/demo";
import { signed, type TrajectoryStep } from "./trajectory";

export const CELL = 50;
const TRAIL = 60; // steps

export interface Board {
  rows: string[];
  tiles: Tile[];
}

export const gridBox = ({ rows }: Board): number[] => [
  -2,
  -2,
  (rows[0]?.length ?? 0) * CELL + 4,
  rows.length * CELL + 4,
];

/** Row by row. */
export const cellsOf = ({ rows, tiles }: Board): { column: number; row: number; tile?: Tile }[] =>
  rows.flatMap((line, row) =>
    [...line].map((symbol, column) => ({ column, row, tile: tiles.find((tile) => tile.symbol === symbol) })),
  );

/** Moves the origin to the middle of a cell. */
export const centre = (column: number, row: number): string =>
  `translate(${(column + 0.5) * CELL} ${(row + 0.5) * CELL})`;

export const square = { x: 1 - CELL / 2, y: 1 - CELL / 2, width: CELL - 2, height: CELL - 2, rx: 5 };

/** The goals that are not flags, by their labels. */
const prizes: Record<string, JSX.Element> = {
  Coin: <circle class="prize" cy={-10} r={7} />,
  Treasure: <path class="prize" d="M-12 -1V-12q0 -7 7 -7h10q7 0 7 7V-1zM-12 -11h24M0 -13v6" />,
};

/** One tile, around the origin. Its reward is written on it unless plain floor pays the same. */
export function Ground({ tile, tiles, bare }: { tile?: Tile; tiles: Tile[]; bare?: boolean }): JSX.Element {
  const reward = tile?.reward ?? 0;
  const extra = reward - (tiles.find(({ kind }) => kind === "floor")?.reward ?? 0);
  const exit = extra < 0 ? "pit" : extra > 0 || reward < 0 ? "goal" : "door";
  const look = tile?.kind === "exit" ? exit : (tile?.kind ?? "floor");
  const written = tile?.kind === "exit" ? extra !== 0 || reward === 0 : extra !== 0 && look === "floor" && !bare;
  return (
    <g class={`tile ${look}`}>
      <rect {...square} />
      {look === "start" && !bare && <circle r={17} />}
      {(look === "goal" || look === "door") &&
        (prizes[tile?.label ?? ""] ?? <path d={written ? "M-5 0V-19l14 5l-14 5" : "M-7 14V-14l20 7l-20 7"} />)}
      {look === "pit" && <path d="M-15 -4l5 -12l5 8l5 -10l5 10l5 -8l5 12z" />}
      {written && <text y={tile?.kind === "exit" ? 12 : 0}>{signed(reward)}</text>}
    </g>
  );
}

/** With `bare`, the floor is left clear for values to be written on. */
export function Tiles({ board, bare }: { board: Board; bare?: boolean }): JSX.Element {
  return (
    <>
      {cellsOf(board).map(({ column, row, tile }) => (
        <g key={`${column} ${row}`} transform={centre(column, row)}>
          <Ground tile={tile} tiles={board.tiles} bare={bare} />
        </g>
      ))}
    </>
  );
}

const adjacent = ([a = 0, b = 0]: number[], [c = 0, d = 0]: number[]): boolean =>
  Math.abs(a - c) + Math.abs(b - d) <= 1;

/** The agent and the way that it came. It looks where it is trying to go. */
export function Walker({ trajectory, step }: TrajectoryStep): JSX.Element | null {
  const whole = Math.floor(step);
  const from = trajectory.states[whole];
  if (!from) return null;
  const next = trajectory.states[whole + 1] ?? from;
  const to = adjacent(from, next) ? next : from;
  const at = from.map((value, i) => value + (step - whole) * ((to[i] ?? 0) - value));
  const way = [...trajectory.states.slice(Math.max(0, whole - TRAIL), whole + 1), at];
  const trail = way.map(
    (cell, i) => (i > 0 && adjacent(way[i - 1] ?? cell, cell) ? "L" : "M") + cell.map((n) => (n + 0.5) * CELL),
  );
  const action = trajectory.actions[Math.min(whole, trajectory.actions.length - 1)] ?? -1;
  const gaze = ["-3 0", "3 0", "0 -3", "0 4"][action] ?? "0 0";
  return (
    <>
      <path class="trail" d={trail.join("")} />
      <g transform={centre(at[0] ?? 0, at[1] ?? 0)}>
        <circle class="walker" r={14} />
        <path class="eyes" d="M-4.5 -3v2M4.5 -3v2" transform={`translate(${gaze})`} />
      </g>
    </>
  );
}
