/** A file under its path in a drop, or in a run's folder. */
export interface DroppedFile {
  path: string;
  file: Blob;
  /** The same content, for a file that is offered alone. At a file: address, WebKit lets no worker read a Blob. */
  bytes?: Uint8Array;
}

/** A worker is sent its program first. Files cannot travel in frames, so requests name them by a source's id. */
export type ToWorker =
  | { program: WebAssembly.Module }
  | { source: string; files: DroppedFile[] }
  | { frame: Uint8Array<ArrayBuffer> }
  /** The environments that the page's server offers. */
  | { offered: string[] }
  /** The answer to `wants` or `describe`: the bytes, or the reason why there are none. */
  | { ticket: number; content: Uint8Array | string };

export type FromWorker =
  | { frame: Uint8Array<ArrayBuffer> }
  | { stopped: string }
  | { wants: string; ticket: number }
  /** Asks the server about one of its environments, in JSON. */
  | { describe: string; ticket: number }
  /** A request has met an environment that only the full module has. Its answer counts for nothing. */
  | { needsMuJoCo: true };
