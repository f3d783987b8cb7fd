import type { DroppedFile, FromWorker, ToWorker } from "../../worker/messages";
import type { Bytes } from "./frames";
import { Peer } from "./peer";

interface Core {
  script: string;
  program: WebAssembly.Module;
}

async function download(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response;
}

let core: Promise<Core> | undefined;

/** Fetches and compiles the Go core once for all workers, which can then start with the server gone. */
function loadCore(): Promise<Core> {
  core ??= Promise.all([
    download("worker.js").then(async (r) =>
      URL.createObjectURL(new Blob([await r.text()], { type: "text/javascript" })),
    ),
    // compileStreaming would insist on a media type that some static hosts do not send.
    download("rollscope.wasm").then(async (r) => WebAssembly.compile(await r.arrayBuffer())),
  ]).then(
    ([script, program]) => ({ script, program }),
    (error: Error) => {
      core = undefined;
      throw error;
    },
  );
  return core;
}

/** The Go core in a Web Worker of its own. It starts on first use, and again after a crash. */
export class WorkerPeer extends Peer {
  private worker: Promise<Worker> | undefined;
  private offered: DroppedFile[] | undefined;
  private offers = 0;

  constructor(private readonly name: string) {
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
    const { script, program } = await loadCore();
    const worker = new Worker(script, { name: this.name });
    const crashed = (cause: string): void => {
      worker.terminate();
      this.stopped(`The ${this.name} worker in this browser stopped: ${cause}. It starts afresh on the next try.`);
    };
    worker.onerror = (event) => crashed(event.message || "it could not start");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) =>
      "frame" in data ? this.receive(data.frame) : crashed(data.stopped);
    worker.postMessage({ program } satisfies ToWorker);
    return worker;
  }

  private stopped(reason: string): void {
    this.worker = this.offered = undefined;
    this.lost(reason);
  }
}
