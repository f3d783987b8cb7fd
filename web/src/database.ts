// IndexedDB, with promises.

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** The database is of a later release, and is left as it is. */
export class Newer extends Error {
  constructor() {
    super("A newer Rollscope has stored data in this browser at this address. Open that release to use it.");
  }
}

/** `work` may wait only on the stores, or the transaction ends under it. */
type Transact<Name extends string> = <T>(
  mode: IDBTransactionMode,
  work: (stores: Record<Name, IDBObjectStore>) => Promise<T>,
) => Promise<T>;

/** Returns the function that runs a transaction on a database, which is opened on first use. */
export function database<Name extends string>(name: string, version: number, names: readonly Name[]): Transact<Name> {
  async function open(): Promise<IDBDatabase> {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const store of names) opening.result.createObjectStore(store);
    };
    const opened = await result(opening).catch((error) => {
      throw error?.name === "VersionError" ? new Newer() : error;
    });
    opened.onversionchange = () => opened.close(); // a later release wants to upgrade it
    return opened;
  }

  let opened: Promise<IDBDatabase> | undefined;
  return async (mode, work) => {
    opened ??= open();
    const transaction = (await opened).transaction(names, mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const stores = Object.fromEntries(names.map((store) => [store, transaction.objectStore(store)]));
    return (await Promise.all([work(stores as Record<Name, IDBObjectStore>), committed]))[0];
  };
}
