import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Scene } from "../protocol/go/scene";
import type { Shove } from "../protocol/messages";
import { Button, Check, Slider } from "../ui/controls";
import { decimal, sentence } from "../ui/format";
import { Notice } from "../ui/parts";
import { HOME } from "./orbit";
import { PlaybackControls } from "./PlaybackControls";
import { Episode, type Trajectory } from "./trajectory";
import type { Playback } from "./usePlayback";
import { Viewport } from "./Viewport";
import { recordVideo } from "./video";

interface Props {
  trajectory?: Trajectory;
  playback: Playback;
  visible: boolean;
  failure?: string;
}

/** Shoves are counted in tens of newton seconds for a human, and in the nearest power of ten of that for other masses. */
function shoveExponent({ bodies }: Scene): number {
  const mass = bodies.reduce((sum, body) => sum + body.mass, 0);
  return Math.min(1, Math.round(Math.log10(mass / 20)));
}

/** The 3D view with its clock, shoves and video. */
export function Player({ trajectory, playback, visible, failure }: Props): JSX.Element {
  const [orbit, setOrbit] = useState(HOME);
  const [overlay, setOverlay] = useState(false);
  const [strength, setStrength] = useState(15);
  const [recording, setRecording] = useState<{ stop(): void }>();
  const [trouble, setTrouble] = useState<string>();
  const [canvas, setCanvas] = useState<HTMLCanvasElement>();
  const episode = trajectory instanceof Episode ? trajectory : undefined;
  const exponent = episode ? shoveExponent(episode.scene) : 0;
  const newtonSeconds = (units: number): number => Number(`${units}e${exponent}`);

  useEffect(() => () => recording?.stop(), [recording]);
  useEffect(() => setRecording(undefined), [trajectory, visible, playback.laps]);

  function record(): void {
    if (!trajectory || !canvas) return;
    try {
      setTrouble(undefined);
      playback.seek(0);
      playback.setPlaying(true);
      setRecording({ stop: recordVideo(canvas, trajectory.name, setTrouble) });
    } catch (error) {
      setTrouble(sentence(error));
    }
  }

  function shove(body: number, [x, y, z]: Shove["impulse"]): void {
    const size = newtonSeconds(strength);
    episode?.shove(playback.time, body, [size * x, size * y, size * z]);
    playback.setPlaying(true);
  }
  const sideways = (right: number): void =>
    shove(episode?.scene.root ?? 0, [-right * Math.sin(orbit.azimuth), right * Math.cos(orbit.azimuth), 0]);

  return (
    <>
      {(failure ?? trouble) && <Notice error>{failure ?? trouble}</Notice>}
      <Viewport
        {...{ trajectory, playback, visible, overlay, orbit }}
        recording={!!recording}
        onOrbit={setOrbit}
        onPoke={shove}
        onCanvas={setCanvas}
        waiting={failure && "Nothing to show"}
      >
        {episode && !episode.followsMotion && <Tally episode={episode} time={playback.time} />}
      </Viewport>
      <PlaybackControls timeline={trajectory} playback={playback} />
      {episode && (
        <div class="shoves">
          <Slider
            label="Shove, in newton seconds"
            min={newtonSeconds(5)}
            max={newtonSeconds(100)}
            step={newtonSeconds(5)}
            value={newtonSeconds(strength)}
            onChange={(value) => setStrength(Math.round(value / newtonSeconds(1)))}
          />
          <div class="row">
            <Button icon="left" onClick={() => sideways(-1)}>
              Shove left
            </Button>
            <Button icon="right" onClick={() => sideways(1)}>
              Shove right
            </Button>
          </div>
          {episode.followsMotion && <Check label="Overlay the reference" checked={overlay} onChange={setOverlay} />}
        </div>
      )}
      <div class="player-foot">
        <p class="hint">
          Drag or use the arrow keys to orbit. Pinch, Alt-wheel or + and − zoom.
          {episode && " Click a limb to shove it."}
        </p>
        {recording && <span class="badge">Recording</span>}
        <Button
          look="quiet"
          icon={recording ? "download" : "film"}
          disabled={!trajectory?.steps || !canvas}
          onClick={recording ? () => setRecording(undefined) : record}
        >
          {recording ? "Stop and save" : "Save as video"}
        </Button>
      </div>
    </>
  );
}

/** The return so far, and how the episode ended. */
function Tally({ episode, time }: { episode: Episode; time: number }): JSX.Element {
  const step = Math.min(Math.floor(time), episode.frames.length - 1);
  const ending = episode.end?.blewUp ? ": the simulation blew up" : ": episode over";
  return (
    <p class="legend hint">
      Step {step}, return {decimal(episode.frames[step]?.return)}
      {step === episode.end?.frame && ending}
      {episode.shoves.some(({ frame }) => frame < step) && " (shoved)"}
    </p>
  );
}
