import { useRef, useState } from "preact/hooks";
import { bytes, float32s, type Span } from "../protocol/data";
import { type Bytes, contentOf } from "../protocol/frames";
import { sentence } from "../ui/format";
import { type Companion, companions, type MotionFiles, sortFiles } from "./files";
import { recorded, splitPoses, type Trajectory } from "./trajectory";
import { mimicWorker } from "./useEpisode";

/** The user's own motions, as they were last read without a fault. */
export interface Opened {
  files: MotionFiles;
  /** The character and the clips, for a policy to follow or to be trained on. It is absent without a clip. */
  task?: Bytes;
  clips: { trajectory: Trajectory; frames: number; cycle: number; match?: { body: string; joint: string }[] }[];
  /** The character at rest. */
  rest: Trajectory;
  notices: string[];
}

export interface Motions {
  opened?: Opened;
  reading: boolean;
  /** Why the last files were refused, a line for each fault. */
  faults: string[];
  /** The character is that of a file if one was opened, or else the chosen one, a trajectory's, the policy's or the humanoid. */
  open(files: File[], policy?: Blob): void;
  without(companion: Companion): void;
  /** Reads the motions again for a shipped character, or with "" for the one that suits them. */
  choose(shipped: string): void;
  close(): void;
}

async function read(files: MotionFiles, policy?: Blob): Promise<Opened> {
  // Each file gets a folder, since names may repeat.
  const offered: { path: string; file: File }[] = [];
  const place = (file: File): string => {
    const path = `${offered.length}/${file.name}`;
    offered.push({ path, file });
    return path;
  };
  const named = Object.keys(companions).flatMap((role) => {
    const file = files[role as Companion];
    return file ? [[role, place(file)]] : [];
  });
  const paths = { motions: files.motions.map(place), shipped: files.shipped, ...Object.fromEntries(named) };
  const file = policy && (await contentOf(policy));
  const source = mimicWorker.offer(offered);
  const { body, data } = await mimicWorker.request("motions", { source, ...paths }, { data: file }).result;
  const { scene, task, notices } = body;
  function preview(name: string, poses: Span): Trajectory {
    const frames = splitPoses(float32s(data, poses), scene).map((reference) => ({ reference }));
    return recorded(name, scene, body.step_seconds, frames);
  }
  return {
    files,
    task: task.size > 0 ? bytes(data, task) : undefined,
    clips: body.clips.map((clip) => ({
      ...clip,
      trajectory: preview(clip.name, clip.poses),
    })),
    rest: preview(scene.name, body.rest),
    notices,
  };
}

export function useMotions(): Motions {
  const [opened, setOpened] = useState<Opened>();
  const [reading, setReading] = useState(false);
  const [faults, setFaults] = useState<string[]>([]);
  // `tried` may have been refused for want of the very file that is dropped next. The queue keeps drops in order.
  const last = useRef<{ opened?: Opened; tried?: MotionFiles; policy?: Blob; queue?: Promise<void> }>({}).current;

  function change(next: () => Promise<Opened | undefined>): void {
    last.queue = Promise.resolve(last.queue).then(async () => {
      setReading(true);
      try {
        last.opened = await next();
        last.tried = last.opened?.files;
        setOpened(last.opened);
        setFaults([]);
      } catch (error) {
        setFaults((error as Error).message.split("\n").map((line) => line.replace(/\.?$/, ".")));
      }
      setReading(false);
    });
  }

  async function open(files: File[], policy?: Blob): Promise<Opened> {
    const fresh = await sortFiles(files);
    const { character, joint_map, shipped } = last.opened?.files ?? {};
    const alone = fresh.motions.length === 0 && last.tried;
    last.tried = alone ? { ...alone, ...fresh, motions: alone.motions } : { character, joint_map, shipped, ...fresh };
    last.policy = policy;
    return fresh.character && fresh.motions.length === 0 ? readOrStand(last.tried) : read(last.tried, policy);
  }

  /** Motions that do not fit another character give way to it. */
  const readOrStand = (files: MotionFiles): Promise<Opened> =>
    read(files, last.policy).catch(async (error) => ({
      ...(await read({ motions: [], character: files.character }, last.policy)),
      notices: [`The motions were closed, since they do not fit this character. ${sentence(error)}`],
    }));

  return {
    opened,
    reading,
    faults,
    open: (files, policy) => change(() => open(files, policy)),
    without: (companion) =>
      change(async () => {
        const files = { motions: [], ...last.opened?.files, [companion]: undefined };
        return companion === "character" ? readOrStand(files) : read(files, last.policy);
      }),
    choose: (shipped) => change(() => read({ motions: [], ...last.opened?.files, shipped }, last.policy)),
    close: () => change(async () => undefined),
  };
}
