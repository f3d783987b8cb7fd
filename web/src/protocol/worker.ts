import type { DroppedFile, FromWorker, ToWorker } from "../../worker/messages";
import { asset, compileAsset, scriptAddress } from "./assets";
import type { Bytes } from "./frames";
import { Peer } from "./peer";

/** Keeps what `load` gives for each name, so that workers can start with the server gone. A failure is not kept. */
function once<Value>(load: (name: string) => Promise<Value>): (name: string) => Promise<Value> {
  const loaded = new Map<string, Promise<Value>>();
  return (name) => {
    const value = loaded.get(name) ?? load(name);
    loaded.set(name, value);
    value.catch(() => loaded.delete(name));
    return value;
  };
}

const loadScript = once(scriptAddress);
const loadProgram = once(compileAsset);
const loadBytes = once(async (name) => new Uint8Array(await (await asset(name)).arrayBuffer()));

/** A Go program in a Web Worker of its own. It starts on first use, and again after a crash. */
export class WorkerPeer extends Peer {
  private worker: Promise<Worker> | undefined;
  private offered: DroppedFile[] | undefined;
  private offers = 0;

  /** `module` is "rollscope" for the core, or the name of a folder of wasm/. */
  constructor(
    private readonly name: string,
    private readonly module = "rollscope",
  ) {
    super();
  }

  /** Returns the id under which requests can read these files, until others are offered. */
  offer(files: DroppedFile[]): string {
    if (files !== this.offered) this.tell({ source: String(++this.offers), files });
    this.offered = files;
    return String(this.offers);
  }

  /** Starts the worker ahead of its first job, which tries again and reports any failure. */
  warm(): void {
    this.request("ping", {}).result.catch(() => {});
  }

  /** Frees the worker's memory. */
  close(): void {
    this.worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.stopped(`The ${this.name} worker was closed.`);
  }

  protected override post(frame: Bytes): void {
    this.tell({ frame }, [frame.buffer]);
  }

  private tell(message: ToWorker, transfer: Transferable[] = []): void {
    this.worker ??= this.start();
    this.worker.then(
      (worker) => worker.postMessage(message, transfer),
      (error: Error) =>
        this.stopped(`Rollscope's core did not load (${error.message}). Try again, or reload the page.`),
    );
  }

  private async start(): Promise<Worker> {
    const [script, program] = await Promise.all([loadScript("worker.js"), loadProgram(this.module)]);
    const worker = new Worker(script, { name: this.name });
    const crashed = (cause: string): void => {
      worker.terminate();
      this.stopped(`The ${this.name} worker in this browser stopped: ${cause}. It starts afresh on the next try.`);
    };
    worker.onerror = (event) => crashed(event.message || "it could not start");
    worker.onmessage = async ({ data }: MessageEvent<FromWorker>) => {
      if ("frame" in data) this.receive(data.frame);
      else if ("stopped" in data) crashed(data.stopped);
      else {
        const content = await loadBytes(data.wants).catch((error: Error) => error.message);
        worker.postMessage({ ticket: data.ticket, content } satisfies ToWorker);
      }
    };
    worker.postMessage({ program } satisfies ToWorker);
    return worker;
  }

  private stopped(reason: string): void {
    this.worker = this.offered = undefined;
    this.lost(reason);
  }
}
