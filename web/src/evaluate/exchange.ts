// Policy files in and out: ours, Stable-Baselines3's and ONNX. The Go core reads and writes them.
import type { DroppedFile } from "../../worker/messages";
import { aboutPolicy, type Policy } from "../policy";
import { withTask } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import { WorkerPeer } from "../protocol/worker";

declare module "../protocol/messages" {
  interface Requests {
    policies: Exchange<{ source: string }, { paths: string[] }>;
    import: Exchange<{ source: string; path: string }, Described & Pick<Policy, "sha256" | "greedy" | "notices">>;
    convert: Exchange<{ to: "safetensors" | "onnx"; task_at?: number }, Empty>;
  }
}

export const POLICY_FILES = ".safetensors,.zip,.onnx,.pkl,.pickle";

export const policyWorker = new WorkerPeer("evaluation");

/** A policy's file, and the files that came with it, among which are any VecNormalize statistics. */
export interface PolicyFile extends DroppedFile {
  among: DroppedFile[];
}

export const isPickle = (path: string): boolean => /\.(pkl|pickle)$/i.test(path);

/** Whether a file could be a policy or come with one, by its name. */
const suitsPolicy = (path: string): boolean => /\.(safetensors|zip|onnx)$/i.test(path) || isPickle(path);

const isHidden = (path: string): boolean => /(^|\/)\.[^/]*$/.test(path);

/** A zip counts by its content, since it may hold logs. */
export async function findPolicies(files: DroppedFile[]): Promise<PolicyFile[]> {
  const { body } = await policyWorker.request("policies", { source: policyWorker.offer(files) }).result;
  const paths = new Set(body.paths);
  const among = files.filter(({ path }) => paths.has(path) || isPickle(path));
  // Reading takes longer with each file on offer, and only Stable-Baselines3's models have others that matter.
  return files
    .filter(({ path }) => paths.has(path))
    .map((file) => ({ ...file, among: /\.(safetensors|onnx)$/i.test(file.path) ? [file] : among }));
}

/**
 * The policies that a drop is meant as. Unless they are `expected`, a drop that also holds logs has none.
 * A failure is left to the analysis, which then gets the files.
 */
export async function droppedPolicies(listing: Promise<DroppedFile[]>, expected: boolean): Promise<PolicyFile[]> {
  try {
    const files = await listing;
    const others = files.filter(({ path }) => !isPickle(path) && !isHidden(path));
    if (!expected && !others.every(({ path }) => suitsPolicy(path))) return [];
    const found = others.length > 0 ? await findPolicies(files) : [];
    return expected || found.length === others.length ? found : [];
  } catch {
    return [];
  }
}

/** The policy is a copy, in our own format, so a training may replace the file on disk. */
export async function importPolicy({ path, among }: PolicyFile): Promise<Policy> {
  const { body, data } = await policyWorker.request("import", { source: policyWorker.offer(among), path }).result;
  const { sha256, greedy, notices, motions } = body;
  return { name: path, about: aboutPolicy(body), file: new Blob([data]), mimics: !!motions, sha256, greedy, notices };
}

export const contentOf = async (file: Blob): Promise<Bytes> => new Uint8Array(await file.arrayBuffer());

export async function convertPolicy(policy: Policy, to: "safetensors" | "onnx", task?: Bytes): Promise<Bytes> {
  const { data, task_at } = withTask(await contentOf(policy.file), task);
  return (await policyWorker.request("convert", { to, task_at }, { data }).result).data;
}

/** The name under which a policy is saved in a format. */
export const savedName = ({ name }: Policy, format: string): string =>
  `${name.replace(/^.*\//, "").replace(/\.(safetensors|zip|onnx)$/i, "")}.${format}`;
