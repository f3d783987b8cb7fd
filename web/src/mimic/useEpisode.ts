import { useEffect, useState } from "preact/hooks";
import { withTask } from "../protocol/data";
import { type Bytes, contentOf } from "../protocol/frames";
import type { Settings } from "../protocol/messages";
import { WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import { Episode } from "./trajectory";

/** Simulates bodies and reads motions, neither of which should wait for a training. */
export const mimicWorker = new WorkerPeer("simulation");

export interface Cast {
  policy: Blob;
  /** Motions that the policy follows in place of its own. */
  task?: Bytes;
  /** Without settings, a policy that mimics follows the clip of this number. */
  episode: number;
  seconds?: number;
  /** Those of an evaluation. */
  settings?: Settings;
}

interface Simulation {
  episode?: Episode;
  /** What that episode is of. */
  opened?: Cast;
  failure?: string;
}

/** Opens a simulation. The last episode stays on show until the next one has compiled. */
export function useEpisode(cast: Cast | undefined): Simulation {
  const [state, setState] = useState<Simulation>({});
  useEffect(() => {
    if (!cast) {
      setState({});
      return undefined;
    }
    const control = new AbortController();
    async function simulate(opened: Cast): Promise<void> {
      const { policy, task, ...request } = opened;
      const { data, task_at } = withTask(await contentOf(policy), task);
      control.signal.throwIfAborted();
      let episode: Episode | undefined;
      const call = mimicWorker.request(
        "simulate",
        { task_at, ...request },
        {
          data,
          progress(reply) {
            const { setting } = reply.body;
            if (setting) episode = new Episode(setting, request.episode, call.step);
            episode?.receive(reply);
            if (setting && !control.signal.aborted) setState({ episode, opened });
          },
        },
      );
      control.signal.onabort = call.cancel;
      await call.result;
    }
    simulate(cast).catch((error) => control.signal.aborted || setState({ failure: sentence(error) }));
    return () => control.abort();
  }, [cast?.policy, cast?.task, cast?.episode, cast?.seconds, JSON.stringify(cast?.settings)]);
  return state;
}
