// Keeps the workspace in IndexedDB, so that it survives a reload and all tabs have the same.
import type { DBSchema } from "idb";
import type { DroppedFile } from "../../worker/messages";
import { database } from "../database";

/** A stored file. The stamp tells it from any other that has been stored under its path. */
interface Entry {
  stamp: number;
  size: number;
  lastModified: number;
}

interface Schema extends DBSchema {
  /** By path. Version 1 stored the files themselves, and had no chunks. */
  files: { key: string; value: Entry | File };
  chunks: { key: [path: string, stamp: number, offset: number]; value: ArrayBuffer };
  /** The view's JSON, and a mark while files are being stored. */
  state: { key: "view" | "unfinished"; value: string | true };
}

const workspace = database<Schema>("rollscope-workspace", 2, ["files", "chunks", "state"]);

/** About so much is in memory at once while files are stored or loaded. */
const BATCH_BYTES = 16e6;
const BATCH_FILES = 200;

const stampOf = (entry: Entry | File): number => (entry instanceof Blob ? 0 : entry.stamp);

/** The keys that start so: an array sorts after every number. */
const under = (...start: IDBValidKey[]): IDBKeyRange => IDBKeyRange.bound(start, [...start, []]);

function* batches<T>(items: T[], size: (item: T) => number): Generator<T[]> {
  let batch: T[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += size(item);
    if (bytes < BATCH_BYTES && batch.length < BATCH_FILES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function entries(): Promise<[string, Entry | File][]> {
  const { store } = (await workspace()).transaction("files");
  const [paths, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
  return paths.map((path, i) => [path, values[i] as Entry | File]);
}

/** The stamp of each stored file, by its path. */
export const storedStamps = async (): Promise<Map<string, number>> =>
  new Map((await entries()).map(([path, entry]) => [path, stampOf(entry)]));

export interface StoredFile extends DroppedFile {
  stamp: number;
}

/** Reads the files that are wanted. One that another tab replaces meanwhile is left out. */
export async function loadFiles(wanted: (path: string) => boolean): Promise<StoredFile[]> {
  const loaded: StoredFile[] = [];
  const listed = (await entries()).filter(([path]) => wanted(path));
  for (const batch of batches(listed, ([, { size }]) => size)) {
    const { store } = (await workspace()).transaction("chunks");
    async function load([path, entry]: [string, Entry | File]): Promise<StoredFile[]> {
      const parts: Blob[] = [];
      for await (const { value } of store.iterate(under(path, stampOf(entry)))) parts.push(new Blob([value]));
      const file = entry instanceof Blob ? entry : new File(parts, "", { lastModified: entry.lastModified });
      return file.size === entry.size ? [{ path, file, stamp: stampOf(entry) }] : [];
    }
    loaded.push(...(await Promise.all(batch.map(load))).flat());
  }
  return loaded;
}

/** A file's part of a batch. A file is stored once its last piece is. */
interface Piece extends StoredFile {
  offset: number;
}

function piecesOf(one: DroppedFile): Piece[] {
  const stamp = 1 + Math.random();
  const length = Math.max(1, Math.ceil(one.file.size / BATCH_BYTES));
  return Array.from({ length }, (_, i) => ({ ...one, stamp, offset: i * BATCH_BYTES }));
}

const bytesOf = ({ file, offset }: Piece): Blob => file.slice(offset, offset + BATCH_BYTES);

/** Returns the files that were stored, which leave out those that have changed on disk and so cannot be read. */
export async function storeFiles(added: DroppedFile[], removed: string[]): Promise<StoredFile[]> {
  const db = await workspace();
  const removal = db.transaction(["files", "chunks", "state"], "readwrite");
  await Promise.all([
    removal.done,
    removal.objectStore("state").put(true, "unfinished"),
    ...removed.flatMap((path) => [
      removal.objectStore("files").delete(path),
      removal.objectStore("chunks").delete(under(path)),
    ]),
  ]);

  const stored: StoredFile[] = [];
  const unreadable = new Set<string>();
  for (const batch of batches(added.flatMap(piecesOf), (piece) => bytesOf(piece).size)) {
    const contents = await Promise.all(
      batch.map((piece) =>
        bytesOf(piece)
          .arrayBuffer()
          .catch(() => void unreadable.add(piece.path)),
      ),
    );
    const transaction = db.transaction(["files", "chunks"], "readwrite");
    const chunks = transaction.objectStore("chunks");
    const writes = batch.flatMap(({ path, file, stamp, offset }, i): Promise<unknown>[] => {
      if (unreadable.has(path)) return [chunks.delete(under(path, stamp))];
      const piece = chunks.put(contents[i] as ArrayBuffer, [path, stamp, offset]);
      if (offset + BATCH_BYTES < file.size) return [piece];
      stored.push({ path, file, stamp });
      const lastModified = file instanceof File ? file.lastModified : Date.now();
      return [
        piece,
        transaction.objectStore("files").put({ stamp, size: file.size, lastModified }, path),
        chunks.delete(IDBKeyRange.bound([path], [path, stamp])),
        chunks.delete(IDBKeyRange.bound([path, stamp, []], [path, []])),
      ];
    });
    await Promise.all([transaction.done, ...writes]);
  }
  await db.delete("state", "unfinished");
  return stored;
}

/** Whether the last storing of files was cut off. */
export const isUnfinished = async (): Promise<boolean> => (await (await workspace()).count("state", "unfinished")) > 0;

export const storedView = async (): Promise<string | undefined> =>
  (await (await workspace()).get("state", "view")) as string | undefined;

export const storeView = async (json: string): Promise<void> =>
  void (await (await workspace()).put("state", json, "view"));
