import { useEffect, useState } from "preact/hooks";
import type { Bytes } from "../protocol/frames";
import type { Peer, Reply } from "../protocol/peer";
import type { Stage, View } from "../protocol/view";
import { WorkerPeer } from "../protocol/worker";
import type { Contents, Layout } from "./requests";

/** The last answer stays while the next is awaited, so that nothing flickers. */
export interface Answer<Value> {
  value?: Value;
  error?: string;
  busy: boolean;
}

export const exportWorker = new WorkerPeer("export", "export");

function useAnswer<Value>(ask: ((ended: AbortSignal) => Promise<Value>) | undefined, inputs: unknown[]): Answer<Value> {
  const [last, setLast] = useState<{ value?: Value; error?: string; inputs?: unknown[] }>({});
  useEffect(() => {
    const wanted = new AbortController();
    ask?.(wanted.signal).then(
      (value) => wanted.signal.aborted || setLast({ value, inputs }),
      (error: Error) => wanted.signal.aborted || setLast(({ value }) => ({ value, error: error.message, inputs })),
    );
    return () => wanted.abort();
  }, inputs);
  const current = inputs.every((input, i) => last.inputs && input === last.inputs[i]);
  return { value: last.value, error: current ? last.error : undefined, busy: !current };
}

let queue: Promise<unknown> = Promise.resolve();

/** The module cannot be interrupted, so a request waits here, where it is dropped if a newer one replaces it. */
function inTurn<Value>(ended: AbortSignal, ask: () => Promise<Value>): Promise<Value> {
  const answer = queue.then(() => {
    ended.throwIfAborted();
    return ask();
  });
  queue = answer.catch(() => {});
  return answer;
}

export interface Paper extends Contents {
  document: Bytes;
}

/** The figures and tables of a view, from whichever peer has the logs. */
export function usePaper(peer: Peer, source: string, view: View, progress?: (stage: Stage) => void): Answer<Paper> {
  const drawn = { ...view, export: undefined };
  return useAnswer(
    async (ended) => {
      const call = peer.request(
        "document",
        { source, view: drawn, hashes: true },
        { progress: ({ body }) => progress?.(body) },
      );
      ended.addEventListener("abort", call.cancel);
      const { data } = await call.result;
      const { body } = await inTurn(ended, () => exportWorker.request("contents", {}, { data }).result);
      return { ...body, document: data };
    },
    [peer, source, JSON.stringify(drawn)],
  );
}

export interface Made extends Reply<{ warnings: string[] }> {
  name: string;
}

export async function makeFile(paper: Paper, name: string, layout?: Layout): Promise<Made> {
  return { name, ...(await exportWorker.request("export", { name, layout }, { data: paper.document }).result) };
}

/** One of a paper's files, or none without a name. */
export function useFile(paper: Paper, name: string | undefined, layout?: Layout): Answer<Made> {
  return useAnswer(name ? (ended) => inTurn(ended, () => makeFile(paper, name, layout)) : undefined, [
    paper,
    name,
    JSON.stringify(layout),
  ]);
}
