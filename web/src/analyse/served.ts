import type { FollowResult } from "../protocol/go/protocol";
import type { ServerPeer } from "../protocol/server";
import type { Stage } from "../protocol/view";

/** A server that is stopping fails its requests just before it hangs up, which is no news of its logs. */
const HANG_UP_MS = 1000;

export interface Follower {
  progress(stage: Stage): void;
  /** The logs have grown, or a server has connected. One that has no logs names no source. */
  edition(result: FollowResult): void;
  failed(error: unknown): void;
}

/** Follows a server's logs across all its restarts, until `signal` is aborted. */
export async function followServed(
  server: ServerPeer,
  decimal: string | undefined,
  signal: AbortSignal,
  follower: Follower,
): Promise<void> {
  // Each server counts its editions afresh.
  async function follow(): Promise<void> {
    for (let edition = 0; !signal.aborted; ) {
      const call = server.request("follow", { edition, decimal }, { progress: ({ body }) => follower.progress(body) });
      signal.onabort = call.cancel;
      const { body } = await call.result;
      follower.edition(body);
      if (!body.source) return;
      edition = body.edition;
    }
  }

  while (!signal.aborted) {
    const changed = server.nextChange(signal);
    let complaint: number | undefined;
    if (server.connection.state === "connected") {
      await follow().catch((error) => {
        complaint = window.setTimeout(() => follower.failed(error), HANG_UP_MS);
      });
    }
    await changed;
    clearTimeout(complaint);
  }
}
