// Keeps runs in IndexedDB. Each save is one transaction, so a run is always as it was at some moment.
//
// A run names the tab that may write it, and a tab that continues a run takes it over. Unlike navigator.locks this
// works on plain HTTP, and a frozen tab cannot keep a run locked.
import type { DBSchema } from "idb";
import { database } from "../database";
import { Run, type RunInfo, randomID, type Session } from "./run";

const TAB = randomID();

interface Schema extends DBSchema {
  runs: { key: string; value: RunInfo & { owner: string } };
  sessions: { key: [id: string, index: number]; value: Session };
  /** Version 1 stored Blobs. */
  files: { key: [id: string, path: string]; value: ArrayBuffer | Blob };
}

/** The run is no longer this tab's to write. */
export class TakenOver extends Error {}

const STORES = ["runs", "sessions", "files"] as const;
const db = database<Schema>("rollscope", 2, [...STORES]);

/** All keys [id, anything]: an array sorts after every number and string. */
const partsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

const stored = new WeakSet<Run>();

/** Newest first. */
export async function listRuns(): Promise<RunInfo[]> {
  const all = await (await db()).getAll("runs");
  return all.sort((a, b) => b.created - a.created);
}

/** Reads a run and, if it is to be trained, takes it over. */
export async function loadRun(id: string, takeOver: boolean): Promise<Run> {
  const transaction = (await db()).transaction(STORES, "readwrite");
  const [runs, files] = [transaction.objectStore("runs"), transaction.objectStore("files")];
  const [info, states, keys, contents] = await Promise.all([
    runs.get(id),
    transaction.objectStore("sessions").getAll(partsOf(id)),
    files.getAllKeys(partsOf(id)),
    files.getAll(partsOf(id)),
  ]);
  if (!info) throw new Error("That run has been deleted.");
  await Promise.all([takeOver && runs.put({ ...info, owner: TAB }, id), transaction.done]);
  const run = new Run(info, states, new Map(keys.map(([, path], i) => [path, new Blob(contents.slice(i, i + 1))])));
  stored.add(run);
  return run;
}

/** Whether the store has all that this tab knows of a run. */
export const isSaved = (run: Run): boolean => stored.has(run) && run.unsaved.sessions.size === 0;

export async function saveRun(run: Run): Promise<void> {
  const { info, unsaved } = run;
  const summary = { ...info, owner: TAB };
  const paths = [...unsaved.files].map((path) => [path, run.files.get(path) as Blob] as const);
  const states = [...unsaved.sessions].map((index) => [index, run.sessions[index] as Session] as const);
  unsaved.files.clear();
  unsaved.sessions.clear();
  try {
    const contents = await Promise.all(paths.map(async ([path, file]) => [path, await file.arrayBuffer()] as const));
    const transaction = (await db()).transaction(STORES, "readwrite");
    const owner = (await transaction.objectStore("runs").get(info.id))?.owner;
    if (stored.has(run) && owner !== TAB) {
      throw new TakenOver(`This run ${owner ? "goes on" : "was deleted"} in another tab, so it has stopped here.`);
    }
    await Promise.all([
      transaction.done,
      transaction.objectStore("runs").put(summary, info.id),
      ...states.map(([index, state]) => transaction.objectStore("sessions").put(state, [info.id, index])),
      ...contents.map(([path, bytes]) => transaction.objectStore("files").put(bytes, [info.id, path])),
    ]);
    stored.add(run);
  } catch (error) {
    if (error instanceof TakenOver) throw error;
    for (const [path] of paths) unsaved.files.add(path);
    for (const [index] of states) unsaved.sessions.add(index);
    throw error;
  }
}

export async function deleteRun(id: string): Promise<void> {
  const transaction = (await db()).transaction(STORES, "readwrite");
  await Promise.all([
    transaction.done,
    transaction.objectStore("runs").delete(id),
    transaction.objectStore("sessions").delete(partsOf(id)),
    transaction.objectStore("files").delete(partsOf(id)),
  ]);
}
