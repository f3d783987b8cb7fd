// The wire format, as in core/protocol and docs/reference/protocol.md: a header's length, the JSON header, then data.

const VERSION = 1;
const MAX_FRAME = 4_000_000;

export type Bytes = Uint8Array<ArrayBuffer>;

export const contentOf = async (source: Blob | Response): Promise<Bytes> => new Uint8Array(await source.arrayBuffer());

export interface Message {
  id: number;
  type: string;
  body: unknown;
  data: Bytes;
}

interface Header extends Pick<Message, "id" | "type"> {
  v: number;
  size?: number;
  body?: unknown;
}

export function* frames({ id, type, body, data }: Message): Generator<Bytes> {
  let header: Header = { v: VERSION, id, type, size: data.length, body };
  let rest = data;
  do {
    const text = new TextEncoder().encode(JSON.stringify(header));
    const part = rest.subarray(0, MAX_FRAME - 4 - text.length);
    const frame = new Uint8Array(4 + text.length + part.length);
    new DataView(frame.buffer).setUint32(0, text.length, true);
    frame.set(text, 4);
    frame.set(part, 4 + text.length);
    yield frame;
    header = { v: VERSION, id, type: "chunk" };
    rest = rest.subarray(part.length);
  } while (rest.length > 0);
}

/** Puts one connection's frames back together. Data gets a buffer of its own, so typed arrays can view it. */
export class Assembler {
  private open: Message | undefined;
  private filled = 0;

  add(frame: Bytes): Message | undefined {
    const end = 4 + new DataView(frame.buffer, frame.byteOffset).getUint32(0, true);
    const { id, type, body, size }: Header = JSON.parse(new TextDecoder().decode(frame.subarray(4, end)));
    if (type !== "chunk" || !this.open) {
      this.open = { id, type, body, data: new Uint8Array(size ?? 0) };
      this.filled = 0;
    }
    const message = this.open;
    message.data.set(frame.subarray(end), this.filled);
    this.filled += frame.length - end;
    if (this.filled < message.data.length) return undefined;
    this.open = undefined;
    return message;
  }
}
