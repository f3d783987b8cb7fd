import { useRef, useState } from "preact/hooks";
import type { Policy } from "../policy";
import { bytes, type Figure, figure } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { TrainState } from "../protocol/messages";
import type { Call, Reply } from "../protocol/peer";
import { WorkerPeer } from "../protocol/worker";
import { count, type Float, sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";
import { Pacer } from "./pacer";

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
  /** The policy as it is now and, once the run has finished, its best. */
  policy: Bytes;
  best?: Bytes;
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
  const [pacer] = useState(() => new Pacer(runSeconds[speed]));
  const call = useRef<Call<TrainState> | undefined>(undefined);

  async function start(seed: number): Promise<void> {
    const meter = paceMeter();
    let latest: Run | undefined;
    const take = ({ body, data }: Reply<TrainState>): void => {
      latest = {
        seed,
        work: meter(body.frames, body.total),
        score: body.score,
        bestScore: body.best_score,
        curve: body.curve ? figure(data, body.curve) : latest?.curve,
        policy: bytes(data, body.policy),
        best: body.best && bytes(data, body.best),
      };
      setRun(latest);
    };
    setFailure(undefined);
    setPhase("running");
    const request = trainingWorker.request(
      "train",
      { preset: PRESET, seed },
      {
        progress(reply) {
          take(reply);
          pacer.reached(reply.body.frames, reply.body.total);
        },
      },
    );
    call.current = request;
    pacer.begin(request.step);
    try {
      const reply = await request.result;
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
    policy: run && describe(run),
    failure,
    speed,
    start,
    setSpeed(next) {
      setSpeed(next);
      pacer.setRunSeconds(runSeconds[next]);
    },
    setPaused(paused) {
      setPhase((now) => (now === "running" || now === "paused" ? (paused ? "paused" : "running") : now));
      pacer.setPaused(paused);
    },
    cancel: () => call.current?.cancel(),
  };
}

function describe({ seed, work, policy, best }: Run): Policy {
  const stage = best ? "best checkpoint" : `unfinished, at ${count(work.done)} steps`;
  const suffix = best ? "best" : `step${work.done}`;
  return {
    name: `${PRESET}-seed${seed}-${suffix}.safetensors`,
    about: `Trained here with seed ${seed}: ${stage}`,
    file: best ?? policy,
  };
}
