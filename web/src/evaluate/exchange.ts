// Policy files in and out: ours, Stable-Baselines3's and ONNX. The Go core reads and writes them.
import type { DroppedFile } from "../../worker/messages";
import { aboutPolicy, type Policy } from "../policy";
import { withTask } from "../protocol/data";
import { type Bytes, contentOf } from "../protocol/frames";
import type {
  ConvertRequest,
  ImportRequest,
  ImportResult,
  PoliciesRequest,
  PoliciesResult,
} from "../protocol/go/protocol";
import { WorkerPeer } from "../protocol/worker";

declare module "../protocol/messages" {
  interface Requests {
    policies: Exchange<PoliciesRequest, PoliciesResult>;
    import: Exchange<ImportRequest, ImportResult>;
    convert: Exchange<ConvertRequest, Empty>;
  }
}

export const POLICY_FILES = ".safetensors,.zip,.onnx,.data,.pkl,.pickle,.csv,.json,.yml,.yaml,.xml";

export const policyWorker = new WorkerPeer("evaluation");

/** A policy's file, and the files that came with it, which may hold its weights or statistics or name its environment. */
export interface PolicyFile extends DroppedFile {
  among: DroppedFile[];
}

export type ImportOptions = Pick<ImportRequest, "env" | "env_args" | "vecnormalize">;

export const isPickle = (path: string): boolean => /\.(pkl|pickle)$/i.test(path);

/** Whether a file is of no use without its policy: VecNormalize statistics, or an ONNX model's weights. */
export const isCompanion = (path: string): boolean => isPickle(path) || /\.data$/i.test(path);

/** Whether a policy's file is another program's, by its name. */
export const isForeign = (path: string): boolean => !/\.safetensors$/i.test(path);

const isPolicyName = (path: string): boolean => /\.(safetensors|zip|onnx)$/i.test(path);

const isHidden = (path: string): boolean => /(^|\/)\.[^/]*$/.test(path);

const isOtherLog = (path: string): boolean => /tfevents|(?<!monitor)\.csv$|\.(npz|png|svg|mp4|log|txt)$/i.test(path);

/** A zip counts by its content: it may be a model, or hold a run's policies, or only logs. */
export async function findPolicies(files: DroppedFile[]): Promise<PolicyFile[]> {
  const { body } = await policyWorker.request("policies", { source: policyWorker.offer(files) }).result;
  const byPath = new Map(files.map((file) => [file.path, file]));
  // Reading takes longer with each file on offer, and our own policies need no other.
  const among = files.filter(({ path }) => !isOtherLog(path));
  return body.paths.flatMap((path) => {
    const holder = byPath.get(path) ?? files.find((zip) => path.startsWith(`${zip.path}/`));
    return holder ? { path, file: holder.file, among: isForeign(path) ? among : [holder] } : [];
  });
}

/**
 * The policies that a drop is meant as. Unless they are `expected`, a drop that also holds logs has none.
 * A failure is left to the analysis, which then gets the files.
 */
export async function droppedPolicies(listing: Promise<DroppedFile[]>, expected: boolean): Promise<PolicyFile[]> {
  try {
    const files = await listing;
    const others = files.map(({ path }) => path).filter((path) => !isCompanion(path) && !isHidden(path));
    if (others.length === 0 || (!expected && !others.every(isPolicyName))) return [];
    const found = await findPolicies(files);
    const paths = new Set(found.map(({ path }) => path));
    return expected || others.every((path) => paths.has(path)) ? found : [];
  } catch {
    return [];
  }
}

export type ImportedPolicy = Policy & Pick<ImportResult, "env" | "iteration" | "frames">;

/** The policy is a copy, in our own format, so a training may replace the file on disk. */
export async function importPolicy({ path, among }: PolicyFile, options: ImportOptions): Promise<ImportedPolicy> {
  const source = policyWorker.offer(among);
  const { body, data } = await policyWorker.request("import", { source, path, ...options }).result;
  const { sha256, greedy, notices, motions, env, env_args: envArgs, iteration, frames } = body;
  const file = new Blob([data]);
  const policy = { name: path, about: aboutPolicy(body), file, mimics: !!motions, env, envArgs };
  return { ...policy, sha256, greedy, notices, iteration, frames };
}

export async function convertPolicy(policy: Policy, to: "safetensors" | "onnx", task?: Bytes): Promise<Bytes> {
  const { data, task_at } = withTask(await contentOf(policy.file), task);
  return (await policyWorker.request("convert", { to, task_at, notices: policy.notices }, { data }).result).data;
}

/** The name under which a policy is saved in a format. */
export const savedName = ({ name }: Policy, format: string): string =>
  `${name.replace(/^.*\//, "").replace(/\.(safetensors|zip|onnx)$/i, "")}.${format}`;
