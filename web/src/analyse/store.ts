// Keeps the workspace in IndexedDB, so that it survives a reload.
import type { DroppedFile } from "../../worker/messages";
import { database, result } from "../database";

/** Version 1 has `files` by path, and in `views` the saved view's JSON under "current". */
const transact = database("rollscope-workspace", 1, ["files", "views"]);
const VIEW = "current";

/** These are the browser's own copies, which stay as they are when the originals change. */
export function storedFiles(): Promise<DroppedFile[]> {
  return transact("readonly", async ({ files }) => {
    const [paths, contents] = await Promise.all([result(files.getAllKeys()), result<File[]>(files.getAll())]);
    return contents.map((file, i) => ({ path: String(paths[i]), file }));
  });
}

export function storeFiles(added: DroppedFile[], removed: string[]): Promise<void> {
  return transact("readwrite", async ({ files }) => {
    for (const path of removed) files.delete(path);
    for (const { path, file } of added) files.put(file, path);
  });
}

export const storedView = (): Promise<string | undefined> =>
  transact("readonly", ({ views }) => result<string | undefined>(views.get(VIEW)));

export const storeView = (json: string): Promise<void> =>
  transact("readwrite", async ({ views }) => void views.put(json, VIEW));
