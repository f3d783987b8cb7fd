import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Shove } from "../protocol/messages";
import { Button, Slider } from "../ui/controls";
import { metres, percent, seconds, sentence } from "../ui/format";
import { Card, Figures, Notice } from "../ui/parts";
import { HOME } from "./orbit";
import { PlaybackControls } from "./PlaybackControls";
import { ErrorTrace, LatentTrace } from "./Traces";
import { Episode, type Trajectory } from "./trajectory";
import { usePlayback } from "./usePlayback";
import { Viewport } from "./Viewport";
import { recordVideo } from "./video";

interface Props {
  trajectory?: Trajectory;
  note?: ComponentChildren;
  failure?: string;
  visible: boolean;
  /** Called each time that the trajectory has run out. */
  onEnd(): void;
}

/** The 3D view with its controls, and the charts that follow its clock. */
export function MotionViewer({ trajectory, note, failure, visible, onEnd }: Props): JSX.Element {
  const [orbit, setOrbit] = useState(HOME);
  const [overlay, setOverlay] = useState(false);
  const [strength, setStrength] = useState(15);
  const [recording, setRecording] = useState<{ stop(): void }>();
  const [trouble, setTrouble] = useState<string>();
  const [canvas, setCanvas] = useState<HTMLCanvasElement>();
  const playback = usePlayback(trajectory, visible, () => {
    setRecording(undefined);
    onEnd();
  });
  const episode = trajectory instanceof Episode ? trajectory : undefined;

  useEffect(() => () => recording?.stop(), [recording]);
  useEffect(() => setRecording(undefined), [trajectory, visible]);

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
    episode?.shove(playback.time, body, [strength * x, strength * y, strength * z]);
    playback.setPlaying(true);
  }
  const sideways = (right: number): void =>
    shove(0, [-right * Math.sin(orbit.azimuth), right * Math.cos(orbit.azimuth), 0]);

  const video = (
    <Button
      look="quiet"
      icon={recording ? "download" : "film"}
      disabled={!trajectory?.steps || !canvas}
      onClick={recording ? () => setRecording(undefined) : record}
    >
      {recording ? "Stop and save" : "Save as video"}
    </Button>
  );
  return (
    <>
      <Card title="3D view" note={recording ? <span class="badge">Recording</span> : note} actions={video}>
        {(failure ?? trouble) && <Notice error>{failure ?? trouble}</Notice>}
        <Viewport
          {...{ trajectory, playback, visible, overlay, orbit }}
          onOrbit={setOrbit}
          onPoke={shove}
          onCanvas={setCanvas}
          waiting={failure && "Nothing to show"}
        />
        <PlaybackControls timeline={trajectory} playback={playback} />
        {episode && (
          <div class="shoves">
            <Slider
              label="Shove, in newton seconds"
              min={5}
              max={100}
              step={5}
              value={strength}
              onChange={setStrength}
            />
            <div class="row">
              <Button icon="left" onClick={() => sideways(-1)}>
                Shove left
              </Button>
              <Button icon="right" onClick={() => sideways(1)}>
                Shove right
              </Button>
            </div>
            <label class="keyed pick">
              <input type="checkbox" checked={overlay} onChange={() => setOverlay(!overlay)} /> Overlay the reference
            </label>
          </div>
        )}
        <p class="hint">
          Drag or use the arrow keys to orbit. Pinch, Alt-wheel or + and − zoom.
          {episode && " Click a limb to shove it."}
        </p>
      </Card>
      {episode && (
        <div class="tiles">
          <ErrorTrace episode={episode} playback={playback}>
            <Means episode={episode} />
          </ErrorTrace>
          {!!episode.frames[0]?.latent?.length && <LatentTrace episode={episode} playback={playback} />}
        </div>
      )}
    </>
  );
}

function Means({ episode: { means, frames, character } }: { episode: Episode }): JSX.Element {
  const known = frames.length > 1 ? means : undefined;
  const detail = `mean of ${seconds((frames.length - 1) * character.world.control_dt)}`;
  return (
    <Figures
      items={[
        { name: "Pose error", value: metres(known?.pose_error), detail },
        { name: "Root drift", value: metres(known?.root_drift), detail },
        { name: "Fallen", value: percent(known?.fall), detail: "of that time" },
      ]}
    />
  );
}
