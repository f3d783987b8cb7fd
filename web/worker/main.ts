// A Web Worker that runs the Go core (../../wasm) and passes the protocol's frames to and from it.
import "go-glue";
import type { DroppedFile, FromWorker, ToWorker } from "./messages";
import { Reader } from "./reader";

const joined = (parts: Blob[]): Uint8Array => new Uint8Array(new FileReaderSync().readAsArrayBuffer(new Blob(parts)));

let offer: { source: string; files: DroppedFile[] } | undefined;
let reader = new Reader([], joined);
let offered: string[] = [];
const early: Uint8Array[] = [];
let receive = (frame: Uint8Array): void => void early.push(frame);
const takers: ((content: Uint8Array | string) => void)[] = [];

const post = (message: FromWorker, transfer: Transferable[] = []): void => postMessage(message, transfer);

/** What the Go program calls. */
const shell = {
  listen(go: typeof receive): void {
    // Go is still inside this call, and must return to the event loop before it is called back.
    queueMicrotask(() => {
      receive = go;
      early.splice(0).forEach(go);
    });
  },
  send(frame: Uint8Array<ArrayBuffer>): void {
    post({ frame }, [frame.buffer]);
  },
  asset(wants: string, take: (typeof takers)[number]): void {
    post({ wants, ticket: takers.push(take) - 1 });
  },
  describe(describe: string, take: (typeof takers)[number]): void {
    post({ describe, ticket: takers.push(take) - 1 });
  },
  offered: (): string[] => offered,
  needsMuJoCo: (): void => post({ needsMuJoCo: true }),
  files: (source: string): DroppedFile[] | undefined => (source === offer?.source ? offer.files : undefined),
  read: (file: Blob, from: number, to: number): Uint8Array | string => reader.read(file, from, to),
};

async function run(program: WebAssembly.Module): Promise<void> {
  Object.assign(globalThis, { rollscope: shell });
  const go = new Go();
  try {
    await go.run(await WebAssembly.instantiate(program, go.importObject));
    post({ stopped: "it most likely ran out of memory" });
  } catch (error) {
    post({ stopped: String(error) });
  }
}

/** Go knows an unchanged file by its date. A mere Blob has none, and takes the present one. */
const dated = (entry: DroppedFile): DroppedFile =>
  entry.file instanceof File ? entry : { ...entry, file: new File([entry.file], entry.path) };

function takeOffer(source: string, files: DroppedFile[]): void {
  offer = { source, files };
  reader = new Reader(files, joined);
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("program" in data) void run(data.program);
  else if ("source" in data) takeOffer(data.source, data.files.map(dated));
  else if ("offered" in data) offered = data.offered;
  else if ("ticket" in data) takers[data.ticket]?.(data.content);
  else receive(data.frame);
});
