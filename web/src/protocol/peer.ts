import { Assembler, type Bytes, frames } from "./frames";
import type { Requests } from "./messages";

export interface Reply<Body> {
  body: Body;
  data: Bytes;
}

/** An open request. After `cancel` it still ends in a result if there is a partial one. */
export interface Call<Result> {
  result: Promise<Reply<Result>>;
  /** Lets a training or a simulation go on. */
  step(body: { frames: number }): void;
  cancel(): void;
}

export interface Options<T extends keyof Requests> {
  data?: Bytes;
  progress?: (reply: Reply<Requests[T]["progress"]>) => void;
}

interface Waiting {
  progress?(reply: Reply<unknown>): void;
  resolve(reply: Reply<unknown>): void;
  reject(error: Error): void;
}

/** The other end of the protocol: a worker or the server. */
export abstract class Peer {
  private assembler = new Assembler();
  private readonly waiting = new Map<number, Waiting>();
  private lastID = 0;

  /** Sends a frame, or throws if it cannot. */
  protected abstract post(frame: Bytes): void;

  request<T extends keyof Requests>(
    type: T,
    body: Requests[T]["body"],
    options: Options<T> = {},
  ): Call<Requests[T]["result"]> {
    const id = ++this.lastID;
    const send = (type: string, body?: unknown, data: Bytes = new Uint8Array()): void => {
      if (!this.waiting.has(id)) return;
      for (const frame of frames({ id, type, body, data })) this.post(frame);
    };
    const result = new Promise<Reply<unknown>>((resolve, reject) => {
      this.waiting.set(id, { progress: options.progress, resolve, reject });
      send(type, body, options.data);
    }).finally(() => this.waiting.delete(id));
    return {
      result: result as Call<Requests[T]["result"]>["result"],
      step: (body) => send("step", body),
      cancel: () => send("cancel"),
    };
  }

  protected receive(frame: Bytes): void {
    const message = this.assembler.add(frame);
    const waiting = message && this.waiting.get(message.id);
    if (!waiting) return;
    if (message.type === "progress") waiting.progress?.(message);
    else if (message.type === "result") waiting.resolve(message);
    else waiting.reject(new Error((message.body as { message: string }).message));
  }

  /** Ends every open request with an error, since the other end has gone. */
  protected lost(reason: string): void {
    for (const waiting of this.waiting.values()) waiting.reject(new Error(reason));
    this.waiting.clear();
    this.assembler = new Assembler();
  }
}
