import { useRef, useState } from "preact/hooks";
import { BROWSER } from "../jobs/RunOn";
import { submit, upload } from "../jobs/requests";
import type { Policy } from "../policy";
import { contentOf } from "../protocol/frames";
import type { Settings } from "../protocol/messages";
import type { ServerPeer } from "../protocol/server";
import type { Task } from "../train/useSpec";
import { sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";
import { convertPolicy, policyWorker } from "./exchange";
import { type Outcome, readOutcome, resolve } from "./outcome";
import { type Picker, usePicker } from "./usePicker";
import { type ServerJob, useServerJob } from "./useServerJob";

export type Origin = "trained" | "picked" | "shipped";

export interface Evaluation extends Pick<Picker, "opened" | "refusal" | "pick" | "revise"> {
  policies: Partial<Record<Origin, Policy>>;
  chosen: Origin;
  /** Present from the press of the button until there is a result or a failure. */
  busy?: { inBrowser: boolean; work: Work };
  onServer: ServerJob;
  /** The last result. A later failure leaves it in place. */
  outcome?: Outcome;
  failure?: string;
  /** Whether a policy that mimics follows the opened motions, and not its own. */
  followsOpened: boolean;
  follow(opened: boolean): void;
  choose(origin: Origin): void;
  chooseShipped(policy: Policy): void;
  start(where: string, settings: Settings, task?: Task): void;
  cancel(): void;
}

export function useEvaluation(server: ServerPeer, trained?: Policy): Evaluation {
  const [preferred, choose] = useState<Origin>("trained");
  const [busy, setBusy] = useState<Evaluation["busy"]>();
  const [outcome, setOutcome] = useState<Outcome>();
  const [failure, setFailure] = useState<string>();
  const [shipped, setShipped] = useState<Policy>();
  const [followsOpened, follow] = useState(false);
  const control = useRef<AbortController>(undefined);
  const {
    policy: picked,
    dismissRefusal,
    ...picker
  } = usePicker(() => {
    choose("picked");
    setFailure(undefined);
  });
  const onServer = useServerJob(server, (result, trouble) => {
    if (result) setOutcome(result);
    setFailure(trouble);
  });
  const policies = { trained, picked, shipped };
  const chosen = policies[preferred] ? preferred : shipped && !picker.opened ? "shipped" : "picked"; // a trained policy goes when its run is deleted

  function chooseShipped(policy: Policy): void {
    setShipped(policy);
    choose("shipped");
  }

  async function playHere(policy: Policy, settings: Settings, signal: AbortSignal): Promise<void> {
    const resolved = await resolve(policy, settings);
    const data = await contentOf(policy.file);
    signal.throwIfAborted();
    const meter = paceMeter();
    const call = policyWorker.request(
      "evaluate",
      { settings },
      { data, progress: ({ body }) => setBusy({ inBrowser: true, work: meter(body.done, body.total) }) },
    );
    signal.onabort = call.cancel;
    setOutcome({ ...readOutcome(await call.result), ...resolved, policy, inBrowser: true });
  }

  async function send(backend: string, policy: Policy, settings: Settings, signal: AbortSignal): Promise<void> {
    server.requireConnection();
    const policies = [await upload(server, policy)];
    const id = await submit(server, { title: policy.name, backend, evaluation: { policies, settings } }, signal);
    onServer.attach({ id, policy });
  }

  async function start(where: string, settings: Settings, task?: Task): Promise<void> {
    const policy = policies[chosen];
    if (!policy) return;
    const inBrowser = where === BROWSER;
    const own = new AbortController();
    control.current = own;
    onServer.detach();
    setBusy({ inBrowser, work: { done: 0, total: 0 } });
    setFailure(undefined);
    dismissRefusal();
    try {
      const file = task ? new Blob([await convertPolicy(policy, "safetensors", task.file)]) : policy.file;
      if (inBrowser) await playHere({ ...policy, file }, settings, own.signal);
      else await send(where, { ...policy, file }, settings, own.signal);
    } catch (error) {
      // An evaluation that is cancelled before its first episode ends has no result, which is no failure.
      if (!own.signal.aborted) setFailure(`${policy.name} was not evaluated. ${sentence(error)}`);
    }
    if (control.current === own) setBusy(undefined);
  }

  const { id, job } = onServer;
  return {
    policies,
    chosen,
    busy:
      busy ??
      (id
        ? { inBrowser: false, work: { done: job?.done ?? 0, total: job?.total ?? 0, perSecond: job?.rate } }
        : undefined),
    onServer,
    outcome,
    failure,
    ...picker,
    followsOpened,
    follow,
    choose,
    chooseShipped,
    start,
    cancel() {
      control.current?.abort();
      if (!busy?.inBrowser) setBusy(undefined); // sending may be waiting for a connection
      onServer.stop();
    },
  };
}
