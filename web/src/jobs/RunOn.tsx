import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Device } from "../protocol/messages";
import { isOffered } from "../protocol/offered";
import type { ServerPeer } from "../protocol/server";
import { Button, Choice } from "../ui/controls";
import { Notice } from "../ui/parts";

/** The place to run that is not one of the server's back ends. */
export const BROWSER = "browser";

/** The choice of where work runs, among the server's back ends and this browser. The first is the default. */
export function useRunOn(
  server: ServerPeer,
  browser: "first" | "last",
  env?: string,
): { where: string; field: JSX.Element } {
  const { connection } = server;
  const [choice, setChoice] = useState<string>();
  // The list outlives a lost connection, so that the user's choice does too.
  const devices = useRef<Device[]>([]);
  if (connection.state === "connected") devices.current = connection.devices;
  const usable = devices.current.filter((device) => device.usable);
  const reachable = connection.state !== "none" && connection.state !== "locked";
  const backends = reachable ? ["auto", ...new Set(usable.map(({ backend }) => backend))] : [];
  const places = backends.map((value) => ({ value, label: `Server: ${value}` }));
  if (!isOffered(env))
    places.splice(browser === "first" ? 0 : places.length, 0, { value: BROWSER, label: "This browser" });
  const where = (places.find(({ value }) => value === choice) ?? places[0])?.value ?? BROWSER;
  const hardware = usable.filter(({ backend }) => backend === where).map(({ name }) => name);
  const unusable = devices.current.filter((device) => !usable.some(({ backend }) => backend === device.backend));
  const field = (
    <div class="stack tight">
      <Choice label="Run on" value={where} options={places} onChange={setChoice} />
      {isOffered(env) && <p class="hint">{env} needs Python, so it cannot run in this browser.</p>}
      {hardware.length > 0 && <p class="hint">{hardware.join("; ")}</p>}
      {where !== BROWSER && unusable.length > 0 && (
        <details class="hint">
          <summary>Why not {[...new Set(unusable.map(({ backend }) => backend))].join(" or ")}?</summary>
          {unusable.map(({ backend, name, reason }, i) => (
            <p key={i}>{`${name || backend}: ${reason}`}</p>
          ))}
        </details>
      )}
    </div>
  );
  return { where, field };
}

/** Says what keeps the page from its server, if anything does. */
export function ServerTrouble({ server }: { server: ServerPeer }): JSX.Element | null {
  const { connection } = server;
  switch (connection.state) {
    case "lost":
      return <Notice>No connection to {location.host}. Its jobs are kept, and the page reattaches by itself.</Notice>;
    case "refused":
      return <Notice>The server refused this page: {connection.reason}.</Notice>;
    case "locked":
      return <TokenForm server={server} wrong={connection.token === "wrong"} />;
    default:
      return null;
  }
}

function TokenForm({ server, wrong }: { server: ServerPeer; wrong: boolean }): JSX.Element {
  function unlock(event: Event): void {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get("token")).trim();
    // People paste the whole address as often as the token.
    const query = /\?token=[^#]*/.exec(typed)?.[0];
    server.unlock(new URLSearchParams(query).get("token") ?? typed);
  }
  return (
    <Notice error={wrong}>
      <form class="stack tight" onSubmit={unlock}>
        <p>
          {wrong
            ? `The server at ${location.host} refused this page's token.`
            : `Jobs on ${location.host} need its token.`}{" "}
          It is in the address that <code>rollscope serve</code> printed.
        </p>
        <div class="row">
          <input
            type="password"
            name="token"
            aria-label="Token"
            placeholder="Token or address"
            autocomplete="off"
            required
          />
          <Button submit>Connect</Button>
        </div>
      </form>
    </Notice>
  );
}
