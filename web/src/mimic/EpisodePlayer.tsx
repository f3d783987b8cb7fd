import type { JSX } from "preact";
import { Player } from "./Player";
import { type Cast, useEpisode } from "./useEpisode";
import { usePlayback } from "./usePlayback";

interface Props {
  cast: Cast;
  /** How many steps the episode takes, if that is known. */
  steps?: number;
  visible?: boolean;
}

/** Simulates one episode in this browser, and plays it again and again. */
export function EpisodePlayer({ cast, steps, visible = true }: Props): JSX.Element {
  const { episode, opened, failure } = useEpisode(cast);
  if (episode && opened?.episode === cast.episode) episode.expected = steps;
  const playback = usePlayback(episode, visible);
  return <Player trajectory={episode} {...{ playback, visible, failure }} />;
}
