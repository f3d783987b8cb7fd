import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Peer } from "../protocol/peer";
import type { Stage } from "../protocol/view";
import { WorkerPeer } from "../protocol/worker";
import { Button } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/download";
import { Meter, type Work } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import { paceMeter } from "../ui/work";
import type { Editing } from "./edit";
import { FigurePane } from "./FigurePane";
import { Remarks } from "./Outcome";
import { TablePane } from "./TablePane";
import { exportWorker, makeFile, usePaper } from "./usePaper";

interface Props extends Editing {
  /** Whichever has the logs: a worker or the server. */
  peer: Peer;
  source: string;
  edition?: number;
  onClose(): void;
}

const kinds = [
  { value: "figures", label: "Figures" },
  { value: "tables", label: "Tables" },
];

export function ExportDialog({ peer, source, edition, onClose, ...editing }: Props): JSX.Element {
  const { view } = editing;
  const [kind, setKind] = useState("figures");
  const [stage, setStage] = useState<Stage>();
  const paper = usePaper({ peer, source, edition }, view, setStage);
  // Hidden panels and replaced titles are not in the paper, and editing needs them.
  const original = usePaper({ peer, source, edition }, { ...view, titles: undefined, grids: undefined }, setStage);
  const [wanted, want] = useState<"data" | "all">();
  const [packing, setPacking] = useState<Work>({ done: 0, total: 0 });
  const [remarks, setRemarks] = useState<{ error?: string; warnings?: string[] }>({});

  useEffect(() => {
    exportWorker.warm();
    return () => exportWorker.close();
  }, []);

  const ready = paper.current;
  useEffect(() => {
    if (!wanted || !ready) return undefined;
    // A worker of its own leaves the preview alive, and can be ended.
    const worker = new WorkerPeer("packing", "export");
    const pace = paceMeter();
    let cancelled = false;
    setRemarks({});
    const made =
      wanted === "data"
        ? makeFile(ready, "rollscope_plotted.csv")
        : worker
            .request(
              "export-all",
              { layout: view.export },
              { data: ready.document, progress: ({ body }) => setPacking(pace(body.done, body.total)) },
            )
            .result.then((reply) => ({ ...reply, name: "rollscope_export.zip" }));
    made
      .then(
        ({ name, data, body }) => {
          if (cancelled) return;
          download(name, data);
          setRemarks(body);
        },
        (error: Error) => cancelled || setRemarks({ error: error.message }),
      )
      .then(() => cancelled || want(undefined));
    return () => {
      cancelled = true;
      worker.close();
      setPacking({ done: 0, total: 0 });
    };
  }, [wanted, ready, JSON.stringify(view.export)]);

  const error = paper.failure ?? original.failure;
  const Pane = kind === "figures" ? FigurePane : TablePane;
  return (
    <Dialog title="Export" wide onClose={onClose}>
      {paper.value && original.value ? (
        <>
          <div class="export-bar">
            <Tabs label="What to export" value={kind} options={kinds} onChange={setKind} />
            <div class="row">
              <Button icon="table" disabled={!!wanted || !!error} onClick={() => want("data")}>
                Plotted data
              </Button>
              <Button icon="download" disabled={!!error} onClick={() => want(wanted === "all" ? undefined : "all")}>
                {wanted === "all" ? "Cancel" : "Download all"}
              </Button>
            </div>
          </div>
          {wanted === "all" && <Meter label="Making the files" unit="files" work={packing} />}
          <Remarks error={error ?? remarks.error} warnings={[...paper.value.warnings, ...(remarks.warnings ?? [])]} />
          <Pane paper={paper.value} stale={!ready} original={original.value} {...editing} />
          <p class="hint">
            These settings are part of the view. Save it, and <code>rollscope analyze LOGS --view FILE --out DIR</code>{" "}
            makes the same files again.
          </p>
        </>
      ) : error ? (
        <Remarks error={error} />
      ) : (
        <Meter label="Preparing the figures and tables" work={stage ?? { done: 0, total: 0 }} />
      )}
    </Dialog>
  );
}
