import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { NoReplay } from "../envs/NoReplay";
import { float32s } from "../protocol/data";
import { contentOf } from "../protocol/frames";
import { isOffered } from "../protocol/offered";
import { reducedMotion } from "../scenes/scene";
import { isFlat, momentOf, type Recording, sceneFor } from "../scenes/scenes";
import { Button } from "../ui/controls";
import { count, decimal, type Float, sentence } from "../ui/format";
import { Card, Notice } from "../ui/parts";
import { Preview3D } from "./Preview3D";
import { labWorker } from "./useSpec";

const REST_SECONDS = 0.4; // how long an episode's last state stays on show
const LONGEST_LAG_SECONDS = 5; // how long an episode plays on when there is a newer policy to show

type Episode = Recording & { policy: Blob; frames: number; return: Float };

async function replay(policy: Blob, episode: number): Promise<Episode> {
  // Actions are sampled, as they are while the agent learns.
  const request = { settings: { stochastic: true }, episode };
  const file = await contentOf(policy);
  const { body, data } = await labWorker.request("replay", request, { data: file }).result;
  return { ...body, policy, states: float32s(data, body.states), actions: float32s(data, body.actions) };
}

interface Props {
  env?: string;
  policy?: Blob;
  visible: boolean;
}

/** Plays episode after episode, each with the policy of the moment at which it starts. */
export function PolicyPreview({ env, ...others }: Props): JSX.Element {
  if (isOffered(env)) {
    return (
      <Card title={env ?? ""}>
        <NoReplay />
      </Card>
    );
  }
  return env && !isFlat(env) ? <Preview3D key={env} env={env} {...others} /> : <FlatPreview env={env} {...others} />;
}

function FlatPreview({ env, policy, visible }: Props): JSX.Element {
  const [playing, setPlaying] = useState(!reducedMotion());
  const [shown, setShown] = useState<{ episode: Episode; step: number }>();
  const [failure, setFailure] = useState<string>();
  const latest = useRef({ policy, shown, episodes: 0 });
  Object.assign(latest.current, { policy: policy ?? latest.current.policy, shown });
  const scene = sceneFor(env ?? "");
  const moving = playing && visible && policy !== undefined;

  useEffect(() => {
    if (!moving) return undefined;
    let stopped = false;
    const frame = (): Promise<number> => new Promise(requestAnimationFrame);
    async function play(): Promise<void> {
      let { episode, step = 0 } = latest.current.shown ?? {};
      for (let time = await frame(); !stopped; ) {
        const policy = latest.current.policy as Blob;
        const over = !episode || step > episode.steps + REST_SECONDS * scene.stepsPerSecond;
        const lagging = step > LONGEST_LAG_SECONDS * scene.stepsPerSecond && policy !== episode?.policy;
        if (!episode || over || (lagging && step < episode.steps)) {
          [episode, step] = [await replay(policy, latest.current.episodes++), 0];
          time = await frame();
        }
        setShown({ episode, step });
        const now = await frame();
        step += (Math.min(now - time, 100) / 1000) * scene.stepsPerSecond;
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
  const ended = shown !== undefined && shown.step >= shown.episode.steps;
  return (
    <Card title={env ?? scene.name} actions={policy && toggle}>
      <svg class="scene" viewBox={scene.viewBox} role="img" aria-label={scene.label}>
        <scene.Draw {...(shown ? momentOf(scene, shown.episode, shown.step) : { state: scene.rest })} />
      </svg>
      <p class="hint spread">
        {shown ? (
          <>
            <span>The policy after {count(shown.episode.frames)} steps</span>
            <span>
              {ended
                ? `Episode over: return ${decimal(shown.episode.return)}`
                : `Episode step ${Math.floor(shown.step)}`}
            </span>
          </>
        ) : (
          scene.about
        )}
      </p>
      {failure && <Notice error>{failure}</Notice>}
    </Card>
  );
}
