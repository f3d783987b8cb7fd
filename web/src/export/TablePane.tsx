import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Choice } from "../ui/controls";
import { Tabs } from "../ui/Tabs";
import type { PaneProps } from "./FigurePane";
import { Copyable, Title } from "./fields";
import { Remarks, Save } from "./Outcome";
import { useFile } from "./usePaper";

const formats = { tex: "LaTeX", md: "Markdown", csv: "CSV" };

export function TablePane({ paper, stale, original, ...editing }: PaneProps): JSX.Element {
  const [chosen, choose] = useState<string>();
  const [format, setFormat] = useState<keyof typeof formats>("tex");
  const table = paper.tables.find(({ id }) => id === chosen) ?? paper.tables[0];
  const file = useFile(paper, table && `${table.stem}.${format}`);
  if (!table) return <p class="hint">This view has no table.</p>;

  const titleOf = (id: string): string => original.tables.find((table) => table.id === id)?.title ?? "";
  const busy = stale || file.busy;
  return (
    <div class="stack snug" aria-busy={busy}>
      <div class="export-bar">
        <Choice
          label="Table"
          value={table.id}
          options={paper.tables.map(({ id, title }) => ({ value: id, label: title || titleOf(id) }))}
          onChange={choose}
        />
        <Title key={table.id} label="Title" of={table.id} part="title" original={titleOf(table.id)} {...editing} />
        <Tabs
          label="Format"
          value={format}
          options={Object.entries(formats).map(([value, label]) => ({ value: value as typeof format, label }))}
          onChange={setFormat}
        />
        <Save file={{ ...file, busy }} format={formats[format]} />
      </div>
      <Remarks error={file.failure} warnings={file.value?.body.warnings} />
      <Copyable source label={formats[format]} text={new TextDecoder().decode(file.value?.data)} />
      <Copyable label="Caption" text={table.caption} />
    </div>
  );
}
