// What was read and what was not, and the controls that correct the reading.
import type { JSX } from "preact";
import type { Warning } from "../../protocol/go/report";
import type { RunList } from "../../protocol/view";
import { Button, Choice } from "../../ui/controls";
import { count, plural, sentence } from "../../ui/format";
import { Card } from "../../ui/parts";
import { Table } from "../../ui/Table";
import { type Analysis, correcting } from "../analysis";
import { including, labelled, named, type Options, Quantity } from "../fields";
import { topOf } from "../files";
import type { Workspace } from "../workspace";
import { Aliases, Joins } from "./Pooling";

/** The warnings and, when nothing was read, also the files that were passed over without one. */
export function problemsOf({ warnings, runs, import: { files } }: RunList): Warning[] {
  const warned = new Set(warnings.map(({ file }) => file));
  const passedOver = runs.length > 0 ? [] : files.filter(({ file }) => !warned.has(file));
  return [...warnings, ...passedOver.map(({ file, reason, status }) => ({ file, line: 0, message: reason ?? status }))];
}

export function Import({ analysis, workspace }: { analysis: Analysis; workspace: Workspace }): JSX.Element {
  const { list } = analysis;
  const problems = problemsOf(list);
  return (
    <>
      <Card
        title="Import report"
        note={problems.length > 0 ? <span class="badge">{plural(problems.length, "problem")}</span> : "no problems"}
      >
        <p>{sentence(list.import.summary)}</p>
        {problems.length > 0 && (
          <Table
            label="problems"
            rows={problems}
            columns={[
              { name: "File", kind: "prose", cell: (row) => row.file },
              { name: "Line", kind: "number", cell: (row) => row.line || "" },
              { name: "Reason", kind: "prose", cell: (row) => row.message },
            ]}
          />
        )}
        <details>
          <summary>What became of each file</summary>
          <Table
            label="files"
            rows={list.import.files}
            columns={[
              { name: "File", kind: "prose", cell: (row) => row.file },
              { name: "Status", cell: (row) => row.status },
              { name: "Format", cell: (row) => row.format },
              { name: "Reason", kind: "prose", cell: (row) => row.reason },
            ]}
          />
        </details>
      </Card>
      <Columns analysis={analysis} />
      {list.runs.length > 0 && <Aliases analysis={analysis} />}
      {list.runs.length > 1 && <Joins analysis={analysis} />}
      {!workspace.shared && analysis.source.files && <Opened analysis={analysis} workspace={workspace} />}
    </>
  );
}

export function Columns({ analysis: { list, view, change, attempt } }: { analysis: Analysis }): JSX.Element {
  const offer = (columns: string[], value: string, detected = "Detected"): Options =>
    including([{ value: "", label: detected }, ...named(columns)], value);
  const everywhere = [...list.formats, ...list.import.files].flatMap(({ columns }) => columns ?? []);
  const axes = [
    ["x", "Steps column"],
    ["y", "Return column"],
  ] as const;
  const formats = [...new Set(list.formats.map(({ format }) => format))].map((format) => {
    const alike = list.formats.filter((row) => row.format === format);
    const corrected = view.corrections?.find((one) => one.format === format && !one.runs);
    return { format, alike, corrected };
  });
  return (
    <Card title="Columns" note="for all logs">
      <div class="fields top">
        {axes.map(([axis, label]) => (
          <Choice
            key={axis}
            label={label}
            value={view[axis] ?? ""}
            options={offer(everywhere, view[axis] ?? "")}
            onChange={(name) => change({ [axis]: name, zoom: undefined })}
          />
        ))}
        <Choice
          label="Returns from"
          value={view.role ?? ""}
          options={labelled({ "": "Detected", train: "Training", eval: "Evaluation" })}
          onChange={(role) => change({ role })}
        />
        <Choice
          label="Decimal mark"
          value={view.decimal ?? ""}
          options={labelled({ "": "Detected", point: "Point: 0.5", comma: "Comma: 0,5" })}
          onChange={(decimal) => change({ decimal })}
        />
        <Quantity
          label="Episodes averaged"
          placeholder="1"
          value={view.episode_mean}
          onChange={(episode_mean) => attempt({ episode_mean })}
        />
      </div>
      {formats.length > 0 && (
        <Table
          label="formats"
          rows={formats}
          columns={[
            { name: "Format", cell: ({ format }) => format },
            { name: "Runs", kind: "number", cell: ({ alike }) => count(alike.flatMap(({ runs }) => runs).length) },
            ...axes.map(([axis, name]) => ({
              name,
              cell: ({ format, alike, corrected }: (typeof formats)[number]) => {
                const value = corrected?.[axis] ?? "";
                const found = named(alike.map((row) => row[axis])).map(({ value }) => value);
                return (
                  <Choice
                    bare
                    label={`${name} of ${format}`}
                    value={value}
                    options={offer(
                      alike.flatMap(({ columns }) => columns),
                      value,
                      value ? "Detected" : found.join(", ") || "None",
                    )}
                    onChange={(column) => change(correcting(view, { format, [axis]: column }))}
                  />
                );
              },
            })),
          ]}
        />
      )}
    </Card>
  );
}

function Opened({ analysis, workspace }: { analysis: Analysis; workspace: Workspace }): JSX.Element {
  const tops = new Map<string, number>();
  for (const top of analysis.source.files?.map(topOf) ?? []) tops.set(top, (tops.get(top) ?? 0) + 1);
  return (
    <Card title="Open files" note="copies, kept in this browser">
      <Table
        label="open files"
        short
        rows={[...tops]}
        columns={[
          { name: "File or folder", kind: "prose", cell: ([top]) => top },
          { name: "Files", kind: "number", cell: ([, files]) => count(files) },
          {
            name: "Close",
            kind: "number",
            cell: ([top]) => (
              <Button look="quiet" icon="close" label={`Close ${top}`} onClick={() => workspace.remove(top)} />
            ),
          },
        ]}
      />
    </Card>
  );
}
