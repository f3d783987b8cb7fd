import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Choice } from "../ui/controls";
import { Tabs } from "../ui/Tabs";
import type { Editing } from "./edit";
import { Copyable } from "./fields";
import { GridFields } from "./GridFields";
import { LayoutFields, USUAL_WIDTH } from "./LayoutFields";
import { Remarks, Save } from "./Outcome";
import type { Contents } from "./requests";
import { type Made, type Paper, useFile } from "./usePaper";

const formats = ["pdf", "svg", "png"].map((value) => ({ value, label: value.toUpperCase() }));

/** A page cannot show a PDF as an image, so its drawing is shown as a PNG, of this resolution. */
const PREVIEW_DPI = 192;

export interface PaneProps extends Editing {
  paper: Paper;
  /** The paper is about to be replaced. */
  stale: boolean;
  /** As it is before any edit. */
  original: Contents;
}

export function FigurePane({ paper, stale, original, ...editing }: PaneProps): JSX.Element {
  const first = { compare: "aggregates", sweep: "sweep:", lab: "lab:" }[editing.view.section as string] ?? "";
  const [chosen, choose] = useState(original.figures.find(({ id }) => id.startsWith(first))?.id);
  const [format, setFormat] = useState("pdf");
  const unedited = original.figures.find(({ id }) => id === chosen) ?? original.figures[0];
  const edited = (id?: string) => paper.figures.find((figure) => figure.id === id);
  const figure = edited(unedited?.id);
  const layout = editing.view.export;
  const drawing = useFile(paper, figure && format === "pdf" ? `${figure.stem}.png` : undefined, {
    ...layout,
    dpi: PREVIEW_DPI,
  });
  const file = useFile(paper, figure && `${figure.stem}.${format}`, layout);
  const latex = useFile(paper, figure && `${figure.stem}.tex`);
  const picture = format === "pdf" ? drawing : file;
  const busy = stale || file.busy || picture.busy;
  const inches = layout?.width ?? USUAL_WIDTH;
  if (!unedited) return <p class="hint">This view has no figure.</p>;

  return (
    <div class="export">
      <div class="stack snug">
        <div class="export-bar">
          <Choice
            label="Figure"
            value={unedited.id}
            options={original.figures.map(({ id, title }) => ({ value: id, label: edited(id)?.title || title }))}
            onChange={choose}
          />
          <Tabs label="Format" value={format} options={formats} onChange={setFormat} />
          {figure && <Save file={{ ...file, busy: stale || file.busy }} format={format.toUpperCase()} />}
        </div>
        <Remarks error={file.failure ?? picture.failure} warnings={file.value?.body.warnings} />
        {figure ? (
          <>
            <Preview
              file={picture.value}
              title={figure.title}
              inches={inches}
              bytes={file.value?.data.length}
              busy={busy}
            />
            <Copyable label="Caption" text={figure.caption} />
            <details>
              <summary>The figure and its caption in LaTeX</summary>
              <Copyable source label="LaTeX" text={new TextDecoder().decode(latex.value?.data)} />
            </details>
          </>
        ) : (
          <p class="hint">Every panel of this figure is hidden.</p>
        )}
      </div>
      <div class="stack">
        <LayoutFields bitmap={format === "png"} {...editing} />
        <GridFields key={unedited.id} original={unedited} {...editing} />
      </div>
    </div>
  );
}

interface PreviewProps {
  file?: Made;
  title: string;
  inches: number;
  bytes?: number;
  busy: boolean;
}

function Preview({ file, title, inches, bytes, busy }: PreviewProps): JSX.Element {
  const [shape, setShape] = useState<number>();
  const made = useMemo(() => {
    const type = file?.name.endsWith(".svg") ? "image/svg+xml" : "image/png";
    return file && !file.name.endsWith(".pdf") ? URL.createObjectURL(new Blob([file.data], { type })) : undefined;
  }, [file]);
  useEffect(() => () => URL.revokeObjectURL(made ?? ""), [made]);
  return (
    <figure class="export-preview" aria-busy={busy}>
      {made && (
        <img
          src={made}
          alt={`Preview: ${title}`}
          style={{ width: `${1.3 * inches}in` }}
          onLoad={({ currentTarget: image }) => setShape(image.naturalHeight / image.naturalWidth)}
        />
      )}
      <figcaption class="hint">
        {busy || !shape || !bytes
          ? "Drawing…"
          : `${inches} × ${(inches * shape).toFixed(1)} in · ${Math.ceil(bytes / 1000)} kB`}
      </figcaption>
    </figure>
  );
}
