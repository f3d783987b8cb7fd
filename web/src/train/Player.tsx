import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { float32s } from "../protocol/data";
import { Button } from "../ui/controls";
import { count, decimal, type Float, sentence } from "../ui/format";
import { Card, Notice } from "../ui/parts";
import { CARTPOLE_STEPS_PER_SECOND, CartPole } from "./CartPole";
import { type Run, trainingWorker } from "./useTraining";

const REST_STEPS = 20; // how long an episode's last state stays on show
const LONGEST_LAG_STEPS = 200; // how long an episode plays on when there is a newer policy to show

interface Episode {
  run: Run;
  states: Float32Array;
  width: number;
  steps: number;
  return: Float;
}

async function replay(run: Run, episode: number): Promise<Episode> {
  // Actions are sampled, as they are while the agent learns.
  const settings = { seed: run.seed, stochastic: true };
  const { body, data } = await trainingWorker.request("replay", { settings, episode }, { data: run.policy }).result;
  const states = float32s(data, body.states);
  return { run, states, width: body.width, steps: states.length / body.width - 1, return: body.return };
}

/** Plays episode after episode in real time, each with the policy of the moment at which it starts. */
export function Player({ run, visible }: { run?: Run; visible: boolean }): JSX.Element {
  const [playing, setPlaying] = useState(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  const [shown, setShown] = useState<{ episode: Episode; step: number }>();
  const [failure, setFailure] = useState<string>();
  const latest = useRef({ run, shown, episodes: 0 });
  Object.assign(latest.current, { run, shown });
  const moving = playing && visible && run !== undefined;

  useEffect(() => {
    if (!moving) return undefined;
    let stopped = false;
    const frame = (): Promise<number> => new Promise(requestAnimationFrame);
    async function play(): Promise<void> {
      let { episode, step = 0 } = latest.current.shown ?? {};
      for (let time = await frame(); !stopped; ) {
        const run = latest.current.run as Run;
        const restarted = episode && (run.seed !== episode.run.seed || run.work.done < episode.run.work.done);
        const lagging =
          episode && step > LONGEST_LAG_STEPS && step < episode.steps && run.work.done > episode.run.work.done;
        if (!episode || step > episode.steps + REST_STEPS || restarted || lagging) {
          [episode, step] = [await replay(run, latest.current.episodes++), 0];
          time = await frame();
        }
        setShown({ episode, step });
        const now = await frame();
        step += (Math.min(now - time, 100) / 1000) * CARTPOLE_STEPS_PER_SECOND;
        time = now;
      }
    }
    setFailure(undefined);
    play().catch((error) => {
      setFailure(sentence(error));
      setPlaying(false);
    });
    return () => {
      stopped = true;
    };
  }, [moving]);

  const toggle = (
    <Button look="quiet" icon={playing ? "pause" : "play"} onClick={() => setPlaying(!playing)}>
      {playing ? "Stop animation" : "Play animation"}
    </Button>
  );
  const step = shown ? Math.min(Math.floor(shown.step), shown.episode.steps) : 0;
  const ended = step === shown?.episode.steps;
  return (
    <Card title="CartPole-v1" actions={run && toggle}>
      <CartPole state={shown?.episode.states.subarray(step * shown.episode.width) ?? []} />
      <p class="hint spread">
        {shown ? (
          <>
            <span>The policy after {count(shown.episode.run.work.done)} steps</span>
            <span>{ended ? `Episode over: return ${decimal(shown.episode.return)}` : `Episode step ${step}`}</span>
          </>
        ) : (
          "The agent pushes the cart left or right. It earns 1 for each step that the pole stays within 12°, up to 500."
        )}
      </p>
      {failure && <Notice error>{failure}</Notice>}
    </Card>
  );
}
