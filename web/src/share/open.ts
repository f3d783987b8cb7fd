// Turns a link, a short link or an HTML file into what it shares. All of it is checked by the core.

import type { DroppedFile } from "../../worker/messages";
import type { Outcome } from "../evaluate/outcome";
import type { Board } from "../jobs/messages";
import { aboutPolicy, type Policy } from "../policy";
import { figure } from "../protocol/data";
import { contentOf } from "../protocol/frames";
import type { OpenOutcomeResult } from "../protocol/go/protocol";
import type { Settings } from "../protocol/messages";
import type { Peer } from "../protocol/peer";
import type { View } from "../protocol/view";
import { WorkerPeer } from "../protocol/worker";
import type { Float } from "../ui/format";
import { embeddedText, inFile } from "./embedded";
import { decodeLink, type Kind, type Opened } from "./link";

declare module "../protocol/messages" {
  interface Requests {
    open_outcome: Exchange<{ kind: Kind }, OpenOutcomeResult>;
  }
}

export type Content = { notice?: string; reduced?: string } & (
  | { kind: "analysis"; files: DroppedFile[]; view: View }
  | { kind: "evaluation"; outcome: Outcome }
  | { kind: "verdict"; title: string; policies: number; board: Board }
  | { kind: "replay"; policy: Policy; settings: Settings; episode: number; earned: Float }
);

const DATA = "shared.rollscope";

export const isShared = (place: string): boolean => /^(link|shared)(\/|$)/.test(place);

export async function openShared(place: string): Promise<Content> {
  const worker = new WorkerPeer("opening");
  try {
    const opened = await unseal(worker, place);
    const content = await (opened.kind === "analysis" ? openAnalysis : openOutcome)(worker, opened);
    return { ...content, notice: opened.notice };
  } finally {
    worker.close();
  }
}

async function unseal(worker: WorkerPeer, place: string): Promise<Opened> {
  const [way, rest = ""] = place.split("/");
  if (inFile) return decodeLink(worker, embeddedText()).catch(ofFile);
  if (way === "link") return decodeLink(worker, rest);
  worker.warm();
  const gone = "this short link has been revoked, or is cut or mistyped. Ask its sender for another";
  if (!/^[\w-]+$/.test(rest)) throw new Error(gone);
  const response = await fetch(`shares/${rest}`, { cache: "no-store" }).catch(() => undefined);
  if (response?.status === 404) throw new Error(gone);
  if (!response?.ok) throw new Error(`the server at ${location.host} did not send it. Reload the page to try again`);
  const data = await contentOf(response);
  const opened = await worker.request("unseal", { text: false }, { data }).result;
  return { ...opened.body, payload: opened.data };
}

function ofFile(error: Error): never {
  throw new Error(error.message.replace(/\blink\b/, "file"));
}

async function openAnalysis(worker: WorkerPeer, { payload }: Opened): Promise<Content> {
  const files = [{ path: DATA, file: new File([payload], DATA), bytes: inFile ? payload : undefined }];
  const { body } = await worker.request("runs", { source: worker.offer(files), view: {} }).result;
  if (!body.view) throw new Error(body.warnings[0]?.message ?? "it holds no analysis");
  return { kind: "analysis", files, view: body.view, reduced: body.reduced };
}

async function openOutcome(worker: Peer, { kind, payload }: Opened): Promise<Content> {
  const { body, data } = await worker.request("open_outcome", { kind }, { data: payload }).result;
  if (body.verdict) {
    const { policies, board } = body.verdict;
    const reduced = board.rows.length < policies ? "It lists only the best policies." : undefined;
    return { kind: "verdict", ...body.verdict, board: board as Board, reduced };
  }
  if (body.replay && body.described) {
    const { policy: name, settings, episode, return: earned } = body.replay;
    const policy = {
      name,
      about: aboutPolicy(body.described),
      file: new Blob([data]),
      mimics: !!body.described.motions,
    };
    return { kind: "replay", policy, settings, episode, earned };
  }
  if (!body.evaluation || !body.figure) throw new Error(`it holds no ${kind}`);
  const { policy: name, settings, in_browser: inBrowser = false, motions, result } = body.evaluation;
  const none = new Uint8Array();
  const outcome = {
    policy: { name, about: "", file: new Blob(), mimics: "eval/episode_pose_error" in result.metrics },
    settings: { seed: 0, ...settings },
    inBrowser,
    motions,
    result,
    figure: figure(data, body.figure),
    robustness: (body.robustness ?? []).map((each) => figure(data, each)),
    returns: new Float32Array(),
    episodeMetrics: [],
    states: none,
    latents: none,
  };
  return { kind: "evaluation", outcome };
}
