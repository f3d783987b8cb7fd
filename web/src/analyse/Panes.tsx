// The three columns: runs, results and settings.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { cursor, highlight } from "../chart/cursor";
import { ExportDialog } from "../export/ExportDialog";
import type { Section } from "../protocol/view";
import { ShareAnalysis } from "../share/analysis";
import { Button } from "../ui/controls";
import { plural, sentence } from "../ui/format";
import { Notice } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import { type Analysis, offers } from "./analysis";
import { Help } from "./Help";
import { Runs } from "./runs/Runs";
import { Import, problemsOf } from "./sections/Import";
import { LabChoice } from "./sections/LabChoice";
import { Results } from "./sections/Results";
import { unzoomed } from "./settings/Curves";
import { Settings } from "./settings/Settings";
import type { Drawings } from "./useDrawing";
import { enlargeChart, useKeys } from "./useKeys";
import { listedIn } from "./useSelectedRuns";
import { ViewFile } from "./ViewFile";
import { Pickers } from "./Welcome";
import type { State, Workspace } from "./workspace";

/** Below these widths a side panel starts closed. The style sheet puts them above the results below the first. */
const roomForRuns = matchMedia("(min-width: 50.01rem)");
const roomForBoth = matchMedia("(min-width: 70rem)");

const sectionNames: Record<Section, string> = {
  curves: "Curves",
  compare: "Compare",
  sweep: "Sweep",
  lab: "SLM Lab",
  import: "Import",
};

interface Props {
  workspace: Workspace;
  state: State;
  analysis: Analysis;
  section: Section;
  drawings: Drawings;
  /** Progress and failures. */
  status: ComponentChildren;
  busy: boolean;
  visible: boolean;
}

export function Panes({ workspace, state, analysis, section, drawings, status, busy, visible }: Props): JSX.Element {
  const { list, source, view, change } = analysis;
  const element = useRef<HTMLDivElement>(null);
  const [sides, setSides] = useState({ runs: roomForRuns.matches, settings: roomForBoth.matches });
  const [wide, setWide] = useState(false);
  const [projector, setProjector] = useState(false);
  const [dialog, setDialog] = useState<"help" | "export">();
  const [shortcuts, setShortcuts] = useState(true);
  const [filterCalls, setFilterCalls] = useState(0);

  useEffect(() => {
    document.documentElement.classList.toggle("projector", projector && visible);
    return () => document.documentElement.classList.remove("projector");
  }, [projector && visible]);
  useLayoutEffect(() => {
    if (filterCalls > 0) element.current?.querySelector<HTMLInputElement>("[aria-keyshortcuts='/']")?.select();
  }, [filterCalls]);

  const toggle = (side: "runs" | "settings", open = !sides[side]): void =>
    setSides({ ...(roomForRuns.matches ? sides : { runs: false, settings: false }), [side]: open });
  useKeys(visible && shortcuts, {
    "/"() {
      setProjector(false);
      toggle("runs", true);
      setFilterCalls(filterCalls + 1);
    },
    "?": () => setDialog("help"),
    0: () => change(unzoomed(analysis)),
    f: () => enlargeChart(element.current),
    p: () => setProjector(!projector),
    Escape() {
      if (!cursor.value) setProjector(false);
      cursor.value = undefined;
      highlight();
    },
  });

  function closeAll(): void {
    workspace.remove(undefined, view);
    analysis.replace({});
  }

  // The list is long, and smoothing and zooming should not wait for it.
  const runs = useMemo(() => <Runs analysis={analysis} />, [list, analysis.used, listedIn(view)]);
  const hasRuns = list.runs.length > 0;
  const sections = (Object.keys(sectionNames) as Section[])
    .filter((name) => offers(list, name))
    .map((value) => ({ value, label: sectionNames[value] }));
  const drawn = drawings.value?.section === section ? drawings.value : undefined;
  const close = (): void => setDialog(undefined);
  return (
    <div ref={element} class="panes">
      <div class="toolbar">
        {!projector && (
          <Button look="quiet" icon="list" label="Runs" expanded={sides.runs} onClick={() => toggle("runs")} />
        )}
        <Tabs
          label="Section"
          value={section}
          options={sections}
          onChange={(next) => change({ section: next === "curves" ? undefined : next })}
        />
        {!projector && <Summary analysis={analysis} state={state} workspace={workspace} />}
        <div class="tools">
          {!projector && hasRuns && analysis.current && (
            <>
              <Button look="quiet" icon="download" onClick={() => setDialog("export")}>
                Export
              </Button>
              <ShareAnalysis peer={source.peer} source={source.id()} view={view} />
            </>
          )}
          <Button
            look="quiet"
            icon="projector"
            label="Projector mode"
            pressed={projector}
            onClick={() => setProjector(!projector)}
          />
          {!projector && (
            <>
              <Button look="quiet" icon="help" label="Keys and gestures" onClick={() => setDialog("help")} />
              <Button
                look="quiet"
                icon="sliders"
                label="Settings"
                expanded={sides.settings}
                onClick={() => toggle("settings")}
              />
            </>
          )}
        </div>
      </div>
      <section hidden={!sides.runs || projector} class={wide ? "side runs wide" : "side runs"} aria-label="Run list">
        {runs}
        <div class="side-foot">
          {!workspace.shared && <Pickers workspace={workspace} adds />}
          {!workspace.shared && source.files && (
            <Button look="quiet" icon="bin" label="Close all logs" onClick={closeAll} />
          )}
          <Button look="quiet" icon="widen" label="Widen the run list" pressed={wide} onClick={() => setWide(!wide)} />
        </div>
      </section>
      <section hidden={!sides.settings || projector} class="side settings" aria-label="Settings of the view">
        <Settings analysis={analysis} section={section} />
        <ViewFile analysis={analysis} workspace={workspace} />
      </section>
      <div class="results">
        {status}
        {!hasRuns && (
          <Notice error>
            No training log was found{source.files ? "" : " yet"}. If these files are tables, name their columns below.
          </Notice>
        )}
        <div class="stack snug" aria-busy={busy} data-storing={state.storing > 0}>
          {section === "lab" && <LabChoice analysis={analysis} />}
          {section === "import" && <Import analysis={analysis} workspace={workspace} />}
          {drawn && <Results drawn={drawn} analysis={analysis} see={drawings.see} />}
        </div>
      </div>
      {dialog === "export" && analysis.current && (
        <ExportDialog
          peer={source.peer}
          source={source.id()}
          edition={source.edition}
          view={view}
          onChange={analysis.replace}
          onClose={close}
        />
      )}
      {dialog === "help" && <Help shortcuts={shortcuts} onShortcuts={setShortcuts} onClose={close} />}
    </div>
  );
}

/** What was read and where, with the way to its problems. */
function Summary({
  analysis: { list, source, change },
  state,
  workspace,
}: Pick<Props, "analysis" | "state" | "workspace">): JSX.Element {
  const problems = problemsOf(list).length;
  const { served, local } = state;
  const kept = workspace.shared ? "" : state.storing ? "Storing a copy in this browser…" : "Kept in this browser.";
  const text = `${sentence(list.import.summary)} ${source.files ? kept : `Following ${served?.folders.join(", ")} on the server.`}`;
  const attention = [
    problems > 0 && plural(problems, "problem"),
    list.joinable.length > 0 && `${list.joinable.length} to join`,
  ];
  return (
    <div class="summary">
      <p class="hint" role="status" title={text}>
        {text}
      </p>
      {attention.some(Boolean) && (
        <button type="button" class="badge" onClick={() => change({ section: "import" })}>
          {attention.filter(Boolean).join(", ")}
        </button>
      )}
      {served && local && (
        <Button look="quiet" onClick={() => workspace.prefer(!source.files)}>
          {source.files ? "Show the server's logs" : "Show this browser's logs"}
        </Button>
      )}
    </div>
  );
}
