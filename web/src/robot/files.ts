import type { DroppedFile } from "../../worker/messages";

const HEAD_BYTES = 2 ** 16; // past any licence at the top
/** A drop with more XML files than this is looked at no further. */
const MOST_OPENED = 50;

/** Whether any file is MJCF. One that cannot be read is named by whichever view gets it. */
async function holdsModel(files: DroppedFile[]): Promise<boolean> {
  for (const { file } of files.filter(({ path }) => /\.xml$/i.test(path)).slice(0, MOST_OPENED)) {
    const head = await file
      .slice(0, HEAD_BYTES)
      .text()
      .catch(() => "");
    if (/<mujoco[\s>/]/.test(head.replaceAll("\0", ""))) return true; // without the zeros of UTF-16
  }
  return false;
}

/** Whether a file is what a training leaves, beside which a model is only a record of what was trained. */
const isResult = (path: string): boolean =>
  /tfevents|\.(csv|jsonl|wandb|safetensors|rollscope)$|(^|\/)(metrics\/|evaluations\.npz)/i.test(path);

/** Whether files are a robot's: a model, and no results. */
export const isRobot = async (files: DroppedFile[]): Promise<boolean> =>
  !files.some(({ path }) => isResult(path)) && holdsModel(files);
