// The environments that only the server's Python can play. Workers are told of them, so that they can read their specs and policies.
import { effect, signal } from "../ui/signals";
import type { OfferedResult } from "./go/api";
import type { Description, Query } from "./go/envs";
import type { ServerPeer } from "./server";

declare module "./messages" {
  interface Requests {
    offered: Exchange<Empty, OfferedResult>;
    describe: Exchange<Query, Description>;
  }
}

/** The server's workers come and go. */
const ASK_EVERY_MS = 10_000;

export const offeredEnvs = signal<string[]>([]);

export const isOffered = (env?: string): boolean => offeredEnvs.value.includes(env ?? "");

let server: ServerPeer | undefined;

/** Keeps `offeredEnvs` as the server has it. The list outlives a lost connection. */
export function followOffered(peer: ServerPeer): void {
  server = peer;
  async function refresh(): Promise<void> {
    const { envs } = (await peer.request("offered", {}).result).body;
    if (String(envs) !== String(offeredEnvs.peek())) offeredEnvs.value = envs;
  }
  effect(() => {
    if (peer.connection.state !== "connected") return undefined;
    const ask = (): void => void refresh().catch(() => {}); // a server with no jobs offers none
    const timer = setInterval(ask, ASK_EVERY_MS);
    ask();
    return () => clearInterval(timer);
  });
}

/** Answers a worker's question about one of them. Both are JSON. */
export async function describeOffered(query: string): Promise<Uint8Array> {
  const reply = await server?.request("describe", JSON.parse(query)).result;
  return new TextEncoder().encode(JSON.stringify(reply?.body));
}
