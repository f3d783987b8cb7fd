// Keeps runs in IndexedDB. Each save is one transaction, so a run is always as it was at some moment.
//
// A run names the tab that may write it, and a tab that continues a run takes it over. Unlike navigator.locks this
// works on plain HTTP, and a frozen tab cannot keep a run locked.
import { database, result } from "../database";
import { Run, type RunInfo, randomID, type Session } from "./run";

/** Version 1 has `runs` by id, `sessions` by [id, index] and `files` by [id, path]. */
const VERSION = 1;
const STORES = ["runs", "sessions", "files"] as const;
const TAB = randomID();

type Stored = RunInfo & { owner: string };

/** The run is no longer this tab's to write. */
export class TakenOver extends Error {}

const transact = database("rollscope", VERSION, STORES);

/** All keys [id, anything]: an array sorts after every number and string. */
const partsOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id], [id, []]);

const stored = new WeakSet<Run>();

/** Newest first. */
export async function listRuns(): Promise<RunInfo[]> {
  const all = await transact("readonly", ({ runs }) => result<Stored[]>(runs.getAll()));
  return all.sort((a, b) => b.created - a.created);
}

/** Reads a run and, if it is to be trained, takes it over. */
export function loadRun(id: string, takeOver: boolean): Promise<Run> {
  return transact(takeOver ? "readwrite" : "readonly", async ({ runs, sessions, files }) => {
    const [info, states, keys, contents] = await Promise.all([
      result<Stored | undefined>(runs.get(id)),
      result<Session[]>(sessions.getAll(partsOf(id))),
      result(files.getAllKeys(partsOf(id))),
      result<Blob[]>(files.getAll(partsOf(id))),
    ]);
    if (!info) throw new Error("That run has been deleted.");
    if (takeOver) runs.put({ ...info, owner: TAB }, id);
    const run = new Run(info, states, new Map(contents.map((file, i) => [(keys[i] as [string, string])[1], file])));
    stored.add(run);
    return run;
  });
}

/** Whether the shelf has all that this tab knows of a run. */
export const isSaved = (run: Run): boolean => stored.has(run) && run.unsaved.sessions.size === 0;

export async function saveRun(run: Run): Promise<void> {
  const { info, unsaved } = run;
  const summary: Stored = { ...info, owner: TAB };
  const paths = [...unsaved.files].map((path) => [path, run.files.get(path)] as const);
  const states = [...unsaved.sessions].map((index) => [index, run.sessions[index]] as const);
  unsaved.files.clear();
  unsaved.sessions.clear();
  try {
    await transact("readwrite", async ({ runs, sessions, files }) => {
      const owner = (await result<Stored | undefined>(runs.get(info.id)))?.owner;
      if (stored.has(run) && owner !== TAB) {
        throw new TakenOver(`This run ${owner ? "goes on" : "was deleted"} in another tab, so it has stopped here.`);
      }
      runs.put(summary, info.id);
      for (const [index, state] of states) sessions.put(state, [info.id, index]);
      for (const [path, file] of paths) files.put(file, [info.id, path]);
    });
    stored.add(run);
  } catch (error) {
    if (error instanceof TakenOver) throw error;
    for (const [path] of paths) unsaved.files.add(path);
    for (const [index] of states) unsaved.sessions.add(index);
    throw error;
  }
}

export function deleteRun(id: string): Promise<void> {
  return transact("readwrite", async ({ runs, sessions, files }) => {
    runs.delete(id);
    sessions.delete(partsOf(id));
    files.delete(partsOf(id));
  });
}
