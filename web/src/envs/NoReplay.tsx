import type { JSX } from "preact";

/** Stands where an episode would be shown, for an environment that Python steps. */
export function NoReplay({ episode, seed }: { episode?: number; seed?: number }): JSX.Element {
  const which = episode === undefined ? "" : ` --seed ${seed ?? 0} --video-episode ${episode}`;
  return (
    <p class="muted">
      Its episodes are played in Python, so a browser cannot replay them. For a video, download the policy and run{" "}
      <code>rollscope eval POLICY --video episode.gif{which}</code>
      {which && ", with any other settings of this job"}.
    </p>
  );
}
