import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Shove } from "../protocol/messages";
import { Button, Slider } from "../ui/controls";
import { metres, percent, seconds, sentence } from "../ui/format";
import { Card, Figures, Notice } from "../ui/parts";
import { HOME } from "./orbit";
import { ErrorTrace, LatentTrace } from "./Traces";
import { Transport } from "./Transport";
import { Episode, type Take } from "./take";
import { usePlayback } from "./usePlayback";
import { Viewport } from "./Viewport";
import { film } from "./video";

interface Props {
  take?: Take;
  note?: ComponentChildren;
  failure?: string;
  visible: boolean;
  /** Called each time that the take has run out. */
  onEnd(): void;
}

/** The 3D view with its controls, and the charts that follow its clock. */
export function Theatre({ take, note, failure, visible, onEnd }: Props): JSX.Element {
  const [orbit, setOrbit] = useState(HOME);
  const [overlay, setOverlay] = useState(false);
  const [strength, setStrength] = useState(15);
  const [filming, setFilming] = useState<{ stop(): void }>();
  const [trouble, setTrouble] = useState<string>();
  const [canvas, setCanvas] = useState<HTMLCanvasElement>();
  const playback = usePlayback(take, visible, () => {
    setFilming(undefined);
    onEnd();
  });
  const episode = take instanceof Episode ? take : undefined;

  useEffect(() => () => filming?.stop(), [filming]);
  useEffect(() => setFilming(undefined), [take, visible]);

  function record(): void {
    if (!take || !canvas) return;
    try {
      setTrouble(undefined);
      playback.seek(0);
      playback.setPlaying(true);
      setFilming({ stop: film(canvas, take.name, setTrouble) });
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
      icon={filming ? "download" : "film"}
      disabled={!take?.steps || !canvas}
      onClick={filming ? () => setFilming(undefined) : record}
    >
      {filming ? "Stop and save" : "Save as video"}
    </Button>
  );
  return (
    <>
      <Card title="3D view" note={filming ? <span class="badge">Recording</span> : note} actions={video}>
        {(failure ?? trouble) && <Notice error>{failure ?? trouble}</Notice>}
        <Viewport
          {...{ take, playback, visible, overlay, orbit }}
          onOrbit={setOrbit}
          onPoke={shove}
          onCanvas={setCanvas}
          waiting={failure && "Nothing to show"}
        />
        <Transport film={take} playback={playback} />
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
