// The worker's reading of dropped files in batches.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Reader } from "../worker/reader";

class Part {
  constructor(
    readonly content: Uint8Array,
    readonly gone = false,
  ) {}
  get size(): number {
    return this.content.length;
  }
  slice(from: number, to: number): Part {
    return new Part(this.content.subarray(from, to), this.gone);
  }
}

const FILES = 1000;
const contentOf = (i: number): Buffer => Buffer.alloc(i === 500 ? 2e6 : i % 50, `run ${i}`);

/** Reads every file but its first byte, in steps of `stride`. */
function readAll(stride: number, gone?: number) {
  const files = Array.from({ length: FILES }, (_, i) => ({
    path: `run_${i}/log`,
    file: new Part(contentOf(i), i === gone) as unknown as Blob,
  }));
  const cost = { calls: 0, parts: 0 };
  const reader = new Reader(files.toReversed(), (blobs) => {
    const parts = blobs as unknown as Part[];
    cost.calls++;
    cost.parts += parts.length;
    if (parts.some((part) => part.gone)) throw new Error("NotReadableError");
    return Buffer.concat(parts.map((part) => part.content));
  });
  for (let turn = 0; turn < FILES; turn++) {
    const i = (turn * stride) % FILES;
    const read = reader.read(files[i]?.file as Blob, 1, contentOf(i).length);
    if (i === gone) assert.match(String(read), /pick it again/);
    else assert.deepEqual(read, contentOf(i).subarray(1));
  }
  return cost;
}

test("small files are read in batches, and at most twice in any other order", () => {
  assert.equal(readAll(1).calls, 5);
  for (const stride of [7, 333, 999]) assert.ok(readAll(stride).parts <= 2 * FILES);
});

test("a file that has gone spoils no other of its batch", () => {
  readAll(1, 42);
});
