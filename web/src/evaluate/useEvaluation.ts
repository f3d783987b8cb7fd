import { useRef, useState } from "preact/hooks";
import { aboutPolicy, type Policy } from "../policy";
import { bytes, type Figure, figure, float32s, withTask } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { Result, Settings } from "../protocol/messages";
import type { ServerPeer } from "../protocol/server";
import { WorkerPeer } from "../protocol/worker";
import type { Task } from "../train/useSpec";
import { count, sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";

/** The place to run that is not one of the server's back ends. */
export const BROWSER = "browser";

const MAX_POLICY_MB = 210; // the protocol's limit, checked before a wrongly picked file is read into memory

const worker = new WorkerPeer("evaluation");

export type Origin = "trained" | "picked" | "shipped";

export interface Outcome {
  policy: Policy;
  settings: Settings;
  inBrowser: boolean;
  result: Result;
  figure: Figure;
  /** The names of the motions that stood in for the policy's own. */
  motions?: string[];
  returns: Float32Array;
  episodeMetrics: [name: string, values: Float32Array][];
  /** These are .npy files, or empty. */
  states: Bytes;
  latents: Bytes;
}

export interface Evaluation {
  policies: Partial<Record<Origin, Policy>>;
  chosen: Origin;
  busy?: { inBrowser: boolean; work: Work };
  /** The last result. A later failure leaves it in place. */
  outcome?: Outcome;
  failure?: string;
  /** Why the last file was not opened, until another is. */
  refusal?: string;
  /** Whether a policy that mimics follows the opened motions, and not its own. */
  followsOpened: boolean;
  follow(opened: boolean): void;
  choose(origin: Origin): void;
  chooseShipped(policy: Policy): void;
  /** Resolves to the policy, unless it was refused. */
  pick(file: File): Promise<Policy | undefined>;
  start(where: string, settings: Settings, task?: Task): void;
  cancel(): void;
}

export function useEvaluation(server: ServerPeer, trained?: Policy): Evaluation {
  const [picked, setPicked] = useState<Policy>();
  const [preferred, choose] = useState<Origin>("trained");
  const [busy, setBusy] = useState<Evaluation["busy"]>();
  const [outcome, setOutcome] = useState<Outcome>();
  const [failure, setFailure] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const [shipped, setShipped] = useState<Policy>();
  const [followsOpened, follow] = useState(false);
  const cancel = useRef(() => {});
  const policies = { trained, picked, shipped };
  const chosen = policies[preferred] ? preferred : shipped && !picked ? "shipped" : "picked"; // a trained policy goes when its run is deleted

  async function pick(source: File): Promise<Policy | undefined> {
    try {
      if (source.size > MAX_POLICY_MB * 1e6) throw new Error(`it is larger than the limit of ${MAX_POLICY_MB} MB`);
      const data = new Uint8Array(await source.arrayBuffer());
      const { body } = await worker.request("inspect", {}, { data }).result;
      const file = new Blob([data]); // a copy, since a training may replace the file on disk
      const policy = { name: source.name, about: aboutPolicy(body), file, mimics: body.motions !== undefined };
      setPicked(policy);
      choose("picked");
      setFailure(undefined);
      setRefusal(undefined);
      return policy;
    } catch (error) {
      setRefusal(`${source.name} cannot be opened. ${sentence(error)}`);
      return undefined;
    }
  }

  function chooseShipped(policy: Policy): void {
    setShipped(policy);
    choose("shipped");
  }

  async function start(where: string, settings: Settings, task?: Task): Promise<void> {
    const policy = policies[chosen];
    if (!policy) return;
    const inBrowser = where === BROWSER;
    const meter = paceMeter();
    let work: Work = { done: 0, total: 0 };
    setBusy({ inBrowser, work });
    setFailure(undefined);
    setRefusal(undefined);
    const control = new AbortController();
    cancel.current = () => control.abort();
    try {
      const { data: file, task_at } = withTask(new Uint8Array(await policy.file.arrayBuffer()), task?.file);
      control.signal.throwIfAborted();
      const request = (inBrowser ? worker : server).request(
        "evaluate",
        { backend: inBrowser ? undefined : where, settings, task_at },
        {
          data: file,
          progress({ body }) {
            work = meter(body.done, body.total);
            setBusy({ inBrowser, work });
          },
        },
      );
      control.signal.onabort = request.cancel;
      const { body, data } = await request.result;
      setOutcome({
        policy,
        settings,
        inBrowser,
        result: body.result,
        figure: figure(data, body.figure),
        returns: float32s(data, body.returns),
        motions: task?.names,
        episodeMetrics: Object.entries(body.episode_metrics ?? {}).map(([name, span]) => [name, float32s(data, span)]),
        states: bytes(data, body.states),
        latents: bytes(data, body.latents),
      });
    } catch (error) {
      const reached =
        work.done > 0 ? `stopped after ${count(work.done)} of ${count(work.total)} episodes` : "was not evaluated";
      // A job that is cancelled before its first episode ends has no result, which is no failure.
      if (!control.signal.aborted || work.done > 0) setFailure(`${policy.name} ${reached}. ${sentence(error)}`);
    }
    setBusy(undefined);
  }

  return {
    policies,
    chosen,
    busy,
    outcome,
    failure,
    refusal,
    followsOpened,
    follow,
    choose,
    chooseShipped,
    pick,
    start,
    cancel: () => cancel.current(),
  };
}
