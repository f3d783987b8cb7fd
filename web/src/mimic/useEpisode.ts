import { useEffect, useState } from "preact/hooks";
import { withTask } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { Settings } from "../protocol/messages";
import { WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import { Episode } from "./trajectory";

/** Simulates characters and reads motions, neither of which should wait for a training. */
export const mimicWorker = new WorkerPeer("simulation");

export interface Cast {
  policy: Blob;
  /** Motions that the policy follows in place of its own. */
  task?: Bytes;
  clip: number;
  seconds?: number;
  /** These make it an episode of an evaluation, whose number is `clip`. */
  settings?: Settings;
}

/** Opens a simulation. The last episode stays on show until the next one has compiled. */
export function useEpisode(cast: Cast | undefined): { episode?: Episode; failure?: string } {
  const [state, setState] = useState<{ episode?: Episode; failure?: string }>({});
  useEffect(() => {
    if (!cast) {
      setState({});
      return undefined;
    }
    const control = new AbortController();
    async function simulate({ policy, task, clip, seconds, settings }: Cast): Promise<void> {
      const { data, task_at } = withTask(new Uint8Array(await policy.arrayBuffer()), task);
      control.signal.throwIfAborted();
      let episode: Episode | undefined;
      const call = mimicWorker.request(
        "simulate",
        { task_at, clip, seconds, settings },
        {
          data,
          progress(reply) {
            const { setting } = reply.body;
            if (setting) episode = new Episode(setting, clip, settings?.action_repeat || 1, call.step);
            episode?.receive(reply);
            if (setting && !control.signal.aborted) setState({ episode });
          },
        },
      );
      control.signal.onabort = call.cancel;
      await call.result;
    }
    simulate(cast).catch((error) => control.signal.aborted || setState({ failure: sentence(error) }));
    return () => control.abort();
  }, [cast?.policy, cast?.task, cast?.clip, cast?.seconds, cast?.settings]);
  return state;
}
