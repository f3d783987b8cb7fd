// The Share buttons of evaluations, verdicts and replays. The core picks from each what may be shared.

import type { JSX } from "preact";
import type { Outcome } from "../evaluate/outcome";
import type { Board } from "../jobs/messages";
import type { Policy } from "../policy";
import { contentOf } from "../protocol/frames";
import type { Settings } from "../protocol/messages";
import { isFlat } from "../scenes/scenes";
import { count, type Float } from "../ui/format";
import { FULL_ASSET } from "./htmlFile";
import type { Kind } from "./link";
import { ShareButton } from "./ShareButton";
import { core, type Packed } from "./subject";

declare module "../protocol/messages" {
  interface Requests {
    pack_outcome: Exchange<{ kind: Kind; content: object; room?: number }, { rows?: number }>;
  }
}

/** A policy's name without its folders. */
const shortName = ({ name }: Policy): string => name.split(/[/\\]/).at(-1) ?? name;

export function ShareEvaluation({ outcome }: { outcome: Outcome }): JSX.Element {
  const { policy, settings, inBrowser, motions, result } = outcome;
  const kind = "evaluation";
  async function pack(): Promise<Packed> {
    const content = { policy: policy.name, settings, in_browser: inBrowser, motions, result };
    return { payload: (await core.request("pack_outcome", { kind, content }).result).data };
  }
  const holds = "the metrics and the distribution of returns, without the policy";
  return <ShareButton subject={() => ({ kind, title: `Evaluation of ${shortName(policy)}`, holds, pack })} />;
}

export function ShareVerdict({ board, title }: { board: Board; title: string }): JSX.Element {
  const kind = "verdict";
  async function pack({ room }: { room?: number }): Promise<Packed> {
    const { body, data } = await core.request("pack_outcome", { kind, content: { title, board }, room }).result;
    const reduced = body.rows && `It lists the best ${count(body.rows)}, and only the winner's hash.`;
    return { payload: data, reduced: reduced || undefined };
  }
  const holds = "the verdict and the leaderboard, without the policies";
  return <ShareButton subject={() => ({ kind, title, holds, reducible: true, pack })} />;
}

interface ReplayProps {
  policy: Policy;
  settings: Settings;
  episode: number;
  earned: Float;
}

export function ShareReplay({ policy, settings, episode, earned }: ReplayProps): JSX.Element {
  const kind = "replay";
  async function pack(): Promise<Packed> {
    const content = { policy: policy.name, settings, episode, return: earned };
    const data = await contentOf(policy.file);
    return { payload: (await core.request("pack_outcome", { kind, content }, { data }).result).data };
  }
  return (
    <ShareButton
      subject={() => ({
        kind,
        title: `Episode ${episode} of ${shortName(policy)}`,
        holds: "the policy's weights, the settings and the episode's number",
        assets: isFlat(settings.env ?? policy.about) ? [] : policy.mimics ? ["stage.js"] : ["stage.js", FULL_ASSET],
        pack,
      })}
    />
  );
}
