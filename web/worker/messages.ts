/** A file under its path in a drop, or in a run's folder. */
export interface DroppedFile {
  path: string;
  file: Blob;
}

/** A worker is sent its program first. Files cannot travel in frames, so requests name them by a source's id. */
export type ToWorker =
  { program: WebAssembly.Module } | { source: string; files: DroppedFile[] } | { frame: Uint8Array<ArrayBuffer> };

export type FromWorker = { frame: Uint8Array<ArrayBuffer> } | { stopped: string };
