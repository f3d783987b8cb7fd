import { useEffect, useState } from "preact/hooks";
import { Newer } from "../database";
import type { Policy } from "../policy";
import type { RunOptions } from "../protocol/messages";
import { sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";
import { useRedraw } from "../useRedraw";
import { Run, type RunInfo } from "./run";
import { type Place, snapshotPolicy } from "./snapshots";
import { deleteRun, isSaved, listRuns, loadRun, TakenOver } from "./store";
import { firstWorker, Trainer } from "./trainer";
import type { Spec } from "./useSpec";

/** The least time that a whole run takes at each speed. Waiting between steps changes nothing that is learned. */
const runSeconds = { slow: 120, watch: 30, fast: 10, full: 0 };
export type Speed = keyof typeof runSeconds;

export interface Training {
  /** The run on show. It changes in place. */
  run?: Run;
  /** Present while that run is being trained. */
  trainer?: Trainer;
  /** True from the press of a button until the training has ended. */
  busy: boolean;
  work: Work;
  /** The body on show, and the snapshot of it that the user has picked. */
  place: Place;
  policy?: Policy;
  kept: RunInfo[];
  failure?: string;
  speed: Speed;
  setSpeed(speed: Speed): void;
  watch(place: Place): void;
  start(options: RunOptions): void;
  /** Goes on with the run on show. */
  proceed(): void;
  togglePause(): void;
  cancel(): void;
  show(id: string): void;
  remove(id: string): void;
}

const START: Place = { session: 0, body: 0 };

function explain(trouble: Error | undefined): string | undefined {
  if (!trouble || trouble instanceof TakenOver) return trouble?.message;
  return `This browser cannot store the run (${trouble.message || trouble.name}). Download it before you leave the page.`;
}

export function useTraining(spec: Spec, needed: boolean): Training {
  const [run, setRun] = useState<Run>();
  const [trainer, setTrainer] = useState<Trainer>();
  const [busy, setBusy] = useState(false);
  const [place, watch] = useState(START);
  const [kept, setKept] = useState<RunInfo[]>([]);
  const [failure, setFailure] = useState<string>();
  const [speed, setSpeed] = useState<Speed>("watch");
  const [meter] = useState(paceMeter);
  const redraw = useRedraw();

  // Where storage is forbidden there is nothing to list, and the first save says so.
  const refresh = (): Promise<void> =>
    listRuns().then(setKept, (error) => void (error instanceof Newer && setFailure(error.message)));

  useEffect(() => {
    if (!needed) return undefined;
    firstWorker.warm();
    void refresh();
    addEventListener("focus", refresh); // another tab may have changed the list
    return () => removeEventListener("focus", refresh);
  }, [needed]);

  useEffect(() => trainer?.setRunSeconds(runSeconds[speed]), [trainer, speed]);

  function present(next: Run | undefined): void {
    if (next?.info.id !== run?.info.id) watch(START);
    setRun(next);
  }

  /** Runs one action at a time, and reports its failure. */
  async function act(action: () => Promise<void>): Promise<void> {
    if (busy) return;
    setBusy(true);
    setFailure(undefined);
    await action().catch((error) => setFailure(sentence(error)));
    await refresh();
    setTrainer(undefined);
    setBusy(false);
  }

  async function train(next: Run): Promise<void> {
    const started = new Trainer(next, runSeconds[speed], redraw);
    present(next);
    setTrainer(started);
    await started.train();
    setFailure(explain(started.trouble));
  }

  const sum = (field: "frames" | "total"): number => run?.sessions.reduce((n, session) => n + session[field], 0) ?? 0;
  const work = meter(sum("frames"), sum("total"));
  return {
    run,
    trainer,
    busy,
    work: trainer && !trainer.paused ? work : { ...work, perSecond: undefined },
    place,
    policy: run && snapshotPolicy(run, place),
    kept,
    failure: failure ?? explain(trainer?.trouble),
    speed,
    setSpeed,
    watch,
    start: (options) =>
      act(async () => {
        const plan = await spec.plan(options);
        if (plan) await train(Run.planned(plan));
      }),
    // The stored run is the one to go on from, since another tab may have taken it further.
    proceed: () => run && act(async () => train(isSaved(run) ? await loadRun(run.info.id, true) : run)),
    togglePause() {
      trainer?.setPaused(!trainer.paused);
      redraw();
    },
    cancel: () => trainer?.stop(),
    show: (id) => act(async () => present(await loadRun(id, false))),
    remove: (id) =>
      act(async () => {
        await deleteRun(id);
        if (id === run?.info.id) present(undefined);
      }),
  };
}
