import type { JSX } from "preact";
import { contentOf } from "../protocol/frames";
import type { Peer } from "../protocol/peer";
import type { Stage, View } from "../protocol/view";
import { Button, FileButton } from "../ui/controls";
import { download } from "../ui/download";
import type { Analysis } from "./analysis";
import { refusal } from "./fields";
import { checkView, parseView } from "./useView";
import type { Workspace } from "./workspace";

const MAX_VIEW_BYTES = 4 << 20;

export async function readViewFile(core: Peer, file: Blob): Promise<View> {
  if (file.size > MAX_VIEW_BYTES) throw new Error("it is larger than the limit of 4 MB");
  return parseView(core, await contentOf(file));
}

/** Saves and opens the view, and saves the report. */
export function ViewFile({ analysis, workspace }: { analysis: Analysis; workspace: Workspace }): JSX.Element {
  const { source, view, replace } = analysis;
  const trying = (what: string, work: () => Promise<void>): Promise<void> =>
    work().then(
      () => workspace.say(),
      (error) => workspace.say(`${what} ${refusal(error)}`),
    );
  const save = (name: string, content: () => Promise<unknown>) => () =>
    trying(`${name} cannot be saved.`, async () => download(name, `${JSON.stringify(await content(), null, 2)}\n`));
  async function report(): Promise<unknown> {
    const progress = ({ body }: { body: Stage }): void => workspace.progress(body, call.cancel);
    const call = source.peer.request("report", { source: source.id(), view }, { progress });
    return (await call.result.finally(() => workspace.progress())).body;
  }
  return (
    <div class="side-foot">
      <Button look="quiet" icon="download" onClick={save("view.json", () => checkView(source.peer, view))}>
        Save view
      </Button>
      <FileButton
        look="quiet"
        pick="file"
        icon="file"
        accept=".json"
        onFiles={([file]) =>
          file && trying(`${file.name} cannot be opened.`, async () => replace(await readViewFile(source.peer, file)))
        }
      >
        Open view
      </FileButton>
      <Button look="quiet" icon="download" disabled={!analysis.current} onClick={save("report.json", report)}>
        Report as JSON
      </Button>
      <Button look="quiet" icon="restart" onClick={() => replace(workspace.shared?.view ?? {})}>
        Reset view
      </Button>
    </div>
  );
}
