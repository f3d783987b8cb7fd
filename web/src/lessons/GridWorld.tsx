// A grid with its agent. Where the lesson allows, the student redraws it by pointer or by keyboard.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Tile } from "../protocol/go/demo";
import { type Board, CELL, centre, Ground, gridBox, square, Tiles, Walker } from "../scenes/Grid";
import type { TrajectoryStep } from "../scenes/trajectory";
import { Button } from "../ui/controls";
import { shownIn } from "./catalogue";
import { SceneBox } from "./SceneBox";
import type { Visit } from "./visit";

type Cell = [column: number, row: number];

const arrows: Record<string, Cell> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const boardOf = ({ lesson }: Visit, rows?: string[]): Board => ({
  rows: rows ?? lesson.grid?.rows ?? [],
  tiles: lesson.grid?.tiles ?? [],
});

const tileAt = ({ rows, tiles }: Board, [column, row]: Cell): Tile | undefined =>
  tiles.find(({ symbol }) => symbol === rows[row]?.[column]);

/** There is always one start, so it moves and cannot be drawn over. */
function painted(board: Board, [column, row]: Cell, tile: Tile): string[] {
  if (tileAt(board, [column, row])?.kind === "start") return board.rows;
  const floor = board.tiles.find(({ kind }) => kind === "floor")?.symbol ?? "";
  return board.rows
    .map((line) => (tile.kind === "start" ? line.replace(tile.symbol, floor) : line))
    .map((line, i) => (i === row ? line.slice(0, column) + tile.symbol + line.slice(column + 1) : line));
}

function cellUnder(event: MouseEvent): Cell {
  const toDrawing = (event.currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toDrawing);
  return [Math.floor(x / CELL), Math.floor(y / CELL)];
}

export function GridWorld(props: { visit: Visit; at: TrajectoryStep; locked: boolean }): JSX.Element {
  const { visit, at } = props;
  const board = boardOf(visit, visit.setup.grid);
  const editable = !props.locked && shownIn(visit.lesson, visit.link).includes("grid");
  const [brush, setBrush] = useState(board.tiles.find(({ kind }) => kind === "wall") ?? board.tiles[0]);
  const [cursor, setCursor] = useState<Cell>([0, 0]);
  const stroke = useRef<Tile | undefined>(undefined); // what the mouse is dragging
  const drawing = board.rows.join("\n");
  const ground = useMemo(() => <Tiles board={board} />, [drawing]);

  /** Drawing a tile over its like rubs it out. */
  const toggled = (cell: Cell): Tile | undefined =>
    tileAt(board, cell) === brush ? board.tiles.find(({ kind }) => kind === "floor") : brush;

  function paint(cell: Cell, tile: Tile | undefined): void {
    const now = boardOf(visit, visit.setup.grid);
    if (!tile || !tileAt(now, cell)) return;
    setCursor(cell);
    const rows = painted(now, cell, tile);
    if (rows.join() !== now.rows.join()) visit.edit(rows);
  }

  const input: JSX.IntrinsicElements["svg"] = {
    role: "application",
    tabindex: 0,
    "aria-label": "The grid. The arrow keys move the cursor, and Enter draws the chosen tile.",
    // A mouse draws as it drags. A finger draws by tapping, and can still scroll the page.
    onPointerDown(event) {
      stroke.current = event.pointerType === "mouse" && event.button === 0 ? toggled(cellUnder(event)) : undefined;
      paint(cellUnder(event), stroke.current);
    },
    onPointerMove: (event) => event.buttons === 1 && paint(cellUnder(event), stroke.current),
    onPointerUp(event) {
      if (event.pointerType !== "mouse") paint(cellUnder(event), toggled(cellUnder(event)));
      stroke.current = undefined;
    },
    onKeyDown(event) {
      const [right, down] = arrows[event.key] ?? [0, 0];
      const next: Cell = [cursor[0] + right, cursor[1] + down];
      if (event.key === "Enter") paint(cursor, toggled(cursor));
      else if (!right && !down) return;
      else if (tileAt(board, next)) setCursor(next);
      event.preventDefault();
    },
  };

  const palette = useMemo(
    () => (
      <fieldset class="palette" aria-label="Tile to draw">
        {board.tiles.map((tile) => (
          <button key={tile.symbol} type="button" aria-pressed={tile === brush} onClick={() => setBrush(tile)}>
            <svg class="scene" viewBox="-25 -25 50 50" aria-hidden="true">
              <Ground tile={tile} tiles={board.tiles} />
            </svg>
            <span>{tile.label}</span>
          </button>
        ))}
        <div class="draw">
          <span class="hint">Draw on the grid</span>
          <Button
            look="quiet"
            icon="restart"
            label="Restore the grid"
            onClick={() => visit.edit(boardOf(visit, visit.givenGrid).rows)}
          />
        </div>
      </fieldset>
    ),
    [brush],
  );

  return (
    <>
      <SceneBox
        box={gridBox(board)}
        label="A grid, with the agent on it"
        largestText={17}
        input={editable ? input : {}}
      >
        {ground}
        <Walker {...at} />
        {editable && <rect class="grid-cursor" {...square} transform={centre(...cursor)} />}
      </SceneBox>
      {editable && palette}
      {editable && (
        <p class="unseen" role="status">
          {`Column ${cursor[0] + 1}, row ${cursor[1] + 1}: ${tileAt(board, cursor)?.label}`}
        </p>
      )}
    </>
  );
}
