import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { HOME } from "../mimic/orbit";
import type { Episode } from "../mimic/trajectory";
import { type Cast, useEpisode } from "../mimic/useEpisode";
import { usePlayback } from "../mimic/usePlayback";
import { Viewport } from "../mimic/Viewport";
import { MIMIC_ENV } from "../policy";
import { Button } from "../ui/controls";
import { count, decimal, metres } from "../ui/format";
import { Card, Notice } from "../ui/parts";

const EPISODE_SECONDS = 5;

interface Props {
  env: string;
  policy?: Blob;
  visible: boolean;
}

/** Plays the starts of episodes, or clip after clip, each with the policy of the moment at which it starts. */
export function Preview3D({ env, policy, visible }: Props): JSX.Element {
  const [cast, setCast] = useState<Cast>();
  const [orbit, setOrbit] = useState(HOME);
  const { episode, opened, failure } = useEpisode(cast);
  const mimics = env === MIMIC_ENV;
  // In a task, actions are sampled, as they are while the agent learns.
  const settings = mimics ? undefined : { stochastic: true };
  const recast = (episode: number): void => policy && setCast({ policy, episode, settings, seconds: EPISODE_SECONDS });
  const playback = usePlayback(episode, visible, () => {
    // An episode can be shorter than the compiling of the next, which must not be started over.
    if (cast && opened === cast) recast((cast.episode + 1) % (episode?.motions.length || Number.POSITIVE_INFINITY));
  });
  if (!cast && visible) recast(0);

  const { playing, time } = playback;
  const toggle = (
    <Button look="quiet" icon={playing ? "pause" : "play"} onClick={() => playback.setPlaying(!playing)}>
      {playing ? "Stop animation" : "Play animation"}
    </Button>
  );
  return (
    <Card title={env} actions={episode && toggle}>
      <Viewport
        {...{ playback, visible, orbit }}
        trajectory={episode}
        onOrbit={setOrbit}
        waiting={policy && !failure ? undefined : `The ${mimics ? "character" : "robot"} appears here as it trains.`}
      />
      <p class="hint spread">
        {episode ? (
          <Caption episode={episode} step={Math.floor(time)} />
        ) : mimics ? (
          "A simulated character learns to follow a reference motion."
        ) : (
          "A simulated robot learns from its rewards, with MuJoCo's dynamics."
        )}
      </p>
      {failure && <Notice error>{failure}</Notice>}
    </Card>
  );
}

function Caption({ episode, step }: { episode: Episode; step: number }): JSX.Element {
  const frame = episode.frames[step];
  const [who, score] = episode.followsMotion
    ? [`${episode.name}: the policy`, `pose error ${metres(frame?.metrics?.[0])}`]
    : ["The policy", `return ${decimal(frame?.return)}`];
  return (
    <>
      <span>
        {who} after {count(episode.trained)} steps
      </span>
      <span>
        Episode step {step}: {score}
      </span>
    </>
  );
}
