// Keeps the workspace in IndexedDB, so that it survives a reload.
import type { DroppedFile } from "../../worker/messages";
import { database, result } from "../database";

/** Version 1 has `files` by path. `state` has the saved view's JSON, and a mark while files are being stored. */
const transact = database("rollscope-workspace", 1, ["files", "state"]);
const VIEW = "view";
const UNFINISHED = "unfinished";

/** About so much is in memory at once while files are stored. */
const BATCH_BYTES = 16e6;
const BATCH_FILES = 200;
/** More than this is left for the browser to copy, since a private window keeps its storage in memory. */
const MAX_COPIED_BYTES = 200e6;

export function storedFiles(): Promise<{ files: DroppedFile[]; unfinished: boolean }> {
  return transact("readonly", async ({ files, state }) => {
    const [paths, contents, marks] = await Promise.all([
      result(files.getAllKeys()),
      result<File[]>(files.getAll()),
      result(state.count(UNFINISHED)),
    ]);
    return { files: contents.map((file, i) => ({ path: String(paths[i]), file })), unfinished: marks > 0 };
  });
}

/**
 * A file's bytes, apart from the file: a private window would store only a reference, which breaks when the log grows.
 * A file that has already changed cannot be read, and gives nothing.
 */
async function copyOf({ path, file }: DroppedFile): Promise<DroppedFile[]> {
  const parts: Blob[] = [];
  try {
    for (let at = 0; at < file.size; at += BATCH_BYTES) {
      parts.push(new Blob([await file.slice(at, at + BATCH_BYTES).arrayBuffer()]));
    }
  } catch {
    return [];
  }
  return [{ path, file: new File(parts, "", { lastModified: (file as File).lastModified }) }];
}

/** Returns the paths that were stored, which leave out those that could not be read. */
export async function storeFiles(added: DroppedFile[], removed: string[]): Promise<Set<string>> {
  await transact("readwrite", async ({ files, state }) => {
    for (const path of removed) files.delete(path);
    state.put(true, UNFINISHED);
  });
  const stored = new Set<string>();
  const small = added.reduce((sum, { file }) => sum + file.size, 0) <= MAX_COPIED_BYTES;
  for (let from = 0; from < added.length; ) {
    let to = from;
    for (let bytes = 0; to < Math.min(added.length, from + BATCH_FILES) && bytes < BATCH_BYTES; to++) {
      bytes += added[to]?.file.size ?? 0;
    }
    const batch = added.slice(from, to);
    const copies = small ? (await Promise.all(batch.map(copyOf))).flat() : batch;
    await transact("readwrite", async ({ files }) => {
      for (const { path, file } of copies) files.put(file, path);
    });
    for (const { path } of copies) stored.add(path);
    from = to;
  }
  await transact("readwrite", async ({ state }) => void state.delete(UNFINISHED));
  return stored;
}

export const storedView = (): Promise<string | undefined> =>
  transact("readonly", ({ state }) => result<string | undefined>(state.get(VIEW)));

export const storeView = (json: string): Promise<void> =>
  transact("readwrite", async ({ state }) => void state.put(json, VIEW));
