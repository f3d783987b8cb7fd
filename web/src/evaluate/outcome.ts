import type { Policy } from "../policy";
import { bytes, type Figure, figure, float32s } from "../protocol/data";
import { type Bytes, contentOf } from "../protocol/frames";
import type { ResolveRequest, ResolveResult } from "../protocol/go/protocol";
import type { Evaluated, Result, Settings } from "../protocol/messages";
import type { Reply } from "../protocol/peer";
import { policyWorker } from "./exchange";

declare module "../protocol/messages" {
  interface Requests {
    resolve: Exchange<ResolveRequest, ResolveResult>;
  }
}

export interface Outcome {
  policy: Policy;
  settings: Settings;
  inBrowser: boolean;
  result: Result;
  figure: Figure;
  /** One for each response of the result. */
  robustness: Figure[];
  /** The names of the motions that the policy followed. */
  motions?: string[];
  returns: Float32Array;
  episodeMetrics: [name: string, values: Float32Array][];
  /** These are .npy files, or empty. */
  states: Bytes;
  latents: Bytes;
}

/** What an evaluation plays: its settings with the defaults filled in, and the policy's motions. */
export async function resolve(policy: Policy, settings: Settings): Promise<Pick<Outcome, "settings" | "motions">> {
  return (await policyWorker.request("resolve", { settings }, { data: await contentOf(policy.file) }).result).body;
}

export function readOutcome({ body, data }: Reply<Evaluated>): Omit<Outcome, "policy" | "settings" | "inBrowser"> {
  return {
    result: body.result,
    figure: figure(data, body.figure),
    robustness: (body.robustness ?? []).map((each) => figure(data, each)),
    returns: float32s(data, body.returns),
    episodeMetrics: Object.entries(body.episode_metrics ?? {}).map(([name, span]) => [name, float32s(data, span)]),
    states: bytes(data, body.states),
    latents: bytes(data, body.latents),
  };
}
