import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls";
import { count } from "./format";

const PAGE = 200;

export interface Column<Row> {
  name: string;
  kind?: "number" | "prose";
  cell: (row: Row) => ComponentChildren;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Scrolls sooner, to leave room for what follows. */
  short?: boolean;
}

export function Table<Row>({ label, columns, rows, short }: TableProps<Row>): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <Scroll label={`Table of ${label}`} short={short}>
        <table>
          <thead>
            <tr>
              {columns.map(({ name, kind }) => (
                <th key={name} scope="col" class={kind}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, i) => (
              <tr key={i}>
                {columns.map(({ name, kind, cell }) => (
                  <td key={name} class={kind}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
      {rows.length > shown && (
        <p class="row hint">
          {count(shown)} of {count(rows.length)} rows shown
          <Button look="quiet" onClick={() => setShown(5 * shown)}>
            Show more
          </Button>
        </p>
      )}
    </>
  );
}

export function Scroll({
  label,
  short,
  children,
}: {
  label: string;
  short?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes focus
    <section class={short ? "scroll short" : "scroll"} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
