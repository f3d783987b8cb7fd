import type { ComponentChildren, JSX } from "preact";
import type { Report, Warning } from "../protocol/report";
import { plural } from "../ui/format";
import { Card } from "../ui/parts";
import { Table } from "../ui/Table";

/** The warnings and, when nothing was read, also the files that were passed over without one. */
function problems({ warnings, runs, import: { files } }: Report): Warning[] {
  const named = new Set(warnings.map(({ file }) => file));
  const passedOver = runs.length > 0 ? [] : files.filter(({ file }) => !named.has(file));
  return [...warnings, ...passedOver.map(({ file, reason, status }) => ({ file, line: 0, message: reason ?? status }))];
}

interface Props {
  title: string;
  report: Report;
  children?: ComponentChildren;
}

export function ImportReport({ title, report, children }: Props): JSX.Element {
  const rows = problems(report);
  return (
    <Card
      title={title}
      note={rows.length > 0 ? <span class="badge">{plural(rows.length, "warning")}</span> : "no warnings"}
    >
      {rows.length > 0 && (
        <Table
          label={`warnings in ${title}`}
          rows={rows}
          short
          columns={[
            { name: "File", kind: "prose", cell: (row) => row.file },
            { name: "Line", kind: "number", cell: (row) => row.line || "" },
            { name: "Reason", kind: "prose", cell: (row) => row.message },
          ]}
        />
      )}
      {report.runs.length > 0 && (
        <details>
          <summary>What became of each file</summary>
          <Table
            label="files"
            rows={report.import.files}
            columns={[
              { name: "File", kind: "prose", cell: (row) => row.file },
              { name: "Status", cell: (row) => row.status },
              { name: "Format", cell: (row) => row.format },
              { name: "Reason", kind: "prose", cell: (row) => row.reason },
            ]}
          />
        </details>
      )}
      {children}
    </Card>
  );
}
