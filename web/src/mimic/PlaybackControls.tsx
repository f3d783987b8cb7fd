import type { JSX } from "preact";
import { Button, Choice } from "../ui/controls";
import { seconds } from "../ui/format";
import { Episode, type Timeline } from "./trajectory";
import type { Playback } from "./usePlayback";

const speeds = [
  { value: "1", label: "1×" },
  { value: "0.5", label: "½×" },
  { value: "0.25", label: "¼×" },
  { value: "0.1", label: "⅒×" },
];

export function PlaybackControls({ timeline, playback }: { timeline?: Timeline; playback: Playback }): JSX.Element {
  const { time, playing, speed } = playback;
  const [steps, step] = [timeline?.steps ?? 0, timeline?.stepSeconds ?? 0];
  const clock = `${seconds(time * step)} of ${seconds(steps * step)}`;
  const shoved = timeline instanceof Episode && timeline.shoves.length > 0;
  function restart(): void {
    if (timeline instanceof Episode) timeline.restart();
    playback.seek(0);
  }
  return (
    <div class="transport">
      <Button
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play"}
        onClick={() => playback.setPlaying(!playing)}
      />
      <Button icon="restart" label={shoved ? "Start again, without shoves" : "Start again"} onClick={restart} />
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={clock}
        disabled={!timeline}
        max={steps}
        value={Math.round(time)}
        onInput={({ currentTarget }) => {
          playback.setPlaying(false);
          playback.seek(currentTarget.valueAsNumber);
        }}
      />
      <span class="hint" aria-hidden="true">
        {clock}
      </span>
      <Choice label="Playback speed" value={String(speed)} options={speeds} onChange={(v) => playback.setSpeed(+v)} />
    </div>
  );
}
