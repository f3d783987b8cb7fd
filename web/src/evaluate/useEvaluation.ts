import { useRef, useState } from "preact/hooks";
import type { Policy } from "../policy";
import { type Figure, figure, float32s } from "../protocol/data";
import type { Result, Settings } from "../protocol/messages";
import type { ServerPeer } from "../protocol/server";
import { WorkerPeer } from "../protocol/worker";
import { count, decimal, sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";

/** The place to run that is not one of the server's back ends. */
export const BROWSER = "browser";

const MAX_POLICY_MB = 210; // the protocol's limit, checked before a wrongly picked file is read into memory

const worker = new WorkerPeer("evaluation");

type Origin = "trained" | "picked";

export interface Outcome {
  policy: Policy;
  settings: Settings;
  inBrowser: boolean;
  result: Result;
  figure: Figure;
  returns: Float32Array;
}

export interface Evaluation {
  policies: Partial<Record<Origin, Policy>>;
  chosen: Origin;
  busy?: { inBrowser: boolean; work: Work };
  /** The last result. A later failure leaves it in place. */
  outcome?: Outcome;
  failure?: string;
  choose(origin: Origin): void;
  pick(file: File): void;
  start(where: string, settings: Settings): void;
  cancel(): void;
}

export function useEvaluation(server: ServerPeer, trained?: Policy): Evaluation {
  const [picked, setPicked] = useState<Policy>();
  const [preferred, choose] = useState<Origin>("trained");
  const [busy, setBusy] = useState<Evaluation["busy"]>();
  const [outcome, setOutcome] = useState<Outcome>();
  const [failure, setFailure] = useState<string>();
  const cancel = useRef(() => {});
  const policies = { trained, picked };
  const chosen = trained ? preferred : "picked"; // a trained policy goes when its run is deleted

  async function pick(source: File): Promise<void> {
    try {
      if (source.size > MAX_POLICY_MB * 1e6) throw new Error(`it is larger than the limit of ${MAX_POLICY_MB} MB`);
      const data = new Uint8Array(await source.arrayBuffer());
      const { body } = await worker.request("inspect", {}, { data }).result;
      const file = new Blob([data]); // a copy, since a training may replace the file on disk
      const scored = body.score === "NaN" ? "" : `, scored ${decimal(body.score)} after ${count(body.frames)} steps`;
      setPicked({ name: source.name, about: `${body.env}, ${body.network}${scored}`, file });
      choose("picked");
      setFailure(undefined);
    } catch (error) {
      setFailure(`${source.name} cannot be opened. ${sentence(error)}`);
    }
  }

  async function start(where: string, settings: Settings): Promise<void> {
    const policy = policies[chosen];
    if (!policy) return;
    const inBrowser = where === BROWSER;
    const meter = paceMeter();
    let work: Work = { done: 0, total: 0 };
    setBusy({ inBrowser, work });
    setFailure(undefined);
    const control = new AbortController();
    cancel.current = () => control.abort();
    try {
      const file = new Uint8Array(await policy.file.arrayBuffer());
      control.signal.throwIfAborted();
      const request = (inBrowser ? worker : server).request(
        "evaluate",
        { backend: inBrowser ? undefined : where, settings },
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
      });
    } catch (error) {
      const reached =
        work.done > 0 ? `stopped after ${count(work.done)} of ${count(work.total)} episodes` : "was not evaluated";
      // A job that is cancelled before its first episode ends has no result, which is no failure.
      if (!control.signal.aborted || work.done > 0) setFailure(`${policy.name} ${reached}. ${sentence(error)}`);
    }
    setBusy(undefined);
  }

  return { policies, chosen, busy, outcome, failure, choose, pick, start, cancel: () => cancel.current() };
}
