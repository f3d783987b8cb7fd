// The environment: the agent's episodes, the newest step of its training, or the student's own attempt.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { HOME } from "../mimic/orbit";
import { recorded, type Trajectory } from "../mimic/trajectory";
import { Viewport } from "../mimic/Viewport";
import { importAsset } from "../protocol/assets";
import { Bandits, banditsBox } from "../scenes/Bandits";
import { reducedMotion } from "../scenes/scene";
import { momentOf, sceneFor } from "../scenes/scenes";
import { brief, signed, type TrajectoryStep } from "../scenes/trajectory";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { Card } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import { GridWorld } from "./GridWorld";
import { ManualControls } from "./ManualControls";
import type { ManualEpisode } from "./manual";
import type { Playback } from "./playback";
import { SceneBox } from "./SceneBox";
import { useStore } from "./store";
import type { Visit } from "./visit";

export interface Sources {
  visit: Visit;
  playback: Playback;
  manual?: ManualEpisode;
}

export interface Displayed extends TrajectoryStep {
  /** Who is acting, and how it is going. */
  caption: [string, string];
  /** What the policy makes of each action at this step. */
  outputs?: number[];
}

/** What is on show at this moment. The component that calls it is drawn again for every frame, unless it is `calm`. */
export function useDisplayed({ visit, playback, manual }: Sources, calm = false): Displayed {
  useStore(calm ? playback.throttled : playback);
  useStore(manual);
  const { run, lesson, showing } = visit;
  if (manual) {
    const step = manual.trajectory.actions.length;
    return {
      trajectory: manual.trajectory,
      step,
      caption: ["You", `Step ${step}, return ${brief(manual.move?.return ?? 0)}`],
    };
  }
  const last = showing === "step" && !run?.progress.done ? run?.progress.last : undefined;
  if (run && last) {
    const trajectory = { states: [last.state, last.next], actions: [last.action], rewards: [last.reward] };
    const action = run.started.actions.find(({ value }) => value === last.action)?.label ?? brief(last.action);
    const caption = `Training step ${count(run.progress.steps)}`;
    return { trajectory, step: 1, caption: [caption, `${action}, reward ${signed(last.reward)}`] };
  }
  const trajectory = playback.episode;
  if (!trajectory) return { trajectory: { states: [], actions: [], rewards: [] }, step: 0, caption: ["Loading…", ""] };
  const length = trajectory.states.length - 1;
  const stillStep = trajectory.trained > 0 || trajectory.shipped ? length : 0;
  const step = playback.animated ? Math.min(playback.time, length) : stillStep;
  const whole = Math.floor(step);
  const who = trajectory.shipped
    ? "A policy trained beforehand"
    : `The agent after ${count(trajectory.trained)} ${lesson.unit}`;
  const sofar = `Step ${whole}, return ${brief(trajectory.returns[whole - 1] ?? 0)}`;
  const caption: Displayed["caption"] = [
    who,
    whole < length ? sofar : `Return ${brief(trajectory.return)}: ${trajectory.ending}`,
  ];
  return { trajectory, step, caption, outputs: trajectory.outputs[Math.min(whole, length - 1)] };
}

interface Props extends Sources {
  /** Hands the student the controls, or takes them back. */
  onManual(wanted: boolean): void;
}

export function WorldView({ onManual, ...sources }: Props): JSX.Element {
  const { visit, playback, manual } = sources;
  const playable = !!visit.run?.started.actions.length;
  const actions = (
    <>
      {!manual && reducedMotion() && <Animate playback={playback} />}
      {playable && (
        <Button look="quiet" icon={manual ? "close" : "target"} onClick={() => onManual(!manual)}>
          {manual ? "Give back" : "Take the controls"}
        </Button>
      )}
    </>
  );
  return (
    <Card title="Environment" actions={actions}>
      <World {...sources} />
      <Caption {...sources} />
      {manual && <ManualControls manual={manual} onAgain={() => onManual(true)} />}
    </Card>
  );
}

function Animate({ playback }: { playback: Playback }): JSX.Element {
  useStore(playback.throttled);
  return (
    <Button
      look="quiet"
      icon="film"
      label="Animate the episodes"
      pressed={playback.animated}
      onClick={() => playback.set({ animated: !playback.animated })}
    />
  );
}

function World(sources: Sources): JSX.Element {
  const { visit, manual } = sources;
  const displayed = useDisplayed(sources);
  const scene = visit.run?.started.scene ?? visit.lesson.scene;
  if (scene === "grid") return <GridWorld visit={visit} at={displayed} locked={!!manual} />;
  if (scene.startsWith("Mimic")) return <Humanoid {...sources} step={displayed.step} />;
  if (visit.lesson.experiment === "robot") return <Bodies {...sources} step={displayed.step} />;
  if (scene !== "bandits") return <ClassicControl id={scene} {...displayed} />;
  const arms = visit.run?.started.actions.length ?? 0;
  return (
    <SceneBox box={banditsBox(arms || 1)} label="A row of slot machines" largestText={16}>
      <Bandits arms={arms} {...displayed} />
    </SceneBox>
  );
}

function Caption(sources: Sources): JSX.Element {
  const [who, how] = useDisplayed(sources, true).caption;
  return (
    <p class="hint caption">
      <span>{who}</span>
      <span title={how}>{how}</span>
    </p>
  );
}

/** One of the classic-control environments. */
function ClassicControl({ id, trajectory, step }: TrajectoryStep & { id: string }): JSX.Element {
  const scene = sceneFor(id);
  const recording = useMemo(
    () => ({
      steps: trajectory.states.length - 1,
      states: Float32Array.from(trajectory.states.flat()),
      actions: Float32Array.from(trajectory.actions),
    }),
    [trajectory],
  );
  const state = trajectory.states.length > 0 ? momentOf(scene, recording, step).state : scene.rest;
  const action = step > 0 ? trajectory.actions[Math.min(Math.floor(step), trajectory.actions.length - 1)] : undefined;
  return (
    <SceneBox box={scene.viewBox.split(" ").map(Number)} label={scene.label}>
      <scene.Draw state={state} action={action} />
    </SceneBox>
  );
}

const policies = [
  { value: "own", label: "In training" },
  { value: "shipped", label: "Trained beforehand" },
];

function Humanoid(props: Sources & { step: number }): JSX.Element {
  const { playback } = props;
  return (
    <>
      <Bodies {...props} />
      <Tabs
        label="Policy"
        options={policies}
        value={playback.shipped ? "shipped" : "own"}
        onChange={(value) => playback.set({ shipped: value === "shipped" })}
      />
    </>
  );
}

/** The episode in 3D. */
function Bodies({ visit, playback, step }: Sources & { step: number }): JSX.Element {
  const [orbit, setOrbit] = useState(HOME);
  const { episode } = playback;
  // The 3D view would ask for its code only when the first episode has come, and reports any failure then.
  useEffect(() => void importAsset("stage.js").catch(() => {}), []);
  const trajectory = useMemo((): Trajectory | undefined => {
    if (!episode?.run.started.bodies) return undefined;
    const { scene, bodies, stepsPerSecond } = episode.run.started;
    const frames = episode.states.map((pose, i) => ({
      pose: Float32Array.from(pose),
      reference: episode.references && Float32Array.from(episode.references[i] ?? pose),
    }));
    return recorded(`the robot of ${scene}`, bodies, 1 / stepsPerSecond, frames);
  }, [episode]);
  const nothing = (): void => {};
  const controls = {
    time: step,
    playing: visit.playing,
    speed: 1,
    setPlaying: (playing: boolean) => visit.play(playing),
    setSpeed: nothing,
    seek: nothing,
  };
  return <Viewport {...{ trajectory, orbit }} playback={controls} visible onOrbit={setOrbit} />;
}
