import type { Bytes } from "../protocol/frames";
import type { Peer } from "../protocol/peer";

export type Kind = "view" | "analysis" | "lesson" | "evaluation" | "verdict" | "replay";

export interface Opened {
  kind: Kind;
  version: number;
  payload: Bytes;
  /** To be shown beside the content. */
  notice?: string;
}

/** An SVG path of the dark modules in a square of `size` units. */
export interface QRCode {
  size: number;
  path: string;
}

declare module "../protocol/messages" {
  interface Requests {
    seal: { body: { kind: Kind; text: boolean }; progress: never; result: object };
    unseal: { body: { kind?: Kind; text: boolean }; progress: never; result: Omit<Opened, "payload"> };
    qr: { body: { text: string }; progress: never; result: QRCode };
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
