import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { highlight, spotlight } from "../../chart/cursor";
import type { GroupRow, RunRow } from "../../protocol/view";
import { Button, Choice } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { count } from "../../ui/format";
import { dashNames, Swatch } from "../../ui/Swatch";
import { useDerived } from "../../ui/signals";
import { type Analysis, withEntry } from "../analysis";
import { Typed } from "../fields";
import { columnOf, focusRow, rowAfter } from "./rove";
import { tickedIn, ticking } from "./ticks";

const PAGE = 50;

/** The groups of the runs that pass the filter, in the order of the legend. */
export function Groups({ analysis }: { analysis: Analysis }): JSX.Element {
  const { list, matched, used, view, change } = analysis;
  const isTicked = useMemo(() => tickedIn(view), [view]);
  const rows = useMemo(() => {
    const all = new Map(list.groups.map((group) => [group.key, { group, runs: new Set<RunRow>(), used: 0 }]));
    const runsAt = (indices: number[]): RunRow[] => indices.map((i) => list.runs[i] as RunRow);
    for (const run of runsAt(matched)) all.get(run.group)?.runs.add(run);
    for (const row of runsAt(used).map((run) => all.get(run.group))) if (row) row.used++;
    return [...all.values()].filter(({ runs }) => runs.size > 0);
  }, [list, matched, used]);

  const element = useRef<HTMLUListElement>(null);
  const [length, setLength] = useState(PAGE);
  const [edited, setEdited] = useState<string>();
  const [active, setActive] = useState<{ key?: string; column?: number }>({});
  const shown = rows.slice(0, length);
  const stop = Math.max(
    0,
    shown.findIndex(({ group }) => group.key === active.key),
  );
  // A row that is moved loses the focus, so it is given back.
  useLayoutEffect(() => {
    if (active.column !== undefined) focusRow(element.current, stop, active.column);
  }, [active, stop]);

  function move(row: number, by: number): void {
    const [key, other] = [rows[row]?.group.key ?? "", rows[row + by]?.group.key ?? ""];
    const order = list.groups.map((group) => (group.key === key ? other : group.key === other ? key : group.key));
    // Those that follow keep their order without being listed.
    const listed = Math.max(order.indexOf(key), order.indexOf(other), (view.order?.length ?? 0) - 1) + 1;
    change({ order: order.slice(0, listed) });
    setActive({ key, column: by < 0 ? 3 : 4 });
  }

  const group = list.groups.find(({ key }) => key === edited);
  return (
    <>
      <ul
        ref={element}
        class="groups"
        aria-label="Groups"
        onPointerLeave={() => highlight()}
        onFocusOut={(event) => event.relatedTarget && setActive(({ key }) => ({ key }))}
        onKeyDown={(event) => {
          const row = rowAfter(event, stop, shown.length);
          if (row !== undefined) setActive({ key: shown[row]?.group.key, column: columnOf(event) });
        }}
      >
        {shown.map(({ group, runs, used }, row) => {
          const ticked = [...runs].filter(isTicked).length;
          const tabIndex = row === stop ? 0 : -1;
          const action = { look: "quiet", tabIndex } as const;
          return (
            <Row
              key={group.key}
              group={group}
              row={row}
              off={used === 0}
              onFocus={() => row !== stop && setActive({ key: group.key })}
            >
              <label class="tick">
                <input
                  type="checkbox"
                  aria-label={`Group ${group.name}`}
                  checked={ticked === runs.size}
                  indeterminate={ticked > 0 && ticked < runs.size}
                  tabIndex={tabIndex}
                  onChange={() =>
                    change(ticking(view, list.runs, (run) => (runs.has(run) ? ticked < runs.size : isTicked(run))))
                  }
                />
              </label>
              <Swatch {...group} />
              <button
                type="button"
                class="entry-name"
                title={`Rename or restyle ${group.name}`}
                tabIndex={tabIndex}
                onClick={() => setEdited(group.key)}
              >
                {group.name}
              </button>
              <div class="entry-actions">
                <Button
                  {...action}
                  icon="target"
                  label={`Only group ${group.name}`}
                  onClick={() => change(ticking(view, list.runs, (run) => run.group === group.key, true))}
                />
                <Button
                  {...action}
                  icon="up"
                  label={`Move ${group.name} up`}
                  disabled={row === 0}
                  onClick={() => move(row, -1)}
                />
                <Button
                  {...action}
                  icon="down"
                  label={`Move ${group.name} down`}
                  disabled={row === rows.length - 1}
                  onClick={() => move(row, 1)}
                />
              </div>
              <span class="hint">{used === group.runs ? count(used) : `${count(used)}/${count(group.runs)}`}</span>
            </Row>
          );
        })}
      </ul>
      {rows.length > length && (
        <p class="row hint">
          {count(length)} of {count(rows.length)} groups listed
          <Button look="quiet" onClick={() => setLength(4 * length)}>
            List more
          </Button>
        </p>
      )}
      {group && <GroupDialog analysis={analysis} group={group} onClose={() => setEdited(undefined)} />}
    </>
  );
}

interface RowProps {
  group: GroupRow;
  row: number;
  off: boolean;
  onFocus(): void;
  children: ComponentChildren;
}

function Row({ group, row, off, onFocus, children }: RowProps): JSX.Element {
  const lit = useDerived(() => spotlight.value?.group === group.key, [group.key]);
  return (
    <li
      class="entry entry-head"
      data-row={row}
      data-lit={lit || undefined}
      data-off={off || undefined}
      onPointerEnter={() => highlight(group.key)}
      onFocusIn={onFocus}
    >
      {children}
    </li>
  );
}

function GroupDialog({
  analysis,
  group,
  onClose,
}: {
  analysis: Analysis;
  group: GroupRow;
  onClose(): void;
}): JSX.Element {
  const { view, change, attempt } = analysis;
  const { color, dash = 0 } = group;
  const restyle = (style: { color?: string; dash?: number }): Promise<void> =>
    attempt({ styles: withEntry(view.styles, group.style_key, { color, dash, ...style }) });
  return (
    <Dialog title={`Group ${group.name}`} onClose={onClose}>
      <Typed
        label="Name"
        value={group.name}
        placeholder={group.key}
        onChange={(name) => change({ names: withEntry(view.names, group.key, name.trim() || undefined) })}
      />
      <p class="hint">Groups that are given the same name become one.</p>
      <div class="fields top">
        <label class="field hint">
          Colour
          <input type="color" value={color} onChange={({ currentTarget }) => restyle({ color: currentTarget.value })} />
        </label>
        <Typed label="Colour as text" value={color} onChange={(text) => restyle({ color: text.trim() })} />
        <Choice
          label="Line"
          value={String(dash)}
          options={dashNames.map((label, i) => ({ value: String(i), label }))}
          disabled={!!view.dash_by?.length}
          onChange={(dash) => restyle({ dash: Number(dash) })}
        />
      </div>
    </Dialog>
  );
}
