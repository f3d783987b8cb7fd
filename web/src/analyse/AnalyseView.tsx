import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { ServerTrouble } from "../jobs/RunOn";
import type { Section } from "../protocol/view";
import { Button } from "../ui/controls";
import { Notice } from "../ui/parts";
import { offers } from "./analysis";
import { Busy } from "./Busy";
import { Panes } from "./Panes";
import { useDrawing } from "./useDrawing";
import { type SelectedRuns, useSelectedRuns } from "./useSelectedRuns";
import { useView } from "./useView";
import { readViewFile } from "./ViewFile";
import { Welcome } from "./Welcome";
import { sourceOf, type Workspace } from "./workspace";

interface Props {
  workspace: Workspace;
  visible?: boolean;
}

/** The page is drawn again at every step of a training, and this view is too large to take part in that. */
export function AnalyseView({ workspace, visible = true }: Props): JSX.Element {
  return useMemo(() => <Content workspace={workspace} visible={visible} />, [workspace, visible]);
}

/** The section that was asked for, if these logs have anything to put in it. */
function sectionOf(wanted: Section = "curves", selected?: SelectedRuns): Section {
  if (selected?.list.runs.length === 0) return "import";
  return !selected || offers(selected.list, wanted) ? wanted : "curves";
}

/** Asks the core about the logs, in order: the view, then the runs, then the figures. */
function Content({ workspace, visible }: { workspace: Workspace; visible: boolean }): JSX.Element {
  const state = workspace.state.value;
  const seen = useRef(false);
  seen.current ||= visible;
  const open = sourceOf(state);
  const starting = !open && (state.restoring || state.asking);
  const core = starting || !seen.current ? undefined : (open?.peer ?? workspace.worker);
  const { ready, ...viewing } = useView(workspace, core);
  const { view } = viewing;

  useEffect(() => {
    const following = new AbortController();
    void workspace.follow(view.decimal, following.signal);
    return () => following.abort();
  }, [workspace, view.decimal]);
  useEffect(() => {
    if (core === workspace.worker) workspace.worker.warm();
    workspace.takesView = (file) =>
      readViewFile(core ?? workspace.worker, file).then(
        (saved) => {
          viewing.replace(saved);
          return true;
        },
        () => false,
      );
  }, [workspace, core]);

  const source = ready ? open : undefined;
  const runs = useSelectedRuns(source, viewing);
  const selected = source && runs.value;
  const section = sectionOf(view.section, selected);
  // Figures wait for the colours of their groups.
  const coloured = Object.keys(selected?.list.styles ?? {}).every((key) => Object.hasOwn(view.styles ?? {}, key));
  const listed = selected?.source.name === source?.name;
  const drawings = useDrawing(listed && (coloured || !runs.busy) ? source : undefined, view, section);

  useEffect(() => selected && workspace.read(selected.source, selected.list), [selected?.list]);
  useEffect(() => {
    if (runs.failure && !listed && workspace.revert()) workspace.say(`${runs.failure} Those files were not added.`);
  }, [runs.failure]);

  useEffect(() => {
    if (!open) for (const answer of [runs, drawings]) answer.forget();
  }, [!open]);

  function cancel(): void {
    if (state.cancelStage) state.cancelStage();
    else if (!workspace.revert()) (runs.busy ? runs : drawings).cancel();
  }
  function reopen(): void {
    if (state.closed?.view) viewing.replace(state.closed.view);
    workspace.reopen();
  }
  const stopped = [runs, drawings].find(({ failure, cancelled }) => failure || cancelled);
  const busy = !!state.stage || runs.busy || drawings.busy || (!!open && !ready);
  const onServer = open ? !open.files : state.asking;
  const status = (
    <>
      {workspace.server?.connection.state === "locked" && !open?.files && <ServerTrouble server={workspace.server} />}
      {state.notice && (
        <Notice error>
          <div class="spread">
            {state.notice}
            <Button look="quiet" icon="close" label="Dismiss" onClick={() => workspace.say()} />
          </div>
        </Notice>
      )}
      {state.closed && (
        <Notice>
          <div class="spread">
            {state.closed.text}
            <div class="row">
              <Button onClick={reopen}>Undo</Button>
              <Button look="quiet" icon="close" label="Dismiss" onClick={() => workspace.forgetClosed()} />
            </div>
          </div>
        </Notice>
      )}
      {stopped && (
        <Notice error={!!stopped.failure}>
          <p>
            {stopped.failure ?? "The work was cancelled."} {selected && "What is shown comes from before."}
          </p>
          <div class="row">
            <Button onClick={() => [runs, drawings].forEach(({ retry }) => void retry())}>Try again</Button>
            {!selected && !workspace.shared && !onServer && (
              <Button onClick={() => workspace.remove()}>Close all</Button>
            )}
          </div>
        </Notice>
      )}
      {busy && (
        <Busy
          stage={state.stage ?? runs.stage ?? drawings.stage}
          where={onServer ? "on the server" : "in this browser"}
          onCancel={starting ? undefined : cancel}
        />
      )}
    </>
  );

  if (selected) {
    const analysis = { ...viewing, ...selected, current: listed };
    return <Panes {...{ workspace, state, analysis, section, drawings, status, busy, visible }} />;
  }
  if (open || starting || workspace.shared) return <div class="welcome">{status}</div>;
  return <Welcome workspace={workspace}>{status}</Welcome>;
}
