import type { DroppedFile } from "../../worker/messages";

const MAX_FILES = 50_000;

function withinLimit(count: number): void {
  if (count > MAX_FILES) throw new Error("That is more than the limit of 50,000 files at once. Pick a smaller folder.");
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
