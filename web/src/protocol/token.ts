// The server's token, which arrives in the page's address and is then kept in the browser.
import { hmac } from "@noble/hashes/hmac.js"; // crypto.subtle is missing over plain HTTP
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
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

export const hasToken = (): boolean => kept(key()) !== "";

/** Any program may have sent the message. */
function read(message: string): { port?: number; nonce?: string; proof?: string } {
  try {
    return { ...JSON.parse(message) };
  } catch {
    return {};
  }
}

/** One connection's exchange of proofs, in which neither end sends the token. docs/reference/protocol.md describes it. */
export class Proofs {
  static readonly subprotocol = "rollscope.proof";
  private readonly token = kept(key());
  private readonly nonce = bytesToHex(randomBytes(16));
  private readonly serverNonce?: string;
  /** That the server says it listens on. */
  readonly port?: number;

  constructor(challenge: string) {
    const { port, nonce } = read(challenge);
    this.port = port;
    this.serverNonce = nonce;
  }

  answer(): string {
    return JSON.stringify(this.token ? { nonce: this.nonce, proof: this.proof("client") } : {});
  }

  confirms(confirmation: string): boolean {
    return read(confirmation).proof === this.proof("server");
  }

  private proof(role: "client" | "server"): string {
    const covered = `${role} ${this.port} ${this.serverNonce} ${this.nonce}`;
    return bytesToHex(hmac(sha256, utf8ToBytes(this.token), utf8ToBytes(covered)));
  }
}
