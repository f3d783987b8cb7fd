// Asking the server in ways that outlast a lost connection.
import { useEffect, useMemo, useState } from "preact/hooks";
import { contentOf } from "../evaluate/exchange";
import { type Outcome, readOutcome } from "../evaluate/outcome";
import { MIMIC_ENV, type Policy } from "../policy";
import type { Bytes } from "../protocol/frames";
import type { Requests, Settings } from "../protocol/messages";
import type { Reply } from "../protocol/peer";
import type { ServerPeer } from "../protocol/server";
import { sentence } from "../ui/format";
import { type Board, type Candidate, hasEnded, type Job, type Row, type Submission } from "./messages";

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

/** Resolves to the job's id. The page picks it, so a job that is sent twice runs once. */
export async function submit(server: ServerPeer, submission: Submission, data?: Bytes): Promise<string> {
  const id = Array.from(crypto.getRandomValues(new Uint8Array(8)), (n) => n.toString(16).padStart(2, "0")).join("");
  return (await ask(server, "submit", { ...submission, id }, data)).body.job.id;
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

export function useStoredPolicy(server: ServerPeer, row?: Row): { policy?: Policy; failure?: string } {
  const { data, failure } = useRequest(server, "policy", row && { id: row.policy });
  const policy = useMemo(() => {
    if (!row || !data) return undefined;
    return { name: row.name, about: row.env, file: new Blob([data]), mimics: row.env === MIMIC_ENV };
  }, [row?.policy, row?.name, !data]);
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
  const outcome = useMemo(() => {
    if (!body || !data || !board || !row || !policy) return undefined;
    return { ...readOutcome({ body, data }), policy, settings: settingsOf(board, row), inBrowser: false };
  }, [body, policy]);
  return { outcome, failure };
}
