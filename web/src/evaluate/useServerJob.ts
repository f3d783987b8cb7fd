import { useEffect, useState } from "preact/hooks";
import { hasEnded, type Job } from "../jobs/messages";
import { ask, useOutcome, useRequest, useStoredPolicy } from "../jobs/requests";
import type { ServerPeer } from "../protocol/server";
import { useFragment } from "../share/address";
import { sentence } from "../ui/format";
import type { Outcome } from "./outcome";

/** A job, and what only the page that submitted it knows. */
type Attached = { id: string } & Partial<Pick<Outcome, "policy">>;

export interface ServerJob {
  /** The id of the job that is being followed. */
  id?: string;
  job?: Job;
  attach(job: Attached): void;
  /** Leaves the job to run, and takes it out of the address. */
  detach(): void;
  stop(): void;
}

/** Follows the Evaluate view's job on the server to its end. The job is in the address, and so outlasts a reload. */
export function useServerJob(server: ServerPeer, onEnd: (outcome?: Outcome, failure?: string) => void): ServerJob {
  const [attached, setAttached] = useState<Attached>();
  const write = useFragment("evaluate", (id) => id && setAttached({ id }));
  const { state } = server.connection;
  const id = state === "none" || state === "locked" ? undefined : attached?.id;
  const watched = useRequest(server, "watch", id ? { id } : undefined);
  const { job, board } = watched.body ?? {};
  const row = board?.rows[0];
  const stored = useStoredPolicy(server, attached?.policy ? undefined : row);
  const { outcome, failure } = useOutcome(server, job, board, row, attached?.policy ?? stored.policy);

  const trouble =
    watched.failure ?? stored.failure ?? failure ?? (job && hasEnded(job) ? (job.error ?? row?.error) : undefined);
  const empty = job && hasEnded(job) && !row?.episodes;
  useEffect(() => {
    if (!outcome && !trouble && !empty) return;
    const name = row?.name ?? "The policy";
    onEnd(outcome, trouble && `${name} was not evaluated. ${sentence(trouble)}`);
    setAttached(undefined);
  }, [outcome, trouble, empty]);

  function detach(): void {
    setAttached(undefined);
    write("", true);
  }

  return {
    id,
    job,
    attach(next) {
      setAttached(next);
      write(next.id, true);
    },
    detach,
    stop() {
      if (!id) return;
      ask(server, "stop", { id }).catch((error) => onEnd(undefined, sentence(error)));
      if (state !== "connected") detach(); // it is stopped when the connection is back
    },
  };
}
