// The server's token, which arrives in the page's address and is then kept in the browser.

/** Servers behind one proxy share an origin, and differ in their path. */
const key = (): string => `rollscope.token ${location.pathname.replace(/[^/]*$/, "")}`;

/** Stands in where the browser forbids storage. */
let unstored = "";

export function keepToken(token: string): void {
  try {
    localStorage.setItem(key(), token);
  } catch {
    unstored = token;
  }
}

function keptToken(): string {
  try {
    return unstored || (localStorage.getItem(key()) ?? "");
  } catch {
    return unstored;
  }
}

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
  const token = keptToken();
  const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(token)));
  return token ? ["rollscope", `bearer.${encoded.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`] : [];
}
