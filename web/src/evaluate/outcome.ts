import type { Policy } from "../policy";
import { bytes, type Figure, figure, float32s } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { Evaluated, Result, Settings } from "../protocol/messages";
import type { Reply } from "../protocol/peer";

export interface Outcome {
  policy: Policy;
  settings: Settings;
  inBrowser: boolean;
  result: Result;
  figure: Figure;
  /** The names of the motions that stood in for the policy's own. */
  motions?: string[];
  returns: Float32Array;
  episodeMetrics: [name: string, values: Float32Array][];
  /** These are .npy files, or empty. */
  states: Bytes;
  latents: Bytes;
}

export function readOutcome({ body, data }: Reply<Evaluated>): Omit<Outcome, "policy" | "settings" | "inBrowser"> {
  return {
    result: body.result,
    figure: figure(data, body.figure),
    returns: float32s(data, body.returns),
    episodeMetrics: Object.entries(body.episode_metrics ?? {}).map(([name, span]) => [name, float32s(data, span)]),
    states: bytes(data, body.states),
    latents: bytes(data, body.latents),
  };
}
