// The environment: the agent's episodes, the newest step of its training, or the student's own attempt.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { HOME } from "../mimic/orbit";
import type { Trajectory } from "../mimic/trajectory";
import { Viewport } from "../mimic/Viewport";
import { importAsset } from "../protocol/assets";
import { Bandits, banditsBox } from "../scenes/Bandits";
import { brief, type Still, signed } from "../scenes/film";
import { reducedMotion } from "../scenes/scene";
import { momentOf, sceneFor } from "../scenes/scenes";
import { Button } from "../ui/controls";
import { count } from "../ui/format";
import { Card } from "../ui/parts";
import { Tabs } from "../ui/Tabs";
import { Easel } from "./Easel";
import { GridWorld } from "./GridWorld";
import { HandControls } from "./HandControls";
import type { Hand } from "./hand";
import type { Reel } from "./reel";
import type { Session } from "./session";
import { useStore } from "./store";

export interface Stage {
  session: Session;
  reel: Reel;
  hand?: Hand;
}

export interface Shot extends Still {
  /** Who is acting, and how it is going. */
  caption: [string, string];
  /** What the policy makes of each action at this step. */
  outputs?: number[];
}

/** What is on show at this moment. The component that calls it is drawn again for every frame, unless it is `calm`. */
export function useShot({ session, reel, hand }: Stage, calm = false): Shot {
  useStore(calm ? reel.subtitles : reel);
  useStore(hand);
  const { run, lesson, showing } = session;
  if (hand) {
    const step = hand.film.actions.length;
    return { film: hand.film, step, caption: ["You", `Step ${step}, return ${brief(hand.move?.return ?? 0)}`] };
  }
  const last = showing === "step" && !run?.progress.done ? run?.progress.last : undefined;
  if (run && last) {
    const film = { states: [last.state, last.next], actions: [last.action], rewards: [last.reward] };
    const action = run.started.actions.find(({ value }) => value === last.action)?.label ?? brief(last.action);
    const caption = `Training step ${count(run.progress.steps)}`;
    return { film, step: 1, caption: [caption, `${action}, reward ${signed(last.reward)}`] };
  }
  const film = reel.episode;
  if (!film) return { film: { states: [], actions: [], rewards: [] }, step: 0, caption: ["Loading…", ""] };
  const length = film.states.length - 1;
  const step = reel.animated ? Math.min(reel.time, length) : film.trained > 0 || film.shipped ? length : 0;
  const whole = Math.floor(step);
  const who = film.shipped ? "A policy trained beforehand" : `The agent after ${count(film.trained)} ${lesson.unit}`;
  const sofar = `Step ${whole}, return ${brief(film.returns[whole - 1] ?? 0)}`;
  const caption: Shot["caption"] = [who, whole < length ? sofar : `Return ${brief(film.return)}: ${film.ending}`];
  return { film, step, caption, outputs: film.outputs[Math.min(whole, length - 1)] };
}

interface Props extends Stage {
  /** Hands the student the controls, or takes them back. */
  onHand(wanted: boolean): void;
}

export function WorldView({ onHand, ...stage }: Props): JSX.Element {
  const { session, reel, hand } = stage;
  const playable = !!session.run?.started.actions.length;
  const actions = (
    <>
      {!hand && reducedMotion() && <Animate reel={reel} />}
      {playable && (
        <Button look="quiet" icon={hand ? "close" : "target"} onClick={() => onHand(!hand)}>
          {hand ? "Give back" : "Take the controls"}
        </Button>
      )}
    </>
  );
  return (
    <Card title="Environment" actions={actions}>
      <World {...stage} />
      <Caption {...stage} />
      {hand && <HandControls hand={hand} onAgain={() => onHand(true)} />}
    </Card>
  );
}

function Animate({ reel }: { reel: Reel }): JSX.Element {
  useStore(reel.subtitles);
  return (
    <Button
      look="quiet"
      icon="film"
      label="Animate the episodes"
      pressed={reel.animated}
      onClick={() => reel.set({ animated: !reel.animated })}
    />
  );
}

function World(stage: Stage): JSX.Element {
  const { session, hand } = stage;
  const shot = useShot(stage);
  const scene = session.run?.started.scene ?? session.lesson.scene;
  if (scene === "grid") return <GridWorld session={session} still={shot} locked={!!hand} />;
  if (scene.startsWith("Mimic")) return <Humanoid {...stage} step={shot.step} />;
  if (scene !== "bandits") return <Machine id={scene} {...shot} />;
  const arms = session.run?.started.actions.length ?? 0;
  return (
    <Easel box={banditsBox(arms || 1)} label="A row of slot machines" largestText={16}>
      <Bandits arms={arms} {...shot} />
    </Easel>
  );
}

function Caption(stage: Stage): JSX.Element {
  const [who, how] = useShot(stage, true).caption;
  return (
    <p class="hint caption">
      <span>{who}</span>
      <span title={how}>{how}</span>
    </p>
  );
}

/** One of the classic-control environments. */
function Machine({ id, film, step }: Still & { id: string }): JSX.Element {
  const scene = sceneFor(id);
  const recording = useMemo(
    () => ({
      steps: film.states.length - 1,
      states: Float32Array.from(film.states.flat()),
      actions: Float32Array.from(film.actions),
    }),
    [film],
  );
  const state = film.states.length > 0 ? momentOf(scene, recording, step).state : scene.rest;
  const action = step > 0 ? film.actions[Math.min(Math.floor(step), film.actions.length - 1)] : undefined;
  return (
    <Easel box={scene.viewBox.split(" ").map(Number)} label={scene.label}>
      <scene.Draw state={state} action={action} />
    </Easel>
  );
}

const policies = [
  { value: "own", label: "In training" },
  { value: "shipped", label: "Trained beforehand" },
];

function Humanoid({ session, reel, step }: Stage & { step: number }): JSX.Element {
  const [orbit, setOrbit] = useState(HOME);
  const { episode } = reel;
  // The 3D view would ask for its code only when the first episode has come, and reports any failure then.
  useEffect(() => void importAsset("stage.js").catch(() => {}), []);
  const character = session.run?.started.character;
  const trajectory = useMemo((): Trajectory | undefined => {
    const frames = episode?.states.map((pose, i) => ({
      pose: Float32Array.from(pose),
      reference: Float32Array.from(episode.references?.[i] ?? pose),
    }));
    if (!frames || !character) return undefined;
    return { name: "backflip", character, frames, steps: frames.length - 1, stepSeconds: character.world.control_dt };
  }, [episode]);
  const nothing = (): void => {};
  const playback = {
    time: step,
    playing: session.playing,
    speed: 1,
    setPlaying: (playing: boolean) => session.play(playing),
    setSpeed: nothing,
    seek: nothing,
  };
  return (
    <>
      <Viewport {...{ trajectory, playback, orbit }} visible onOrbit={setOrbit} />
      <Tabs
        label="Policy"
        options={policies}
        value={reel.shipped ? "shipped" : "own"}
        onChange={(value) => reel.set({ shipped: value === "shipped" })}
      />
    </>
  );
}
