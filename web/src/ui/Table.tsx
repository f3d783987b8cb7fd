import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls";
import { count } from "./format";

const PAGE = 200;
const UNWRAPPED = 24; // characters

export interface Column<Row> {
  name: string;
  kind?: "number" | "prose";
  help?: string;
  cell: (row: Row) => ComponentChildren;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Scrolls sooner, to leave room for what follows. */
  short?: boolean;
}

/** Lets a long path or dotted name wrap between its parts. */
const breakable = (content: ComponentChildren): ComponentChildren =>
  typeof content === "string"
    ? content.split(/(?<=\/|[a-z]\.)/).map((part, i) => [i > 0 && <wbr key={i} />, part])
    : content;

/** A column with nothing in it is left out. */
export function Table<Row>({ label, columns, rows, short }: TableProps<Row>): JSX.Element {
  const [shown, setShown] = useState(PAGE);
  const filled = columns.filter(({ cell }) => rows.some((row) => (cell(row) ?? "") !== ""));
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes focus */}
      <section class={short ? "scroll short" : "scroll"} aria-label={`Table of ${label}`} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {filled.map(({ name, kind, help }, i) => (
                <th key={i} scope="col" class={kind} title={help}>
                  {breakable(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, i) => (
              <tr key={i}>
                {filled.map(({ kind, cell }, j) => (
                  <Cell key={j} kind={kind} content={cell(row)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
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

function Cell({ kind, content }: { kind: Column<never>["kind"]; content: ComponentChildren }): JSX.Element {
  if (kind !== "prose") return <td class={kind}>{content}</td>;
  if (typeof content === "string" && content.length <= UNWRAPPED) return <td>{content}</td>;
  return <td class={kind}>{breakable(content)}</td>;
}
