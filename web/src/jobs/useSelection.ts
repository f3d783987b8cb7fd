import { useRef, useState } from "preact/hooks";
import {
  type ImportedPolicy,
  type ImportOptions,
  importPolicy,
  isForeign,
  type PolicyFile,
} from "../evaluate/exchange";
import type { ServerPeer } from "../protocol/server";
import { natural, sentence } from "../ui/format";
import { useRedraw } from "../useRedraw";
import type { Candidate, Offered } from "./messages";
import { ask, inTurn, upload } from "./requests";

export const MAX_POLICIES = 5000;

/** A checkpoint that has been read. The server holds its file or, where there is none, the page does. */
export type Loaded = Candidate & { file?: Blob };

/** A checkpoint that can enter a comparison. It changes in place. */
export interface Entry {
  name: string;
  chosen: boolean;
  foreign: boolean;
  load(options: ImportOptions): Promise<Loaded>;
  loading?: boolean;
  candidate?: Loaded;
  error?: string;
}

export interface Selection {
  entries: Entry[];
  /** Files that were dropped on another view. They stay in the browser until the user agrees to send them. */
  held: PolicyFile[];
  hold(files: PolicyFile[]): void;
  addFiles(files: PolicyFile[]): void;
  addOffered(checkpoints: Offered[]): void;
  choose(entries: Entry[], chosen: boolean): void;
  clear(): void;
  /** How other programs' files are read. A change reads them again. */
  options: ImportOptions;
  setOptions(options: ImportOptions): void;
}

function keepHere({ name, file, sha256, greedy, notices, env, iteration, frames }: ImportedPolicy): Loaded {
  return { policy: "", name, file, sha256, greedy, notices, env, iteration, frames };
}

/** The checkpoints of the next comparison. Each goes to any server once it is chosen, since the estimate needs it there. */
export function useSelection(server: ServerPeer): Selection {
  const [known] = useState(() => new Map<string, Entry>());
  const [held, hold] = useState<PolicyFile[]>([]);
  const options = useRef<ImportOptions>({});
  const [, redrawNow] = useState({});
  const redraw = useRedraw();

  const enter = (policy: ImportedPolicy): Loaded | Promise<Loaded> =>
    server.connection.state === "none" ? keepHere(policy) : upload(server, policy);

  async function load(entry: Entry): Promise<void> {
    try {
      if (entry.chosen) entry.candidate = { ...(await entry.load(options.current)), name: entry.name };
    } catch (error) {
      Object.assign(entry, { error: sentence(error), chosen: false });
    }
    entry.loading = false;
    redraw();
  }

  function choose(entries: Entry[], chosen: boolean): void {
    for (const entry of entries) {
      entry.chosen = chosen;
      if (!chosen || entry.candidate || entry.loading) continue;
      Object.assign(entry, { loading: true, error: undefined });
      void inTurn(() => load(entry));
    }
    redrawNow({});
  }

  /** One that is added again is read again, since its statistics may have come with it now. */
  function add(added: (Pick<Entry, "name" | "load"> & { key: string })[]): void {
    for (const { key } of added) known.delete(key);
    const names = new Set([...known.values()].map(({ name }) => name));
    const entries = added
      .toSorted((a, b) => natural(a.name, b.name))
      .map(({ key, name, load }) => {
        const entry = { name, load, foreign: isForeign(name), chosen: false };
        for (let n = 2; names.has(entry.name); n++) entry.name = `${name} (${n})`;
        names.add(entry.name);
        known.set(key, entry);
        return entry;
      });
    choose(entries, known.size <= MAX_POLICIES);
  }

  return {
    entries: [...known.values()],
    held,
    hold,
    addFiles(files) {
      hold([]);
      add(
        files.map((found) => ({
          key: JSON.stringify([found.path, found.file.size, (found.file as File).lastModified]),
          name: found.path,
          load: async (options) => enter(await importPolicy(found, options)),
        })),
      );
    },
    addOffered: (checkpoints) =>
      add(
        checkpoints.map(({ id, name }) => ({
          key: id,
          name,
          load: async (options) => (await ask(server, "take", { id, ...options })).body,
        })),
      ),
    choose,
    clear() {
      choose([...known.values()], false);
      known.clear();
      options.current = {};
    },
    options: options.current,
    setOptions(changed) {
      options.current = changed;
      for (const [key, entry] of known) {
        if (!entry.foreign) continue;
        // A new entry takes its place, so that a reading under way cannot bring back the old options.
        const again = { name: entry.name, load: entry.load, foreign: true, chosen: false };
        const wanted = entry.chosen || entry.error !== undefined;
        known.set(key, again);
        choose([entry], false);
        choose([again], wanted);
      }
    },
  };
}
