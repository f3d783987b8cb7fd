import type { ComponentChildren, JSX } from "preact";
import { show } from "../share/address";
import { Button, FileButton } from "../ui/controls";
import { Card, Invitation } from "../ui/parts";
import { pickedFiles } from "./files";
import type { Workspace } from "./workspace";

export function Pickers({ workspace, adds }: { workspace: Workspace; adds?: boolean }): JSX.Element {
  const open = (files: File[]): void => workspace.open(pickedFiles(files));
  return (
    <>
      <FileButton pick="folder" icon="folder" look={adds ? "quiet" : "primary"} onFiles={open}>
        {adds ? "Add folder" : "Open folder"}
      </FileButton>
      <FileButton pick="files" icon="file" look={adds ? "quiet" : undefined} onFiles={open}>
        {adds ? "Add files" : "Open files"}
      </FileButton>
    </>
  );
}

/** The empty page, with its three starts. */
export function Welcome({ workspace, children }: { workspace: Workspace; children: ComponentChildren }): JSX.Element {
  return (
    <div class="welcome">
      {children}
      <Invitation icon="curve" title="Drop training logs here">
        <p class="muted">
          Run folders, zips or single files: TensorBoard, SLM Lab, Stable-Baselines3, plain CSV and more. You get curves
          with a band across seeds, the statistics that compare them, and a figure for the paper.
        </p>
        <div class="row">
          <Pickers workspace={workspace} />
        </div>
        <p class="hint">Your files stay on this computer. Nothing is uploaded.</p>
      </Invitation>
      <div class="starts">
        <Card title="Look around first">
          <p class="muted">Explore runs that Rollscope trained: several algorithms, tasks and seeds.</p>
          <Button icon="curve" onClick={() => workspace.openSample()}>
            Open sample data
          </Button>
        </Card>
        <Card title="No logs at hand?">
          <p class="muted">Watch an agent learn to balance a pole, in this browser, and then analyse its run.</p>
          <Button icon="play" onClick={() => show("train")}>
            Train now
          </Button>
        </Card>
      </div>
    </div>
  );
}
