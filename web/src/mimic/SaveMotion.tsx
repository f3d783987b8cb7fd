import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { withTask } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { sentence } from "../ui/format";
import { Notice } from "../ui/parts";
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
  const [failure, setFailure] = useState<string>();
  const what = policy ? "Episode" : "Clip";

  async function save(extension: "npy" | "bvh"): Promise<void> {
    const { data, task_at } = policy ? withTask(new Uint8Array(await policy.arrayBuffer()), task) : { data: task };
    const body = { task_at, clip, episode: !!policy, bvh: extension === "bvh" };
    const reply = await mimicWorker.request("motion_file", body, { data }).result;
    download(`${name}_${what.toLowerCase()}.${extension}`, reply.data);
  }

  const button = (extension: "npy" | "bvh"): JSX.Element => (
    <Button
      onClick={() => {
        setFailure(undefined);
        save(extension).catch((error) => setFailure(sentence(error)));
      }}
    >
      {`${what} as .${extension}`}
    </Button>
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
