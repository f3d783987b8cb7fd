// What one tab knows of the stored copies of the open files, which other tabs change too.
import type { DroppedFile } from "../../worker/messages";
import { topOf } from "./files";
import { loadFiles, type StoredFile, storedStamps, storeFiles } from "./store";

/** A browser refuses to read a file that has changed or gone since it was picked. */
const readable = (file: Blob): Promise<boolean> =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );

/** Its calls must not overlap. */
export class Copies {
  private readonly known = new Map<string, StoredFile>();
  private readonly tabs = new BroadcastChannel("rollscope-workspace");

  constructor(onOtherTabsChange: () => void) {
    this.tabs.onmessage = onOtherTabsChange;
  }

  close(): void {
    this.tabs.close();
  }

  private note(files: StoredFile[]): void {
    for (const one of files) this.known.set(one.path, one);
  }

  /** Returns what does to a list of files all that has been done to the store elsewhere, or nothing if it is as it was. */
  async changes(): Promise<((files: DroppedFile[]) => DroppedFile[]) | undefined> {
    const stamps = await storedStamps();
    const outdated = [...this.known.values()].filter(({ path, stamp }) => stamps.get(path) !== stamp);
    const fresh = await loadFiles((path) => this.known.get(path)?.stamp !== stamps.get(path));
    if (outdated.length + fresh.length === 0) return undefined;
    for (const { path } of outdated) this.known.delete(path);
    this.note(fresh);

    const replaced = new Set([...outdated, ...fresh].map(({ path }) => path));
    // A folder that was closed takes its unstored files along.
    const open = new Set([...this.known.values()].map(topOf));
    const closed = new Set(outdated.map(topOf).filter((top) => !open.has(top)));
    return (files) => [...files.filter((one) => !replaced.has(one.path) && !closed.has(topOf(one))), ...fresh];
  }

  /** Makes the store hold these files, and returns how many could not be read. */
  async store(files: DroppedFile[]): Promise<number> {
    const paths = new Set(files.map(({ path }) => path));
    const added = files.filter(({ path, file }) => this.known.get(path)?.file !== file);
    const removed = [...this.known.keys()].filter((path) => !paths.has(path));
    const stored = await storeFiles(added, removed);
    for (const path of removed) this.known.delete(path);
    this.note(stored);
    this.tabs.postMessage(null);
    return added.length - stored.length;
  }

  /** The same files, with its stored copy in place of each original that can no longer be read. */
  async lasting(files: DroppedFile[]): Promise<DroppedFile[]> {
    const stored = files.filter(({ path, file }) => this.known.get(path)?.file === file);
    const fine = await Promise.all(stored.map(({ file }) => readable(file)));
    const lost = new Set(stored.filter((_, i) => !fine[i]).map(({ path }) => path));
    if (lost.size === 0) return files;
    this.note(await loadFiles((path) => lost.has(path)));
    return files.map((one) => (lost.has(one.path) && this.known.get(one.path)) || one);
  }
}
