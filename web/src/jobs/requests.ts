// Asking the server in ways that outlast a lost connection.
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { useEffect, useMemo, useState } from "preact/hooks";
import { type Outcome, readOutcome, resolve } from "../evaluate/outcome";
import { MIMIC_ENV, type Policy } from "../policy";
import { type Bytes, contentOf } from "../protocol/frames";
import type { SubmitRequest } from "../protocol/go/api";
import type { Requests, Settings } from "../protocol/messages";
import type { Reply } from "../protocol/peer";
import type { ServerPeer } from "../protocol/server";
import { sentence } from "../ui/format";
import { useAnswer } from "../ui/useAnswer";
import { type Board, type Candidate, hasEnded, type Job, type Row } from "./messages";

/** A connection takes 16 requests at once. The others are left for watching, and for the other views. */
const BULK_REQUESTS = 6;
const NEVER = new AbortController().signal;

/** Sends a request that does no harm when repeated, again after each lost connection. */
export function ask<T extends keyof Requests>(
  server: ServerPeer,
  type: T,
  body: Requests[T]["body"],
  data?: Bytes,
): Promise<Reply<Requests[T]["result"]>> {
  return server.persist(NEVER, () => server.request(type, body, { data }).result);
}

let underWay = 0;
const queue: (() => void)[] = [];

/** Runs one of many like pieces of work, when there is room for it. */
export async function inTurn<T>(work: () => Promise<T>): Promise<T> {
  if (underWay < BULK_REQUESTS) underWay++;
  else await new Promise<void>((resolve) => queue.push(resolve));
  try {
    return await work();
  } finally {
    const next = queue.shift();
    if (next) next();
    else underWay--;
  }
}

/** The server gets our own file, so what was learned from the user's goes with the candidate. */
export async function upload(server: ServerPeer, policy: Policy): Promise<Candidate> {
  const { body } = await ask(server, "upload", { name: policy.name }, await contentOf(policy.file));
  return { ...body, sha256: policy.sha256 ?? body.sha256, greedy: policy.greedy, notices: policy.notices };
}

/**
 * Resolves to the job's id. The page picks it, so a job that is sent again after a lost connection runs once.
 * Once `cancelled` is aborted, it rejects at once, and the job is stopped if the server turns out to have it.
 */
export async function submit(
  server: ServerPeer,
  submission: SubmitRequest,
  cancelled: AbortSignal,
  data?: Bytes,
): Promise<string> {
  cancelled.throwIfAborted();
  server.requireConnection();
  const id = bytesToHex(randomBytes(8));
  const sending = server.persist(cancelled, () => server.request("submit", { ...submission, id }, { data }).result);
  const stop = (): Promise<unknown> => ask(server, "stop", { id }).catch(() => {}); // it may never have arrived
  const waiting = new AbortController();
  return new Promise<string>((resolve, reject) => {
    const giveUp = (): void => {
      reject(cancelled.reason);
      void sending.then(stop, stop);
    };
    cancelled.addEventListener("abort", giveUp, { signal: waiting.signal });
    sending.then(() => resolve(id), reject);
  }).finally(() => waiting.abort());
}

/** Shows a job in the Jobs view or, without an id, the form for a new one. */
export function openJob(id: string): void {
  location.hash = id ? `#jobs/${id}` : "#jobs";
}

/** The settings with which a row was played. */
export const settingsOf = ({ settings }: Board, { greedy }: Row): Settings =>
  greedy ? { ...settings, stochastic: false } : settings;

export interface Answer<Body> extends Partial<Reply<Body>> {
  failure?: string;
}

/**
 * The newest progress or result of a request, which is sent whenever its body or `version` changes, and on each new
 * connection. Meanwhile the last answer to the same body stays. Without a body nothing is asked.
 */
export function useRequest<T extends keyof Requests>(
  server: ServerPeer,
  type: T,
  body: Requests[T]["body"] | undefined,
  version?: unknown,
): Answer<Requests[T]["result"]> {
  type Result = Requests[T]["result"];
  const [answer, setAnswer] = useState<{ to?: string; value: Answer<Result> }>({ value: {} });
  const { connection } = server;
  const question = JSON.stringify(body);
  useEffect(() => {
    if (!body || connection.state !== "connected") return undefined;
    let wanted = true;
    const current = (): boolean => wanted && server.connection === connection;
    const take = (value: Answer<unknown>): void => {
      if (current()) setAnswer({ to: question, value: value as Answer<Result> });
    };
    const call = server.request(type, body, { progress: take });
    call.result.then(take, (error) => take({ failure: sentence(error) }));
    return () => {
      wanted = false;
      call.cancel();
    };
  }, [question, connection, version]);
  return answer.to === question ? answer.value : {};
}

export const policyOf = ({ name, env }: Row, file: Blob): Policy => ({
  name,
  about: env,
  file,
  mimics: env === MIMIC_ENV,
});

export function useStoredPolicy(server: ServerPeer, row?: Row): { policy?: Policy; failure?: string } {
  const { data, failure } = useRequest(server, "policy", row && { id: row.policy });
  const policy = useMemo(() => row && data && policyOf(row, new Blob([data])), [row?.policy, row?.name, !data]);
  return { policy, failure };
}

/** The full result of a row, once its job has ended. */
export function useOutcome(
  server: ServerPeer,
  job?: Job,
  board?: Board,
  row?: Row,
  policy?: Policy,
): { outcome?: Outcome; failure?: string } {
  const wanted = job && row && hasEnded(job) && row.episodes > 0 ? { id: job.id, index: row.index } : undefined;
  const { body, data, failure } = useRequest(server, "result", wanted);
  const read =
    body && data && board && row && policy
      ? async () => ({
          ...readOutcome({ body, data }),
          ...(await resolve(policy, settingsOf(board, row))),
          policy,
          inBrowser: false,
        })
      : undefined;
  const outcome = useAnswer(read, [body, policy]);
  return { outcome: outcome.current, failure: failure ?? outcome.failure };
}
