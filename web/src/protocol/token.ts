// The server's token, which arrives in the page's address and is then kept in the browser.
import { keep, kept } from "../kept";

/** Servers behind one proxy share an origin, and differ in their path. */
const key = (): string => `rollscope.token ${location.pathname.replace(/[^/]*$/, "")}`;

export const keepToken = (token: string): void => keep(key(), token);

/** Moves the token out of the address, so that it is in no bookmark and no copied link. */
export function takeTokenFromAddress(): void {
  const address = new URL(location.href);
  const token = address.searchParams.get("token");
  if (token === null) return;
  keepToken(token);
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
}

/** Calls `listener` when another tab has been given a token. */
export function onOtherTabsToken(listener: () => void): void {
  addEventListener("storage", (event) => event.key === key() && listener());
}

/** A page cannot set a websocket's headers, so the token travels as a subprotocol, in base64url. */
export function subprotocols(): string[] {
  const token = kept(key());
  const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(token)));
  return token ? ["rollscope", `bearer.${encoded.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`] : [];
}
