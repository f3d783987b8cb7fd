import { useEffect, useRef, useState } from "preact/hooks";
import type { Policy } from "../policy";
import { bytes, type Figure, figure } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { TrainState } from "../protocol/messages";
import type { Call, Reply } from "../protocol/peer";
import { WorkerPeer } from "../protocol/worker";
import { count, type Float, sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";

const PRESET = "ppo-cartpole";

/** The least time that a whole run takes at each speed. Waiting between steps changes nothing that is learned. */
const runSeconds = { slow: 120, watch: 30, fast: 10, full: 0 };
export type Speed = keyof typeof runSeconds;

export const trainingWorker = new WorkerPeer("training");

export interface Run {
  seed: number;
  work: Work;
  score: Float;
  bestScore: Float;
  curve?: Figure;
  /** The policy as it is now or, once the run has finished, its best. */
  policy: Bytes;
}

export interface Training {
  phase: "idle" | "running" | "paused" | "finished" | "cancelled";
  run?: Run;
  policy?: Policy;
  failure?: string;
  speed: Speed;
  setSpeed(speed: Speed): void;
  start(seed: number): void;
  setPaused(paused: boolean): void;
  cancel(): void;
}

export function useTraining(): Training {
  const [phase, setPhase] = useState<Training["phase"]>("idle");
  const [run, setRun] = useState<Run>();
  const [failure, setFailure] = useState<string>();
  const [speed, setSpeed] = useState<Speed>("watch");
  const call = useRef<Call<TrainState> | undefined>(undefined);
  const next = useRef<{ began: number; share: number } | undefined>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const began = useRef(0);

  // The worker waits after each step until it is asked for the next, so pausing and slowing down are the page's doing.
  // This runs outside rendering, which a browser suspends in a background tab.
  const schedule = useRef(() => {});
  schedule.current = () => {
    clearTimeout(timer.current);
    if (phase !== "running" || !next.current) return;
    const wait = next.current.began + 1000 * runSeconds[speed] * next.current.share - performance.now();
    const step = (): void => {
      next.current = undefined;
      began.current = performance.now();
      call.current?.step();
    };
    if (wait > 0) timer.current = setTimeout(step, wait);
    else step();
  };
  useEffect(() => schedule.current(), [phase, speed]);

  async function start(seed: number): Promise<void> {
    const meter = paceMeter();
    let latest: Run | undefined;
    const take = ({ body, data }: Reply<TrainState>): void => {
      const share = (body.frames - (latest?.work.done ?? 0)) / body.total;
      latest = {
        seed,
        work: meter(body.frames, body.total),
        score: body.score,
        bestScore: body.best_score,
        curve: body.curve ? figure(data, body.curve) : latest?.curve,
        policy: bytes(data, body.policy),
      };
      setRun(latest);
      next.current = { began: began.current, share };
    };
    next.current = undefined;
    setFailure(undefined);
    setPhase("running");
    call.current = trainingWorker.request(
      "train",
      { preset: PRESET, seed, stepwise: true },
      {
        progress(reply) {
          take(reply);
          schedule.current();
        },
      },
    );
    try {
      const reply = await call.current.result;
      take(reply);
      setPhase(reply.body.partial ? "cancelled" : "finished");
    } catch (error) {
      setFailure(sentence(error));
      setPhase(run || latest ? "cancelled" : "idle");
    }
  }

  return {
    phase,
    run,
    policy: run && describe(run, phase),
    failure,
    speed,
    setSpeed,
    start,
    setPaused: (paused) =>
      setPhase((now) => (now === "running" || now === "paused" ? (paused ? "paused" : "running") : now)),
    cancel: () => call.current?.cancel(),
  };
}

function describe({ seed, work, policy }: Run, phase: Training["phase"]): Policy {
  const stage = phase === "finished" ? "best checkpoint" : `unfinished, at ${count(work.done)} steps`;
  const suffix = phase === "finished" ? "best" : `step${work.done}`;
  return {
    name: `${PRESET}-seed${seed}-${suffix}.safetensors`,
    about: `Trained here with seed ${seed}: ${stage}`,
    file: policy,
  };
}
