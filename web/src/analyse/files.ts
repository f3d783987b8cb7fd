import type { DroppedFile } from "../../worker/messages";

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

/** Whether `later` starts as `earlier` does, as a log that has grown would. */
async function continues(earlier: Blob, later: Blob): Promise<boolean> {
  const start = async (file: Blob): Promise<Uint8Array> =>
    new Uint8Array(await file.slice(0, Math.min(earlier.size, 1 << 16)).arrayBuffer());
  try {
    const [before, now] = await Promise.all([start(earlier), start(later)]);
    return before.every((byte, i) => byte === now[i]);
  } catch {
    return true; // a browser refuses to read a file that has changed since it was picked
  }
}

/**
 * Adds files to those that are open. A file or folder that comes again replaces its earlier copy. One that only has the
 * same name goes beside it, so that nothing is lost.
 */
export async function merged(open: DroppedFile[], added: DroppedFile[]): Promise<DroppedFile[]> {
  const all = new Map(open.map((one) => [one.path, one]));
  const tops = new Map<string, DroppedFile[]>(added.map((one) => [topOf(one), []]));
  for (const one of added) tops.get(topOf(one))?.push(one);
  for (const [top, files] of tops) {
    for (let copy = 1; ; copy++) {
      const placed = files.map(({ path, file }) => ({ path: copy === 1 ? path : `${top} (${copy})/${path}`, file }));
      // The largest files are logs. Small ones hold settings, which two experiments may share.
      const clashes = placed.filter(({ path }) => all.has(path)).sort((a, b) => b.file.size - a.file.size);
      const alike = await Promise.all(
        clashes.slice(0, 9).map(({ path, file }) => continues((all.get(path) as DroppedFile).file, file)),
      );
      if (alike.filter(Boolean).length <= alike.length / 2 && alike.length > 0) continue;
      for (const one of placed) all.set(one.path, one);
      break;
    }
  }
  withinLimit(all.size);
  return [...all.values()];
}
