import { useRef, useState } from "preact/hooks";
import { type Bytes, contentOf } from "../protocol/frames";
import type { RaceState } from "../protocol/go/protocol";
import type { ServerPeer } from "../protocol/server";
import { WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";
import type { Contest } from "./messages";
import { ask, inTurn } from "./requests";
import type { Loaded } from "./useSelection";

export type Rules = Omit<Contest, "policies">;

/** A comparison that this browser plays. */
export interface Race {
  title: string;
  running: boolean;
  work: Work;
  /** The policies' files, by the index of their rows. */
  files: Blob[];
  state?: RaceState;
  /** The leaderboard as CSV, once it has ended. */
  table?: Bytes;
  failure?: string;
}

export interface BrowserRace {
  race?: Race;
  start(title: string, policies: Loaded[], rules: Rules): void;
  /** Ends it with what it has. */
  stop(): void;
  close(): void;
}

async function fileOf(server: ServerPeer, { file, policy: id }: Loaded): Promise<Blob> {
  if (file) return file;
  server.requireConnection();
  return new Blob([(await inTurn(() => ask(server, "policy", { id }))).data]);
}

export function useBrowserRace(server: ServerPeer): BrowserRace {
  const [race, setRace] = useState<Race>();
  const control = useRef<AbortController>(undefined);

  async function start(title: string, loaded: Loaded[], rules: Rules): Promise<void> {
    control.current?.abort();
    const own = new AbortController();
    control.current = own;
    const update = (change: Partial<Race>): void => {
      if (control.current === own) setRace((before) => before && { ...before, ...change });
    };
    const meter = paceMeter();
    const show = (state: RaceState): void => update({ state, work: meter(state.played.episodes, state.most) });
    setRace({ title, running: true, work: { done: 0, total: 0 }, files: [] });
    const worker = new WorkerPeer("comparison");
    try {
      const files = await Promise.all(loaded.map((policy) => fileOf(server, policy)));
      update({ files });
      const data = await contentOf(new Blob(files));
      own.signal.throwIfAborted();
      const policies = loaded.map(({ file: _, ...candidate }) => candidate);
      const body = { evaluation: { ...rules, policies }, sizes: files.map(({ size }) => size) };
      const call = worker.request("race", body, { data, progress: (reply) => show(reply.body) });
      own.signal.onabort = call.cancel;
      const result = await call.result;
      show(result.body);
      update({ running: false, table: result.data });
    } catch (error) {
      update({ running: false, failure: own.signal.aborted ? "It was stopped before it began." : sentence(error) });
    } finally {
      worker.close();
    }
  }

  return {
    race,
    start,
    stop: () => control.current?.abort(),
    close() {
      control.current?.abort();
      setRace(undefined);
    },
  };
}
