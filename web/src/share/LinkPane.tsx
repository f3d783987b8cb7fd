import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Choice, Text } from "../ui/controls";
import { count } from "../ui/format";
import { Notice } from "../ui/parts";
import { useAnswer } from "../ui/useAnswer";
import { CopyLink } from "./CopyLink";
import { encodeLink } from "./link";
import { givenPage, isLocal, keepGivenPage, ownPage, pageAddress } from "./page";
import { core, type Subject } from "./subject";
import { Waiting } from "./Waiting";

/** In characters: what mail and chat programs leave whole, and the most that is offered. */
const SAFE = 2000;
const MOST = 64_000;

const lengths = [
  { value: `${SAFE}`, label: "2,000 characters: safe in mail and chat" },
  { value: "8000", label: "8,000 characters: for a document or a wiki" },
  { value: `${MOST}`, label: "64,000 characters: the most detail" },
];

export function LinkPane({ subject }: { subject: Subject }): JSX.Element {
  const [given, setGiven] = useState(givenPage);
  const [length, setLength] = useState(`${SAFE}`);
  const page = given.trim() ? pageAddress(given) : ownPage;
  const start = `${page ?? ""}#link/`;
  const room = subject.reducible ? Number(length) - start.length : undefined;
  const { current: made, failure } = useAnswer(async () => {
    const { payload, reduced } = await subject.pack({ room });
    return { text: await encodeLink(core, subject.kind, payload), reduced };
  }, [subject, room]);
  const url = made && start + made.text;

  function give(typed: string): void {
    setGiven(typed);
    keepGivenPage(pageAddress(typed) ?? "");
  }

  return (
    <>
      <p>The link itself holds {subject.holds}. Nothing is uploaded.</p>
      {failure && <Notice error>{failure}</Notice>}
      {!made && !failure && <Waiting>Making the link…</Waiting>}
      {url && url.length > MOST && (
        <Notice>
          This {subject.kind} is too large for a link: it takes {count(url.length)} characters, and the limit is{" "}
          {count(MOST)}. Share it as an HTML file or a short link.
        </Notice>
      )}
      {url && url.length <= MOST && page && (
        <>
          <CopyLink label="Link" url={url} />
          {made.reduced && (
            <p class="hint">
              <span class="badge">Reduced</span> {made.reduced} An HTML file or a short link holds all the data.
            </p>
          )}
          {url.length > SAFE && (
            <Notice>
              Mail and chat programs may cut a link of over {count(SAFE)} characters. Its reader is then told so.
              {made.reduced && length === `${SAFE}` && " To shorten it, show less."}
            </Notice>
          )}
        </>
      )}
      {subject.reducible && <Choice label="Length to aim for" value={length} options={lengths} onChange={setLength} />}
      <div class="stack tight">
        <Text
          label="Rollscope page that opens it"
          initial={given}
          placeholder={ownPage ?? "https://"}
          onChange={give}
        />
        {!page && <Notice error={!!given}>Give the address of a hosted Rollscope page, starting with https://.</Notice>}
        {page && isLocal(page) && (
          <Notice>
            A link to {new URL(page).hostname} opens only on this computer. For other readers, give the address of a
            hosted Rollscope page, or send an HTML file.
          </Notice>
        )}
      </div>
    </>
  );
}
