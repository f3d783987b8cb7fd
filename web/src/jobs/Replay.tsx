import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { contentOf, policyWorker } from "../evaluate/exchange";
import { HOME } from "../mimic/orbit";
import { PlaybackControls } from "../mimic/PlaybackControls";
import { useEpisode } from "../mimic/useEpisode";
import { usePlayback } from "../mimic/usePlayback";
import { Viewport } from "../mimic/Viewport";
import type { Policy } from "../policy";
import { float32s } from "../protocol/data";
import type { Settings } from "../protocol/messages";
import { momentOf, type Recording, sceneFor } from "../scenes/scenes";
import { count, decimal, type Float, sentence } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/parts";

interface Props {
  policy: Policy;
  settings: Settings;
  episode: number;
  /** The return that the episode had where it was first played. */
  earned: Float;
}

type Played = Recording & { env: string; return: Float };

/** The bits of a return, which is a float32. All NaNs count as one. */
function bits(value: Float): string {
  const [word = 0] = new Uint32Array(Float32Array.of(Number(value)).buffer);
  return value === "NaN" ? value : `0x${word.toString(16).padStart(8, "0")}`;
}

/** Plays one episode of an evaluation again in this browser, from its seed, and compares the returns. */
export function Replay({ policy, settings, episode, earned }: Props): JSX.Element {
  const [state, setState] = useState<{ played?: Played; failure?: string }>({});
  const request = useMemo(() => ({ settings, episode }), [JSON.stringify(settings), episode]);
  useEffect(() => {
    const control = new AbortController();
    async function play(): Promise<void> {
      const file = await contentOf(policy.file);
      control.signal.throwIfAborted();
      const call = policyWorker.request("replay", request, { data: file });
      control.signal.onabort = call.cancel;
      const { body, data } = await call.result;
      control.signal.throwIfAborted();
      setState({ played: { ...body, states: float32s(data, body.states), actions: float32s(data, body.actions) } });
    }
    setState({});
    play().catch((error) => control.signal.aborted || setState({ failure: sentence(error) }));
    return () => control.abort();
  }, [policy.file, request]);

  const { played, failure } = state;
  if (failure) return <Notice error>{failure}</Notice>;
  const which = `Episode ${count(episode)} of seed ${settings.seed ?? 0}`;
  return (
    <div class="stack tight replay">
      {policy.mimics ? (
        <InThreeDimensions policy={policy.file} {...request} />
      ) : (
        <InScene played={played} env={played?.env ?? policy.about} repeat={settings.action_repeat || 1} />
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

function InThreeDimensions(props: { policy: Blob; settings: Settings; episode: number }): JSX.Element {
  const [orbit, setOrbit] = useState(HOME);
  const { episode, failure } = useEpisode({ policy: props.policy, settings: props.settings, clip: props.episode });
  const playback = usePlayback(episode, true);
  return (
    <>
      {failure && <Notice error>{failure}</Notice>}
      <Viewport trajectory={episode} playback={playback} visible orbit={orbit} onOrbit={setOrbit} />
      <PlaybackControls timeline={episode} playback={playback} />
    </>
  );
}
