import type { Bytes } from "../protocol/frames";
import type { SealRequest, UnsealResult } from "../protocol/go/protocol";
import type { Code } from "../protocol/go/qr";
import type { Kind } from "../protocol/go/share";
import type { Peer } from "../protocol/peer";

export type { Kind };

export interface Opened extends UnsealResult {
  payload: Bytes;
}

declare module "../protocol/messages" {
  interface Requests {
    seal: Exchange<SealRequest, Empty>;
    unseal: Exchange<SealRequest, UnsealResult>;
    qr: Exchange<{ text: string }, Code>;
  }
}

/** The text that stands for a payload in a link. */
export async function encodeLink(core: Peer, kind: Kind, payload: Bytes): Promise<string> {
  const { data } = await core.request("seal", { kind, text: true }, { data: payload }).result;
  return new TextDecoder().decode(data);
}

/** Opens the text of a link. The error says whether it is cut, damaged, newer or not of the given kind. */
export async function decodeLink(core: Peer, text: string, kind?: Kind): Promise<Opened> {
  const data = new TextEncoder().encode(text);
  const opened = await core.request("unseal", { kind, text: true }, { data }).result;
  return { ...opened.body, payload: opened.data };
}
