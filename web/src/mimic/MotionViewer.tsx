import type { ComponentChildren, JSX } from "preact";
import { metres, percent, seconds } from "../ui/format";
import { Card, Figures } from "../ui/parts";
import { Player } from "./Player";
import { ErrorTrace, LatentTrace } from "./Traces";
import { Episode, type Trajectory } from "./trajectory";
import { usePlayback } from "./usePlayback";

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
  const playback = usePlayback(trajectory, visible, onEnd);
  const episode = trajectory instanceof Episode ? trajectory : undefined;
  return (
    <>
      <Card title="3D view" note={note}>
        <Player {...{ trajectory, playback, visible, failure }} />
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

function Means({ episode: { means, frames, stepSeconds } }: { episode: Episode }): JSX.Element {
  const known = frames.length > 1 ? means : undefined;
  const detail = `mean of ${seconds((frames.length - 1) * stepSeconds)}`;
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
