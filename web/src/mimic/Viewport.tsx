import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { importAsset } from "../protocol/assets";
import type { Shove } from "../protocol/messages";
import { Notice } from "../ui/parts";
import { themeColour, useTheme } from "../ui/theme";
import { meshesOf } from "./meshes";
import { type Orbit, steer } from "./orbit";
import type { Scene3D } from "./stage";
import { Episode, type Trajectory } from "./trajectory";
import type { Playback } from "./usePlayback";

const NO_WEBGL =
  "The 3D view needs WebGL 2, which this browser does not offer. Turn on hardware acceleration in its settings, or use another browser. Simulating, training and evaluating work without it.";

/** On a slow machine a still picture is drawn well only once it has rested so long, so that dragging stays quick. */
const REFINE_MS = 300;

interface Props {
  trajectory?: Trajectory;
  playback: Playback;
  visible: boolean;
  overlay?: boolean;
  recording?: boolean;
  orbit: Orbit;
  onOrbit(update: (orbit: Orbit) => Orbit): void;
  /** Called when a body is tapped, with the direction away from the eye. */
  onPoke?(body: number, direction: Shove["impulse"]): void;
  /** Called once the canvas can be drawn on. */
  onCanvas?(canvas: HTMLCanvasElement): void;
  /** What to say while there is no trajectory. */
  waiting?: string;
  /** Lies over the picture. */
  children?: ComponentChildren;
}

/** The canvas of the 3D view. */
export function Viewport(props: Props): JSX.Element {
  const { trajectory, playback, visible, overlay = false, orbit, waiting, recording } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [stage, setStage] = useState<Scene3D>();
  const [failure, setFailure] = useState<string>();
  const [rough, setRough] = useState(false);
  const [surface, renew] = useState({}); // changes when the canvas has lost its picture
  const { dark } = useTheme();
  const latest = useRef(props);
  latest.current = props;
  const needed = useRef(false);
  needed.current ||= visible && trajectory !== undefined;

  useEffect(() => {
    if (!needed.current) return undefined;
    const element = canvas.current as HTMLCanvasElement;
    let made: Scene3D | undefined;
    const sizes = new ResizeObserver(() => renew({}));
    const stop = steer(element, latest.current.onOrbit, (x, y) => {
      const hit = made?.bodyAt(x, y);
      if (hit) latest.current.onPoke?.(hit.body, hit.direction);
    });
    importAsset<typeof import("./stage")>("stage.js")
      .then(
        ({ Scene3D }) => {
          if (!element.isConnected) return;
          made = new Scene3D(element);
          setStage(made);
          sizes.observe(element);
          element.addEventListener("webglcontextrestored", () => renew({}));
          latest.current.onCanvas?.(element);
        },
        () => setFailure("The 3D view did not load. Reload the page to try again."),
      )
      .catch(() => setFailure(NO_WEBGL));
    return () => {
      stop();
      sizes.disconnect();
      made?.free();
    };
  }, [needed.current]);

  useLayoutEffect(() => {
    const [sky = "", floor = "", character = "", ghost = "", arrow = ""] = [
      "sunken",
      "floor",
      "figure",
      "pole",
      "text",
    ].map(themeColour);
    stage?.paint({ sky, floor, character, ghost, arrow });
  }, [stage, dark]);

  // While the worker catches up with a seek, the last picture stays.
  const { time } = playback;
  const ready = trajectory !== undefined && time <= trajectory.frames.length - 1;
  const shoves = trajectory instanceof Episode ? trajectory.shoves : undefined;
  const meshes = trajectory && meshesOf(trajectory.scene);
  const { playing } = playback;
  useLayoutEffect(() => {
    if (!ready || !visible || !stage) return undefined;
    const moment = { trajectory, meshes, time, orbit, overlay, shoves: shoves ?? [] };
    const refines = stage.struggles && !playing && !recording;
    stage.draw({ ...moment, pace: recording ? "recording" : "moving" });
    setRough(refines);
    if (!refines) return undefined;
    const timer = setTimeout(() => {
      stage.draw({ ...moment, pace: "still" });
      setRough(false);
    }, REFINE_MS);
    return () => clearTimeout(timer);
  }, [stage, trajectory, meshes, time, playing, recording, ready, visible, orbit, overlay, shoves, dark, surface]);

  function key(event: KeyboardEvent): void {
    if (event.key !== " " && event.key !== "." && event.key !== ",") return;
    event.preventDefault();
    playback.setPlaying(event.key === " " && !playback.playing);
    if (event.key !== " ") playback.seek(Math.round(time) + (event.key === "." ? 1 : -1));
  }

  const { pose, reference } = trajectory?.frames[0] ?? {};
  const simulated = reference ? "the simulated character and a ghost of its reference" : trajectory?.name;
  const subject = pose ? simulated : "the motion";
  return (
    <>
      {failure && <Notice>{failure}</Notice>}
      <div class="viewport" hidden={!!failure}>
        {needed.current && (
          // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the role lets its keys through a screen reader
          <canvas
            ref={canvas}
            tabIndex={0}
            role="application"
            aria-label={`3D view of ${subject}. The arrow keys orbit, plus and minus zoom, 0 resets, and Space plays.`}
            aria-busy={!stage || !ready || rough}
            onKeyDown={key}
          />
        )}
        {reference && (
          <ul class="legend" aria-label="Legend">
            {pose && (
              <li class="keyed">
                <span class="dot figure" /> Simulated
              </li>
            )}
            <li class="keyed">
              <span class="dot ghost" /> Reference
            </li>
          </ul>
        )}
        {props.children}
        {(!trajectory || !stage) && <p class="muted curtain">{waiting ?? "Loading…"}</p>}
      </div>
    </>
  );
}
