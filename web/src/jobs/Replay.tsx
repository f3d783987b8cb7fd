import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { policyWorker } from "../evaluate/exchange";
import { EpisodePlayer } from "../mimic/EpisodePlayer";
import { PlaybackControls } from "../mimic/PlaybackControls";
import { usePlayback } from "../mimic/usePlayback";
import type { Policy } from "../policy";
import { float32s } from "../protocol/data";
import { contentOf } from "../protocol/frames";
import type { Settings } from "../protocol/messages";
import { isFlat, momentOf, type Recording, sceneFor } from "../scenes/scenes";
import { count, decimal, type Float } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/parts";
import { type Run, useAnswer } from "../ui/useAnswer";

interface Props {
  policy: Policy;
  settings: Settings;
  episode: number;
  /** The return that the episode had where it was first played. */
  earned: Float;
  visible?: boolean;
}

type Played = Recording & { return: Float };

/** The bits of a return, which is a float32. All NaNs count as one. */
function bits(value: Float): string {
  const [word = 0] = new Uint32Array(Float32Array.of(Number(value)).buffer);
  return value === "NaN" ? value : `0x${word.toString(16).padStart(8, "0")}`;
}

/** Plays one episode of an evaluation again in this browser, from its seed, and compares the returns. */
export function Replay({ policy, settings, episode, earned, visible }: Props): JSX.Element {
  const request = useMemo(() => ({ settings, episode }), [JSON.stringify(settings), episode]);
  async function play(run: Run): Promise<Played> {
    const file = await contentOf(policy.file);
    const { body, data } = await run(() => policyWorker.request("replay", request, { data: file }));
    return { ...body, states: float32s(data, body.states), actions: float32s(data, body.actions) };
  }
  const { current: played, failure } = useAnswer(play, [policy.file, request]);
  const env = settings.env ?? policy.about;
  if (failure) return <Notice error>{failure}</Notice>;
  const which = `Episode ${count(episode)} of seed ${settings.seed ?? 0}`;
  return (
    <div class="stack tight replay">
      {isFlat(env) ? (
        <InScene played={played} env={env} repeat={settings.action_repeat || 1} />
      ) : (
        <EpisodePlayer cast={{ policy: policy.file, ...request }} steps={played?.steps} visible={visible} />
      )}
      {played && bits(played.return) !== bits(earned) ? (
        <Notice error>
          {`${which} earned ${played.return} here (${bits(played.return)}), but ${earned} (${bits(earned)}) when it was evaluated. `}
          Another version of Rollscope, or a faulty device, may have played it.
        </Notice>
      ) : (
        <p class="proof" role="status">
          {played && <Icon name="check" />}
          {played ? (
            <span>
              {`${which} earned ${decimal(played.return)} in this browser: the same as in the evaluation, to the last bit `}
              (<code>{bits(earned)}</code>).
            </span>
          ) : (
            <span class="muted">{which} is being played in this browser…</span>
          )}
        </p>
      )}
    </div>
  );
}

function InScene({ played, env, repeat }: { played?: Played; env: string; repeat: number }): JSX.Element {
  const scene = sceneFor(env);
  const timeline = useMemo(
    () => played && { steps: played.steps, stepSeconds: repeat / scene.stepsPerSecond },
    [played],
  );
  const playback = usePlayback(timeline, true);
  return (
    <>
      <svg class="scene" viewBox={scene.viewBox} role="img" aria-label={scene.label}>
        {played && <scene.Draw {...momentOf(scene, played, playback.time)} />}
      </svg>
      <PlaybackControls timeline={timeline} playback={playback} />
    </>
  );
}
