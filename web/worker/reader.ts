import type { DroppedFile } from "./messages";

const SMALL_BYTES = 1 << 20;
const BATCH_BYTES = 8 << 20;
const BATCH_FILES = 256;

/**
 * Reads the files of one offer. Each read waits on another process of the browser, so a small file is read with those
 * that follow it in the order of the analysis. None is read ahead twice, whatever the order turns out to be.
 */
export class Reader {
  private readonly ahead: Blob[];
  private batch = new Map<Blob, Uint8Array>();

  /** `joined` reads some files, one after the other, into one array. */
  constructor(
    files: DroppedFile[],
    private readonly joined: (parts: Blob[]) => Uint8Array,
  ) {
    const { compare } = new Intl.Collator("en", { numeric: true });
    const small = files.filter(({ file, bytes }) => !bytes && file.size <= SMALL_BYTES);
    this.ahead = small.sort((a, b) => compare(a.path, b.path)).map(({ file }) => file);
    for (const { file, bytes } of files) if (bytes) this.batch.set(file, bytes);
  }

  /** Returns the bytes, or the reason why they cannot be read. */
  read(file: Blob, from: number, to: number): Uint8Array | string {
    if (!this.batch.has(file)) this.readAhead(file);
    try {
      return this.batch.get(file)?.subarray(from, to) ?? this.joined([file.slice(from, to)]);
    } catch {
      return "the browser could not read it; if it has changed or moved since it was picked, pick it again";
    }
  }

  private readAhead(first: Blob): void {
    const start = this.ahead.indexOf(first);
    if (start < 0) return;
    let [count, size] = [0, 0];
    for (const file of this.ahead.slice(start, start + BATCH_FILES)) {
      if (size >= BATCH_BYTES) break;
      [count, size] = [count + 1, size + file.size];
    }
    const files = this.ahead.splice(start, count);
    this.batch = new Map();
    try {
      let rest = this.joined(files);
      if (rest.length !== size) return;
      for (const file of files) {
        this.batch.set(file, rest.subarray(0, file.size));
        rest = rest.subarray(file.size);
      }
    } catch {
      // They are read one by one, which tells which of them cannot be.
    }
  }
}
