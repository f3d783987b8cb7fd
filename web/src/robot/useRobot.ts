import { useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { keepMeshes } from "../mimic/meshes";
import { recorded, splitPoses, type Trajectory } from "../mimic/trajectory";
import type { FallRequest, FallResult, ListRequest, ListResult } from "../protocol/go/models";
import { FULL, WorkerPeer } from "../protocol/worker";
import { type Run, useAnswer } from "../ui/useAnswer";
import { type MeshReport, readMeshes } from "./meshFiles";

declare module "../protocol/messages" {
  interface Requests {
    models: Exchange<ListRequest, ListResult>;
    fall: Exchange<FallRequest, FallResult>;
  }
}

const worker = new WorkerPeer("robot", FULL);

/** A model as it falls. */
export interface Model extends FallResult {
  trajectory: Trajectory;
  meshes: MeshReport;
}

/** Which of a folder's models is shown, and from where it starts. */
interface Selection {
  path?: string;
  keyframe?: string;
}

export interface Robot extends Selection {
  /** The XML files and the meshes, while a robot is open. */
  files?: DroppedFile[];
  /** Of the files that may be whole models. */
  paths: string[];
  model?: Model;
  /** The model's, which stay while it is dropped from another. */
  keyframes: string[];
  failure?: string;
  open(files: DroppedFile[]): void;
  select(selection: Selection): void;
  close(): void;
}

async function fall(run: Run, files: DroppedFile[], path: string, keyframe?: string): Promise<Model> {
  const { body, data } = await run(() => worker.request("fall", { source: worker.offer(files), path, keyframe }));
  const { scene } = body;
  const meshes = await readMeshes(scene, files, path);
  keepMeshes(scene, meshes.read);
  const frames = splitPoses(new Float32Array(data.slice().buffer), scene).map((pose) => ({ pose }));
  return { ...body, meshes, trajectory: recorded(scene.name, scene, body.step_seconds, frames) };
}

export function useRobot(): Robot {
  const [{ files, keyframe, ...chosen }, setState] = useState<Selection & Pick<Robot, "files">>({});
  const list = async (files: DroppedFile[]): Promise<string[]> =>
    (await worker.request("models", { source: worker.offer(files) }).result).body.paths;
  const listed = useAnswer(files && (() => list(files)), [files]);
  const paths = listed.current ?? [];
  const path = chosen.path ?? paths[0];
  const fallen = useAnswer(files && path ? (run) => fall(run, files, path, keyframe) : undefined, [
    files,
    path,
    keyframe,
  ]);
  return {
    files,
    paths,
    path,
    keyframe,
    model: fallen.current,
    keyframes: (keyframe === undefined ? fallen.current : fallen.value)?.keyframes ?? [],
    failure: listed.failure ?? fallen.failure,
    open: (files) => setState({ files }),
    select: (selection) => setState({ files, ...selection }),
    close: () => setState({}),
  };
}
