import type { DroppedFile } from "../../worker/messages";
import { contentOf } from "../protocol/frames";

const MAX_FILES = 50_000;

function withinLimit(count: number): void {
  if (count > MAX_FILES) throw new Error("That is more than the limit of 50,000 files. Pick a smaller folder.");
}

/** Things picked from different places can share a name. Each later one goes in a folder, so that none is lost. */
function apart(): (name: string) => string {
  const seen = new Map<string, number>();
  return (name) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})/${name}`;
  };
}

export async function pickedFiles(files: File[]): Promise<DroppedFile[]> {
  withinLimit(files.length);
  const place = apart();
  return files.map((file) => ({ path: file.webkitRelativePath || place(file.name), file }));
}

/** Lists the files of a drop, folders included. It must be called while the drop event is being handled. */
export async function droppedFiles(transfer: DataTransfer): Promise<DroppedFile[]> {
  const items = [...transfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: DroppedFile[] = [];

  async function walk(entry: FileSystemEntry, path: string): Promise<void> {
    if (entry.isFile) {
      // A file that cannot be opened, such as a dangling link, is passed on without content for the report to name.
      const file = await new Promise<File>((resolve) =>
        (entry as FileSystemFileEntry).file(resolve, () => resolve(new File([], entry.name))),
      );
      withinLimit(found.push({ path, file }));
      return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (;;) {
      // A folder's entries come in batches, the last of which is empty.
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
        reader.readEntries(resolve, (error) =>
          reject(new Error(`The folder ${path} cannot be read: ${error.message}`)),
        ),
      );
      if (batch.length === 0) return;
      await Promise.all(batch.map((child) => walk(child, `${path}/${child.name}`)));
    }
  }

  const place = apart();
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, place(entry.name));
    else if (file) withinLimit(found.push({ path: place(file.name), file }));
  }
  return found;
}

/** The file or folder that was dropped, of which a file is a part. */
export const topOf = ({ path }: DroppedFile): string => path.split("/")[0] ?? path;

function byTop(files: DroppedFile[]): Map<string, DroppedFile[]> {
  const tops = new Map<string, DroppedFile[]>(files.map((one) => [topOf(one), []]));
  for (const one of files) tops.get(topOf(one))?.push(one);
  return tops;
}

/** Whether `later` starts as `earlier` does, as a log that has grown would. */
async function continues(earlier: Blob, later: Blob): Promise<boolean> {
  const start = (file: Blob): Promise<Uint8Array> => contentOf(file.slice(0, Math.min(earlier.size, 1 << 16)));
  try {
    const [before, now] = await Promise.all([start(earlier), start(later)]);
    return before.every((byte, i) => byte === now[i]);
  } catch {
    return true; // a browser refuses to read a file that has changed since it was picked
  }
}

const bytesIn = (files: DroppedFile[]): number => files.reduce((sum, { file }) => sum + file.size, 0);

const dateOf = (file: Blob): number | undefined => (file instanceof File ? file.lastModified : undefined);

/**
 * What some files are to those that are open under the same name: `another` thing, the `same` one again, or `more` of it.
 * The last is two folders that have only a little in common, such as their settings.
 */
async function relation(open: DroppedFile[], added: DroppedFile[]): Promise<"another" | "same" | "more"> {
  const earlier = new Map(open.map(({ path, file }) => [path, file]));
  // The largest files are logs. Small ones hold settings, which two experiments may share.
  const common = added.filter(({ path }) => earlier.has(path)).sort((a, b) => b.file.size - a.file.size);
  const pairs = common.slice(0, 9).map(({ path, file }) => [earlier.get(path) as Blob, file] as const);
  const alike = await Promise.all(pairs.map((pair) => continues(...pair)));
  if (alike.filter(Boolean).length <= alike.length / 2) return "another";
  const onDisk = pairs.some(([before, now]) => now.size > before.size || dateOf(now) === dateOf(before));
  return onDisk || 2 * bytesIn(common) >= Math.min(bytesIn(open), bytesIn(added)) ? "same" : "more";
}

/**
 * Adds files to those that are open. A file or folder that comes again replaces its earlier copy, so what has been
 * deleted from it goes. One that only has the same name goes beside it, so that nothing is lost.
 */
export async function merged(open: DroppedFile[], added: DroppedFile[]): Promise<DroppedFile[]> {
  const tops = byTop(open);
  for (const [top, files] of byTop(added)) {
    for (let copy = 1; ; copy++) {
      const place = copy === 1 ? top : `${top} (${copy})`;
      const placed = copy === 1 ? files : files.map(({ path, file }) => ({ path: `${place}/${path}`, file }));
      const there = tops.get(place);
      const is = there ? await relation(there, placed) : "same";
      if (is === "another") continue;
      const paths = new Set(placed.map(({ path }) => path));
      const staying = is === "more" ? (there?.filter(({ path }) => !paths.has(path)) ?? []) : [];
      tops.set(place, [...staying, ...placed]);
      break;
    }
  }
  const all = [...tops.values()].flat();
  withinLimit(all.length);
  return all;
}
