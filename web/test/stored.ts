import type { Page } from "playwright-core";

/** The kinds of value in the stores that hold the workspace's files. */
export const storedKinds = (page: Page): Promise<string[]> =>
  page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const db = await result(indexedDB.open("rollscope-workspace"));
    const stores = ["files", "chunks"].map((name) => result(db.transaction(name).objectStore(name).getAll()));
    const values = (await Promise.all(stores)).flat();
    db.close();
    return [...new Set(values.map((value) => value.constructor.name))].sort();
  });
