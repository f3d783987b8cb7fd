import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { pickedFiles } from "../analyse/files";
import { findPolicies, POLICY_FILES } from "../evaluate/exchange";
import { ImportFields } from "../evaluate/ImportFields";
import type { ServerPeer } from "../protocol/server";
import { Button, FileButton } from "../ui/controls";
import { count, plural, sentence } from "../ui/format";
import { Card, Invitation, Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { useFilter } from "./Filter";
import { useRequest } from "./requests";
import type { Entry, Selection } from "./useSelection";
import { shortener } from "./words";

const PAGE = 500;

/** The choice of checkpoints for a new comparison. */
export function Checkpoints({ server, selection }: { server: ServerPeer; selection: Selection }): JSX.Element {
  const { entries, held } = selection;
  const served = useRequest(server, "checkpoints", {});
  const offered = served.body?.checkpoints ?? [];
  const { failure = served.failure, run } = useAction();
  const open = (files: File[]): Promise<void> =>
    run(async () => {
      const found = await findPolicies(await pickedFiles(files));
      if (found.length === 0)
        throw new Error("There is no policy there: no .safetensors, Stable-Baselines3 or ONNX file.");
      selection.addFiles(found);
    });
  const addOffered = (): Promise<void> =>
    run(async () => selection.addOffered((await server.request("checkpoints", {}).result).body.checkpoints));

  const look = entries.length > 0 ? "quiet" : undefined;
  const sources = (
    <>
      {offered.length > 0 && (
        <Button look={look ?? "primary"} icon="plus" onClick={addOffered}>
          Add the server's {count(offered.length)}
        </Button>
      )}
      <FileButton look={look} pick="folder" icon="folder" onFiles={open}>
        Add a folder
      </FileButton>
      <FileButton look={look} pick="files" accept={POLICY_FILES} icon="file" onFiles={open}>
        Add files
      </FileButton>
    </>
  );
  return (
    <div class="stack">
      {failure && <Notice error>{failure}</Notice>}
      {held.length > 0 && (
        <Card title={`${plural(held.length, "checkpoint")} dropped`}>
          <p class="muted">To be compared, they have to go to the server at {location.host}.</p>
          <div class="row">
            <Button look="primary" onClick={() => selection.addFiles(held)}>
              Send them
            </Button>
            <Button onClick={() => selection.hold([])}>Discard</Button>
          </div>
        </Card>
      )}
      {entries.length > 0 ? (
        <Card title="Checkpoints" actions={sources}>
          {entries.some(({ foreign }) => foreign) && (
            <div class="row">
              <ImportFields options={selection.options} envs={served.body?.envs} onChange={selection.setOptions} />
            </div>
          )}
          <List selection={selection} />
        </Card>
      ) : (
        <Invitation icon="target" title="Which checkpoint is best?">
          <p class="muted">
            Drop a run's folder, its zip or policy files here: Rollscope's, Stable-Baselines3's or ONNX. All play the
            same episodes.{" "}
            {server.connection.state === "none"
              ? "They stay in this browser."
              : `The policies go to the server at ${location.host}.`}
          </p>
          <div class="row">{sources}</div>
          {served.body && offered.length === 0 && (
            <p class="hint">
              For checkpoints that are on the server already, start it with <code>rollscope serve PATH</code>.
            </p>
          )}
        </Invitation>
      )}
    </div>
  );
}

function List({ selection }: { selection: Selection }): JSX.Element {
  const { entries } = selection;
  const [most, setMost] = useState(PAGE);
  const filter = useFilter();
  const passing = entries.filter(({ name }) => filter.passes(name));
  const refused = entries.filter(({ error }) => error);
  const short = shortener(entries);
  const chosen = entries.filter((entry) => entry.chosen).length;
  const read = entries.flatMap(({ candidate }) => candidate ?? []);
  const common =
    (read.length > 1 && read[0]?.notices?.filter((notice) => read.every(({ notices }) => notices?.includes(notice)))) ||
    [];
  function only(): void {
    selection.choose(entries, false);
    selection.choose(passing, true);
  }
  return (
    <>
      <div class="row board-tools">
        {filter.field}
        <p class="hint">
          {`${count(chosen)} of ${count(entries.length)} chosen`}
          {passing.length < entries.length && `, ${count(passing.length)} shown`}
        </p>
        <Button look="quiet" onClick={only}>
          {passing.length < entries.length ? "Only these" : "All"}
        </Button>
        <Button look="quiet" onClick={() => selection.choose(passing, false)}>
          {passing.length < entries.length ? "Not these" : "None"}
        </Button>
        <Button look="quiet" icon="bin" onClick={selection.clear}>
          Clear
        </Button>
      </div>
      {refused[0] && (
        <Notice>
          {`${short(refused[0].name)} is left out. ${refused[0].error}`}
          {refused.length > 1 &&
            ` So ${refused.length === 2 ? "is 1" : `are ${count(refused.length - 1)}`} more, marked below.`}
        </Notice>
      )}
      {common.length > 0 && <Notice>Each of these: {common.map(sentence).join(" ")}</Notice>}
      <ul class="scroll entries" aria-label="Checkpoints to compare">
        {passing.slice(0, most).map((entry) => (
          <li key={entry.name}>
            <label class="keyed pick">
              <input type="checkbox" checked={entry.chosen} onChange={() => selection.choose([entry], !entry.chosen)} />
              {short(entry.name)}
            </label>
            <About entry={entry} said={common} />
          </li>
        ))}
      </ul>
      {passing.length > most && (
        <p class="row hint">
          {`${count(most)} of ${count(passing.length)} shown`}
          <Button look="quiet" onClick={() => setMost(most + PAGE)}>
            Show more
          </Button>
        </p>
      )}
    </>
  );
}

function About({ entry: { candidate, error, chosen }, said }: { entry: Entry; said: string[] }): JSX.Element {
  if (error) return <small class="fault">{error}</small>;
  if (!candidate) return <span class="hint">{chosen && "reading…"}</span>;
  const { env, frames } = candidate;
  const notices = candidate.notices?.filter((notice) => !said.includes(notice));
  return (
    <>
      <span class="hint">{frames > 0 ? `${env}, ${count(frames)} steps` : env}</span>
      {!!notices?.length && <small>{notices.map(sentence).join(" ")}</small>}
    </>
  );
}
