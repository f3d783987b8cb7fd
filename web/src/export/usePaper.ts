import type { Bytes } from "../protocol/frames";
import type { Peer, Reply } from "../protocol/peer";
import type { Stage, View } from "../protocol/view";
import { WorkerPeer } from "../protocol/worker";
import { type Answer, useAnswer } from "../ui/useAnswer";
import type { Contents, Layout } from "./requests";

export const exportWorker = new WorkerPeer("export", "export");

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

export interface Logs {
  peer: Peer;
  source: string;
  /** Changes when the same logs have grown. */
  edition?: number;
}

/** The figures and tables of a view, from whichever peer has the logs. */
export function usePaper(
  { peer, source, edition }: Logs,
  view: View,
  progress?: (stage: Stage) => void,
): Answer<Paper> {
  const drawn = { ...view, export: undefined };
  return useAnswer(
    async (_, ended) => {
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
    [edition],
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
  return useAnswer(name ? (_, ended) => inTurn(ended, () => makeFile(paper, name, layout)) : undefined, [
    paper,
    name,
    JSON.stringify(layout),
  ]);
}
