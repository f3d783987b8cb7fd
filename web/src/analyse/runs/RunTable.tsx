// The runs as a table, of which only the rows in sight exist.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { highlight, spotlight } from "../../chart/cursor";
import type { GroupRow, RunList, RunRow } from "../../protocol/view";
import { Button } from "../../ui/controls";
import { natural } from "../../ui/format";
import { Icon, type IconName } from "../../ui/Icon";
import { Swatch } from "../../ui/Swatch";
import { useDerived } from "../../ui/signals";
import { type Analysis, entry, withEntry } from "../analysis";
import { columnOf, focusRow, rowAfter } from "./rove";
import { onlyRun, tickedIn, ticking } from "./ticks";

const ROW_REM = 1.75;
const SPARE_ROWS = 6;

interface Column {
  key: string;
  name: string;
  text(run: RunRow): string;
  /** In rem. */
  width: number;
}

/** Numbers by their values, so that 1e-4 comes before 0.001, and the rest with 2 before 10. */
const inOrder = (a: string, b: string): number => (a && b && Number(a) - Number(b)) || natural(a, b);

/** The name, the status, and whatever differs between the runs. */
function columnsOf({ runs, settings }: RunList): Column[] {
  const differing: Omit<Column, "width">[] = [
    { key: "(task)", name: "Task", text: (run: RunRow) => run.task ?? "" },
    { key: "(seed)", name: "Seed", text: (run: RunRow) => String(run.seed ?? "") },
    ...settings.map((name, i) => ({ key: name, name, text: (run: RunRow) => run.values[i] ?? "" })),
  ].filter(({ text }) => runs.some((run) => text(run) !== text(runs[0] as RunRow)));
  const widest = ({ name, text }: Omit<Column, "width">): number =>
    runs.reduce((most, run) => Math.max(most, text(run).length), name.length + 2);
  return [
    { key: "(name)", name: "Run", text: (run) => run.label, width: 0 },
    { key: "(status)", name: "Status", text: (run) => run.status, width: 0 },
    ...differing.map((column) => ({ ...column, width: Math.min(12, 1 + 0.46 * widest(column)) })),
  ];
}

export function RunTable({ analysis, onOpen }: { analysis: Analysis; onOpen(run: RunRow): void }): JSX.Element {
  const { list, matched, view, change } = analysis;
  const columns = useMemo(() => columnsOf(list), [list]);
  const groups = useMemo(() => new Map(list.groups.map((group) => [group.key, group])), [list]);
  const falling = !!view.sort?.startsWith("-");
  const sorted = columns.find(({ key }) => key === view.sort?.slice(falling ? 1 : 0)) ?? (columns[0] as Column);
  const rows = useMemo(() => {
    const runs = matched.map((i) => list.runs[i] as RunRow);
    if (view.sort) runs.sort((a, b) => (falling ? -1 : 1) * inOrder(sorted.text(a), sorted.text(b)));
    return runs;
  }, [list, matched, view.sort]);
  const isTicked = useMemo(() => tickedIn(view), [view]);

  const element = useRef<HTMLElement>(null);
  const [sight, setSight] = useState({ first: 0, length: 40 });
  const rowHeight = (): number => ROW_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  function look(): void {
    const { scrollTop, clientHeight } = element.current as HTMLElement;
    const first = Math.max(0, Math.floor(scrollTop / rowHeight()) - SPARE_ROWS);
    const length = Math.ceil(clientHeight / rowHeight()) + 2 * SPARE_ROWS;
    setSight((old) => (old.first === first && old.length === length ? old : { first, length }));
  }
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(look);
    sizes.observe(element.current as HTMLElement);
    return () => sizes.disconnect();
  }, []);
  const first = Math.max(0, Math.min(sight.first, rows.length - sight.length));
  const shown = rows.slice(first, first + sight.length);

  const [active, setActive] = useState<{ row: number; column?: number }>({ row: 0 });
  const stop = active.row >= first && active.row < first + shown.length ? active.row : first;
  useLayoutEffect(() => {
    if (active.column !== undefined) focusRow(element.current, active.row, active.column);
  }, [active]);
  function onKeyDown(event: KeyboardEvent): void {
    const row = rowAfter(event, stop, rows.length);
    if (row === undefined) return;
    const box = element.current as HTMLElement;
    const top = row * rowHeight();
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + 2 * rowHeight() - box.clientHeight));
    look();
    setActive({ row, column: columnOf(event) });
  }

  /** With Shift, every run from the last one ticked to this one takes the same state. */
  const anchor = useRef<string | undefined>(undefined);
  function tick(row: number, checked: boolean, range: boolean): void {
    const from = range ? rows.findIndex(({ name }) => name === anchor.current) : -1;
    const span = new Set(rows.slice(from < 0 ? row : Math.min(from, row), Math.max(from, row) + 1));
    anchor.current = rows[row]?.name;
    change(ticking(view, list.runs, (run) => (span.has(run) ? checked : isTicked(run))));
  }

  const rest = columns.reduce((sum, { width }) => sum + width, 0);
  const spare = (rows: number): string => `${rows * ROW_REM}rem`;
  return (
    <section ref={element} class="run-table" aria-label="Table of runs" onScroll={look}>
      <table
        aria-rowcount={rows.length + 1}
        style={{ width: `max(100%, var(--name-width) + var(--status-width) + ${rest}rem)` }}
      >
        <thead>
          <tr aria-rowindex={1}>
            {columns.map(({ key, name, width }) => {
              const order = key === sorted.key ? (falling ? "descending" : "ascending") : undefined;
              return (
                <th key={key} scope="col" aria-sort={order} style={width ? { width: `${width}rem` } : undefined}>
                  <button
                    type="button"
                    title={name}
                    onClick={() => change({ sort: order === "ascending" ? `-${key}` : key })}
                  >
                    <span>{name}</span>
                    {order && <Icon name={falling ? "down" : "up"} />}
                  </button>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody
          style={{ "--before": spare(first), "--after": spare(rows.length - first - shown.length) }}
          onKeyDown={onKeyDown}
          onPointerLeave={() => highlight()}
          onFocusOut={() => highlight()}
        >
          {shown.map((run, i) => {
            const excluded = entry(view.excluded, run.name) !== undefined;
            return (
              <Row
                key={run.name}
                run={run}
                row={first + i}
                group={groups.get(run.group)}
                columns={columns}
                ticked={isTicked(run)}
                excluded={excluded}
                tabIndex={first + i === stop ? 0 : -1}
                onFocus={() => first + i !== active.row && setActive({ row: first + i })}
                onTick={(checked, range) => tick(first + i, checked, range)}
                onOpen={() => onOpen(run)}
                onOnly={() => change(onlyRun(run))}
                onExclude={() => change({ excluded: withEntry(view.excluded, run.name, excluded ? undefined : "") })}
              />
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

const statusIcons: Record<string, IconName> = { read: "check", joined: "link", excluded: "ban" };

interface RowProps {
  run: RunRow;
  row: number;
  group?: GroupRow;
  columns: Column[];
  ticked: boolean;
  excluded: boolean;
  tabIndex: number;
  onFocus(): void;
  onTick(checked: boolean, range: boolean): void;
  onOpen(): void;
  onOnly(): void;
  onExclude(): void;
}

function Row({ run, row, group, columns, ticked, excluded, tabIndex, ...on }: RowProps): JSX.Element {
  const lit = useDerived(
    () => spotlight.value?.group === run.group && (spotlight.value.run ?? run.name) === run.name,
    [run],
  );
  const status = excluded ? "excluded" : run.status === "read" && run.parts ? "joined" : run.status;
  return (
    <tr
      class="entry"
      data-row={row}
      data-lit={lit || undefined}
      data-off={!ticked || excluded || undefined}
      aria-rowindex={row + 2}
      onPointerEnter={() => highlight(run.group, run.name)}
      onFocusIn={on.onFocus}
    >
      <td>
        <div class="entry-head">
          <label class="tick">
            <input
              type="checkbox"
              aria-label={run.label}
              checked={ticked}
              tabIndex={tabIndex}
              onClick={(event) => on.onTick(event.currentTarget.checked, event.shiftKey)}
            />
          </label>
          {group && <Swatch {...group} />}
          <button type="button" class="entry-name tail" title={run.name} tabIndex={tabIndex} onClick={on.onOpen}>
            <bdi>{run.label}</bdi>
          </button>
          <div class="entry-actions">
            <Button look="quiet" icon="target" label={`Only ${run.label}`} tabIndex={tabIndex} onClick={on.onOnly} />
            <Button
              look="quiet"
              icon={excluded ? "plus" : "ban"}
              label={`${excluded ? "Include" : "Exclude"} ${run.label}`}
              tabIndex={tabIndex}
              onClick={on.onExclude}
            />
          </div>
        </div>
      </td>
      <td class="run-status" data-status={status} title={status}>
        <Icon name={statusIcons[status] ?? "warning"} />
        <span>{status}</span>
      </td>
      {columns.slice(2).map(({ key, text }) => (
        <td key={key} title={text(run)}>
          {text(run)}
        </td>
      ))}
    </tr>
  );
}
