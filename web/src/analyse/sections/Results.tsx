// A drawing's warnings, tables and plates.
import type { JSX } from "preact";
import type { Cell, ResultTable } from "../../protocol/view";
import { count, plural, sentence } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Card, Invitation, Notice } from "../../ui/parts";
import { Table } from "../../ui/Table";
import type { Analysis } from "../analysis";
import type { Drawings, Drawn } from "../useDrawing";
import { Guesses } from "./Guesses";
import { Columns } from "./Import";
import { CurvePlate, ResultPlate } from "./Plates";
import { BrushNotice, ParallelPlate } from "./Sweep";

/** The import report has them all. */
const MOST_GUESSES = 4;

export function Results({
  drawn,
  analysis,
  see,
}: {
  drawn: Drawn;
  analysis: Analysis;
  see: Drawings["see"];
}): JSX.Element {
  const { section, tables, warnings, notes } = drawn;
  const [first, ...others] = tables;
  const parallel = drawn.plates.find(({ figures }) => figures[0]?.parallel);
  const plates = drawn.plates.filter((plate) => plate !== parallel);
  const { guesses } = analysis.list;
  const empty = drawn.plates.length + tables.length === 0;
  return (
    <>
      {/* Nothing above it changes with a brush, so its axes stay under the pointer. */}
      {parallel && <ParallelPlate plate={parallel} analysis={analysis} />}
      <BrushNotice analysis={analysis} />
      {warnings.length > 0 && (
        <Notice>
          {warnings.map((warning) => (
            <p key={warning}>{sentence(warning)}</p>
          ))}
        </Notice>
      )}
      <Guesses analysis={analysis} guesses={guesses.filter(({ minor }) => !minor).slice(0, MOST_GUESSES)} />
      <Exclusions drawn={drawn} />
      {empty && (
        <Invitation icon="curve" title="Nothing to show">
          <p class="muted">
            {analysis.used.length === 0
              ? "No run is shown. Clear the filter, or tick some runs."
              : section === "sweep"
                ? "No setting varies among the runs that are shown."
                : "The runs that are shown have no such data. Choose another metric or axis, or say below which columns to read."}
          </p>
        </Invitation>
      )}
      {empty && analysis.used.length > 0 && section !== "sweep" && <Columns analysis={analysis} />}
      {first && <TableCard table={first} />}
      {plates.length > 0 && (
        <div class="plates" data-section={section}>
          {plates.map((plate) =>
            section === "curves" ? (
              <CurvePlate key={plate.id} plate={plate} analysis={analysis} see={see} />
            ) : (
              <ResultPlate key={plate.id} plate={plate} />
            ),
          )}
        </div>
      )}
      {others.map((table) => (
        <TableCard key={table.id} table={table} />
      ))}
      <Guesses analysis={analysis} guesses={guesses.filter(({ minor }) => minor).slice(0, MOST_GUESSES)} />
      {notes.length > 0 && (
        <ul class="hint lines" aria-label="Notes">
          {notes.map((note) => (
            <li key={note}>{sentence(note)}</li>
          ))}
        </ul>
      )}
    </>
  );
}

function Exclusions({ drawn: { method } }: { drawn: Drawn }): JSX.Element | null {
  const { excluded = [] } = method;
  if (excluded.length === 0) return null;
  const names = excluded.map(({ run, reason }) => (reason ? `${run} (${reason})` : run));
  return (
    <p class="exclusions hint">
      <Icon name="ban" />
      <span>
        <b>{plural(excluded.length, "run")} excluded:</b> {names.join("; ")}
      </span>
    </p>
  );
}

function Estimate({ cell: { text, low_text, high_text, n, best } }: { cell: Cell }): JSX.Element {
  const detail = [low_text && `${low_text} to ${high_text}`, n && `n = ${count(n)}`].filter(Boolean).join(", ");
  return (
    <span class="scored">
      {best ? <b title="The best in its column">{text}</b> : text} {detail && <small>{detail}</small>}
    </span>
  );
}

function TableCard({ table: { title, about, columns, rows } }: { table: ResultTable }): JSX.Element {
  const explained = columns.filter(({ help }) => help);
  const content = (cell?: Cell): JSX.Element | string | undefined =>
    cell?.low_text || cell?.n || cell?.best ? <Estimate cell={cell} /> : cell?.text;
  return (
    <Card title={title}>
      <Table<Cell[]>
        label={title}
        rows={rows}
        columns={columns.map(({ name, help, numeric }, i) => ({
          name: name.replaceAll("_", " "), // spaces let a heading wrap
          help,
          kind: numeric ? "number" : "prose",
          cell: (row) => content(row[i]),
        }))}
      />
      {about && <p class="hint about">{about}</p>}
      {explained.length > 0 && (
        <details>
          <summary>What the columns mean</summary>
          <dl class="facts">
            {explained.map(({ name, help }, i) => (
              <div key={i} class="fact">
                <dt>{name.replaceAll("_", " ")}</dt>
                <dd>{help}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </Card>
  );
}
