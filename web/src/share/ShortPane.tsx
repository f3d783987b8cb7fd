import type { JSX } from "preact";
import { useContext, useId, useRef, useState } from "preact/hooks";
import type { ShareRequest } from "../protocol/go/api";
import type { Share } from "../protocol/go/jobs";
import type { Peer } from "../protocol/peer";
import { Button } from "../ui/controls";
import { size, when } from "../ui/format";
import { Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { useAnswer } from "../ui/useAnswer";
import { CopyLink } from "./CopyLink";
import { isLocal } from "./page";
import { core, ShareServer, type WholeProps } from "./subject";
import { Waiting } from "./Waiting";

declare module "../protocol/messages" {
  interface Requests {
    share: Exchange<ShareRequest, { id: string }>;
    shares: Exchange<Empty, { shares: Share[] }>;
    unshare: Exchange<{ id: string }, Empty>;
  }
}

const MAX_BYTES = 50e6; // the server's limit, checked before the upload
const MAX_TITLE = 100;

const addressOf = (id: string): string => new URL(`s/${id}`, location.href).href;

export function ShortPane(props: WholeProps): JSX.Element {
  const server = useContext(ShareServer);
  if (server) return <ShortLinks {...props} server={server} />;
  return (
    <p>
      A short link is kept on a server of your own, and this page is not connected to one. Run{" "}
      <code>rollscope serve</code>, and open the address that it prints.
    </p>
  );
}

function ShortLinks({ subject, more, children, server }: WholeProps & { server: Peer }): JSX.Element {
  const { busy, failure, run } = useAction();
  const titleID = useId();
  const title = useRef<HTMLInputElement>(null);
  const [shown, setShown] = useState<string>();
  const [change, setChange] = useState<{ said?: string }>({});
  const list = useAnswer(async () => (await server.request("shares", {}).result).body.shares, [server, change]);

  async function store(): Promise<void> {
    const { payload } = await subject.pack({ more });
    const { data } = await core.request("seal", { kind: subject.kind, text: false }, { data: payload }).result;
    if (data.length > MAX_BYTES) {
      throw new Error(`this takes ${size(data.length)}, past the limit of ${size(MAX_BYTES)}: save an HTML file`);
    }
    const { body } = await server.request("share", { title: title.current?.value ?? "" }, { data }).result;
    setShown(body.id);
    setChange({});
  }

  async function revoke(stored: Share): Promise<void> {
    await server.request("unshare", { id: stored.id }).result;
    if (shown === stored.id) setShown(undefined);
    setChange({ said: `Revoked: ${stored.title}` });
    title.current?.focus(); // the button that had the focus goes with its row
  }

  function submit(event: Event): void {
    event.preventDefault();
    void run(store);
  }

  return (
    <>
      <p>Your server keeps {subject.holds}, in full. Whoever has the link can read that, and nothing else there.</p>
      {children}
      <form class="field" onSubmit={submit}>
        <label for={titleID}>Name in your list</label>
        <div class="with-button">
          <input
            id={titleID}
            ref={title}
            type="text"
            required
            maxLength={MAX_TITLE}
            defaultValue={subject.title.slice(0, MAX_TITLE)}
          />
          <Button submit look={shown ? undefined : "primary"} icon="link" disabled={busy}>
            Make a link
          </Button>
        </div>
      </form>
      {busy && <Waiting>Asking the server…</Waiting>}
      {(failure ?? list.failure) && <Notice error>{failure ?? list.failure}</Notice>}
      {shown && <CopyLink label="Short link" url={addressOf(shown)} />}
      {isLocal(location.href) && (
        <Notice>
          A link to {location.hostname} opens only on this computer. For other readers, start the server with an{" "}
          <code>--addr</code> that they can reach, and open the page there.
        </Notice>
      )}
      <div class="stack tight">
        <h3>Your short links</h3>
        {list.current?.length === 0 && <p class="hint">None.</p>}
        <ul class="short-links">
          {list.current?.map((stored) => (
            <li key={stored.id}>
              <div>
                <a href={addressOf(stored.id)} target="_blank" rel="noreferrer">
                  {stored.title || stored.id}
                </a>
                <p class="hint">{`${when(stored.created)} · ${size(stored.size)}`}</p>
              </div>
              <Button look="quiet" label={`Show ${stored.title}`} onClick={() => setShown(stored.id)}>
                Show
              </Button>
              <Button look="quiet" label={`Revoke ${stored.title}`} onClick={() => run(() => revoke(stored))}>
                Revoke
              </Button>
            </li>
          ))}
        </ul>
        <p class="hint" role="status">
          {change.said}
        </p>
      </div>
    </>
  );
}
