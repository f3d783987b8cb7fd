import type { JSX } from "preact";
import { withTask } from "../protocol/data";
import { type Bytes, contentOf } from "../protocol/frames";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { mimicWorker } from "./useEpisode";

interface Props {
  name: string;
  /** With a policy it is the episode that is saved, and otherwise the clip itself. */
  policy?: Blob;
  task?: Bytes;
  clip: number;
}

/** Saves what is on show as a trajectory or as BVH. */
export function SaveMotion({ name, policy, task, clip }: Props): JSX.Element {
  const { failure, run } = useAction();
  const what = policy ? "Episode" : "Clip";

  async function save(extension: "npy" | "bvh"): Promise<void> {
    const { data, task_at } = policy ? withTask(await contentOf(policy), task) : { data: task };
    const body = { task_at, clip, episode: !!policy, bvh: extension === "bvh" };
    const reply = await mimicWorker.request("motion_file", body, { data }).result;
    download(`${name}_${what.toLowerCase()}.${extension}`, reply.data);
  }

  const button = (extension: "npy" | "bvh"): JSX.Element => (
    <Button onClick={() => run(() => save(extension))}>{`${what} as .${extension}`}</Button>
  );
  return (
    <>
      <div class="row fill">
        {button("npy")}
        {button("bvh")}
      </div>
      {failure && <Notice error>{failure}</Notice>}
    </>
  );
}
