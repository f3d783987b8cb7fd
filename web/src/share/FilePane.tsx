import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { size } from "../ui/format";
import { Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { inFile } from "./embedded";
import { htmlFile } from "./htmlFile";
import { encodeLink } from "./link";
import { core, type WholeProps } from "./subject";
import { Waiting } from "./Waiting";

export function FilePane({ subject, more, children }: WholeProps): JSX.Element {
  const { busy, failure, run } = useAction();
  const [saved, setSaved] = useState("");
  if (inFile) return <p>You are reading such a file. Pass it on as it is: it opens as its sender left it.</p>;

  async function save(): Promise<void> {
    const { payload } = await subject.pack({ more });
    const file = await htmlFile(await encodeLink(core, subject.kind, payload), subject.assets);
    const name = `${
      subject.title
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-")
        .slice(0, 60) ?? subject.kind
    }.html`;
    download(name, file);
    setSaved(`Saved ${name}, ${size(file.size)}`);
  }

  return (
    <>
      <p>
        One file holds {subject.holds}, in full, and Rollscope itself. It opens offline in any browser, and can reach no
        network.
      </p>
      {children}
      <div class="row">
        <Button look="primary" icon="download" disabled={busy} onClick={() => run(save)}>
          Save the HTML file
        </Button>
        <p class="hint" role="status">
          {!busy && saved}
        </p>
      </div>
      {busy && <Waiting>Packing the file…</Waiting>}
      {failure && <Notice error>{failure}</Notice>}
    </>
  );
}
