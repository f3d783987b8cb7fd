import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { HOME } from "../mimic/orbit";
import { type Cast, useEpisode } from "../mimic/useEpisode";
import { usePlayback } from "../mimic/usePlayback";
import { Viewport } from "../mimic/Viewport";
import { MIMIC_ENV } from "../policy";
import { Button } from "../ui/controls";
import { count, metres } from "../ui/format";
import { Card, Notice } from "../ui/parts";

const EPISODE_SECONDS = 5;

/** Plays short episodes, clip after clip, each with the policy of the moment at which it starts. */
export function MimicPreview({ policy, visible }: { policy?: Blob; visible: boolean }): JSX.Element {
  const [cast, setCast] = useState<Cast>();
  const [orbit, setOrbit] = useState(HOME);
  const { episode, failure } = useEpisode(cast);
  const recast = (clip: number): void => policy && setCast({ policy, clip, seconds: EPISODE_SECONDS });
  const playback = usePlayback(episode, visible, () =>
    recast(((cast?.clip ?? 0) + 1) % (episode?.motions.length ?? 1)),
  );
  if (!cast && visible) recast(0);

  const { playing, time } = playback;
  const toggle = (
    <Button look="quiet" icon={playing ? "pause" : "play"} onClick={() => playback.setPlaying(!playing)}>
      {playing ? "Stop animation" : "Play animation"}
    </Button>
  );
  return (
    <Card title={MIMIC_ENV} actions={episode && toggle}>
      <Viewport
        {...{ playback, visible, orbit }}
        trajectory={episode}
        onOrbit={setOrbit}
        waiting={policy && !failure ? undefined : "The character appears here as it trains."}
      />
      <p class="hint spread">
        {episode ? (
          <>
            <span>
              {episode.name}: the policy after {count(episode.trained)} steps
            </span>
            <span>
              Episode step {Math.floor(time)}: pose error {metres(episode.frames[Math.floor(time)]?.metrics?.[0])}
            </span>
          </>
        ) : (
          "A simulated character learns to follow a reference motion."
        )}
      </p>
      {failure && <Notice error>{failure}</Notice>}
    </Card>
  );
}
