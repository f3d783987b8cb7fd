// The page's databases. They hold bytes and never a Blob, which Safari's private windows refuse.
import { type DBSchema, type IDBPDatabase, openDB, type StoreNames } from "idb";

/** The database is of a later release, and is left as it is. */
export class Newer extends Error {
  constructor() {
    super("A newer Rollscope has stored data in this browser at this address. Open that release to use it.");
  }
}

/** Returns the function that gives a database, which is opened on first use. An upgrade adds the stores that it lacks. */
export function database<Schema extends DBSchema>(
  name: string,
  version: number,
  stores: StoreNames<Schema>[],
): () => Promise<IDBPDatabase<Schema>> {
  async function open(): Promise<IDBPDatabase<Schema>> {
    const opened = await openDB<Schema>(name, version, {
      upgrade(db) {
        for (const store of stores) if (!db.objectStoreNames.contains(store)) db.createObjectStore(store);
      },
      blocking: () => opened.close(), // a later release wants to upgrade it
    }).catch((error): never => {
      throw error?.name === "VersionError" ? new Newer() : error;
    });
    return opened;
  }
  let opening: Promise<IDBPDatabase<Schema>> | undefined;
  return () => {
    opening ??= open();
    return opening;
  };
}
