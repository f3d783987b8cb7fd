// The folder of a training job, which stays on the server.
import { useEffect, useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { type Figure, figure, withTask } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { ServerPeer } from "../protocol/server";
import { labWorker } from "../train/useSpec";
import { sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";
import type { JobSession } from "./messages";
import { ask, inTurn } from "./requests";

const REFRESH_MS = 1500;

/** Fetches the run's files, or those that `wanted` picks. Progress is in bytes. */
export async function fetchRun(
  server: ServerPeer,
  id: string,
  wanted: (path: string) => boolean,
  signal: AbortSignal,
  report: (work: Work) => void,
): Promise<DroppedFile[]> {
  const files = (await ask(server, "files", { id })).body.files.filter(({ path }) => wanted(path));
  const [meter, total] = [paceMeter(), files.reduce((sum, { size }) => sum + size, 0)];
  let done = 0;
  return Promise.all(
    files.map(({ path, size }) =>
      inTurn(async () => {
        signal.throwIfAborted();
        const { data } = await ask(server, "file", { id, path });
        done += size;
        if (!signal.aborted) report(meter(done, total));
        return { path, file: new Blob([data]) };
      }),
    ),
  );
}

interface Glimpse {
  figure?: Figure;
  policy?: Blob;
  failure?: string;
}

async function glimpse(server: ServerPeer, id: string, of: JobSession): Promise<Glimpse> {
  const { files } = (await ask(server, "files", { id })).body;
  async function read(ending: string): Promise<Bytes> {
    const path = files.find((file) => ending && file.path.endsWith(ending))?.path;
    return path ? (await ask(server, "file", { id, path })).data : new Uint8Array();
  }
  const stem = `_t${of.trial}_s${of.session}${of.body ? `_${of.body}` : ""}_session_df`;
  const { data: logs, task_at: eval_at } = withTask(await read(`${stem}_train.csv`), await read(`${stem}_eval.csv`));
  const policy = await read(of.last || of.best);
  const { body, data } = await labWorker.request("learning_curve", { env: of.env, eval_at }, { data: logs }).result;
  return { figure: figure(data, body.figure), policy: policy.length > 0 ? new Blob([policy]) : undefined };
}

/** A session's curve and its newest snapshot, fetched again from time to time while `version` changes. */
export function useGlimpse(server: ServerPeer, id: string, session: JobSession, version: string): Glimpse {
  const [state, setState] = useState<Glimpse & { version?: string }>({});
  const latest = useRef({ session, version });
  latest.current = { session, version };
  const stale = state.version !== version;
  useEffect(() => {
    if (!stale) return undefined;
    async function refresh(): Promise<void> {
      const { session, version } = latest.current;
      const found = await glimpse(server, id, session).catch((error) => ({ ...state, failure: sentence(error) }));
      setState({ ...found, version });
    }
    const timer = setTimeout(refresh, state.version === undefined ? 0 : REFRESH_MS);
    return () => clearTimeout(timer);
  }, [stale, state]);
  return state;
}
