import type { DroppedFile, FromWorker, ToWorker } from "../../worker/messages";
import { asset, compileAsset, scriptAddress } from "./assets";
import { type Bytes, contentOf } from "./frames";
import type { Requests } from "./messages";
import { MovableCall } from "./movable";
import { describeOffered, offeredEnvs } from "./offered";
import { type Call, type Options, Peer } from "./peer";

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
const loadBytes = once(async (name) => contentOf(await asset(name)));

const CORE = "rollscope";
/** The core again, with training and MuJoCo's code. */
export const FULL = "full";

/** Once one worker has it, all that start later take it in place of the core. */
let fullLoaded = false;

type Offer = Extract<ToWorker, { source: string }>;

/**
 * A Go program in a Web Worker of its own. It starts on first use, and again after a crash.
 * When the core says that it needs MuJoCo, a successor takes over every request but those that have reported progress.
 */
export class WorkerPeer extends Peer {
  private worker: Promise<Worker> | undefined;
  private offered: Offer | undefined;
  /** The offer that the worker has. */
  private told: Offer | undefined;
  private toldEnvs: string[] | undefined;
  private successor: WorkerPeer | undefined;
  private readonly open = new Set<{ move(): boolean }>();

  /** `module` is "rollscope" for the core, or the name of a folder of wasm/. */
  constructor(
    private readonly name: string,
    private readonly module = CORE,
  ) {
    super();
  }

  /** Returns the id under which requests can read these files, until others are offered. */
  offer(files: DroppedFile[]): string {
    if (files !== this.offered?.files) this.offered = { source: String(Number(this.offered?.source ?? 0) + 1), files };
    return this.offered.source;
  }

  override request<T extends keyof Requests>(
    type: T,
    body: Requests[T]["body"],
    { data, progress }: Options<T> = {},
  ): Call<Requests[T]["result"]> {
    const { offered } = this;
    const call = new MovableCall(
      (progress) => (this.successor ?? this).ask(offered, type, body, { data, progress }),
      progress,
    );
    const closed = (): boolean => this.open.delete(call);
    this.open.add(call);
    call.result.then(closed, closed);
    return call;
  }

  /** Starts the worker ahead of its first job, which tries again and reports any failure. */
  warm(): void {
    this.request("ping", {}).result.catch(() => {});
  }

  /** Frees the worker's memory. */
  close(): void {
    this.successor?.close();
    this.terminate();
  }

  protected override post(frame: Bytes): void {
    this.tell({ frame }, [frame.buffer]);
  }

  private ask<T extends keyof Requests>(
    offer: Offer | undefined,
    type: T,
    body: Requests[T]["body"],
    options: Options<T>,
  ): Call<Requests[T]["result"]> {
    if (offer && offer !== this.told) this.tell(offer);
    this.told = offer;
    const offered = offeredEnvs.peek();
    if (offered !== this.toldEnvs) this.tell({ offered });
    this.toldEnvs = offered;
    return super.request(type, body, options);
  }

  private handOver(): void {
    if (this.successor) return;
    this.successor = new WorkerPeer(this.name, FULL);
    const staying = [...this.open].filter((call) => !call.move());
    if (staying.length === 0) this.terminate();
  }

  private terminate(): void {
    this.worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.stopped(`The ${this.name} worker was closed.`);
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
    const module = this.module === CORE && fullLoaded ? FULL : this.module;
    const [script, program] = await Promise.all([loadScript("worker.js"), loadProgram(module)]);
    fullLoaded ||= module === FULL;
    const worker = new Worker(script, { name: this.name });
    const crashed = (cause: string): void => {
      worker.terminate();
      this.stopped(`The ${this.name} worker in this browser stopped: ${cause}. It starts afresh on the next try.`);
    };
    worker.onerror = (event) => crashed(event.message || "it could not start");
    worker.onmessage = async ({ data }: MessageEvent<FromWorker>) => {
      if ("frame" in data) this.receive(data.frame);
      else if ("stopped" in data) crashed(data.stopped);
      else if ("needsMuJoCo" in data) this.handOver();
      else {
        const answer = "wants" in data ? loadBytes(data.wants) : describeOffered(data.describe);
        const content = await answer.catch((error: Error) => error.message);
        worker.postMessage({ ticket: data.ticket, content } satisfies ToWorker);
      }
    };
    worker.postMessage({ program } satisfies ToWorker);
    return worker;
  }

  private stopped(reason: string): void {
    this.worker = this.told = this.toldEnvs = undefined;
    this.lost(reason);
  }
}
