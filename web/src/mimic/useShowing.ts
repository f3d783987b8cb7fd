import { useEffect, useState } from "preact/hooks";
import { aboutPolicy, type Policy } from "../policy";
import { bytes } from "../protocol/data";
import { sentence } from "../ui/format";
import { mimicWorker } from "./useEpisode";
import type { Opened } from "./useMotions";

const FIRST_POLICY = "walk";

/** The key of no policy, with which the opened motions are previewed. */
export const PREVIEW = "preview";

export interface Offered {
  /** "trained", "picked", or the name of a shipped policy. */
  key: string;
  label: string;
  group: string;
  policy: Policy;
}

/** A clip, among the policy's own or among those opened. */
export interface Clip {
  own: boolean;
  index: number;
}

/** What the Mimic view shows. */
export interface Showing {
  offered: Offered[];
  chosen?: Offered;
  previewing: boolean;
  failure?: string;
  clip: Clip;
  choose(key: string, followsOpened?: boolean): void;
  follow(clip: Clip): void;
}

export function useShowing(needed: boolean, own: { trained?: Policy; picked?: Policy }, opened?: Opened): Showing {
  const [shipped, setShipped] = useState<Offered[]>([]);
  const [key, setKey] = useState(FIRST_POLICY);
  const [clip, follow] = useState<Clip>({ own: true, index: 0 });
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    if (!needed || shipped.length > 0) return;
    setFailure(undefined);
    mimicWorker.request("shipped", {}).result.then(
      ({ body, data }) =>
        setShipped(
          body.policies.map(({ name, file: span, ...described }) => {
            const file = new Blob([bytes(data, span)]);
            const about = `${aboutPolicy(described)}. Its own reference was recorded from its simulation, so it strays little from that.`;
            const policy = { name: `${name}.safetensors`, about, file, mimics: true };
            return { key: name, label: name, group: "Shipped", policy };
          }),
        ),
      (error) => setFailure(sentence(error)),
    );
  }, [needed]);

  function choose(next: string, followsOpened = false): void {
    setKey(next);
    follow({ own: !followsOpened, index: 0 });
  }

  useEffect(() => {
    if (opened) choose(PREVIEW, true);
  }, [opened]);

  const yours = (key: string, label: string, policy?: Policy): Offered[] =>
    policy?.mimics ? [{ key, label, group: "Yours", policy }] : [];
  const offered = [
    ...shipped,
    ...yours("trained", "Trained in this page", own.trained),
    ...yours("picked", own.picked?.name ?? "", own.picked),
  ];
  const previewing = key === PREVIEW && opened !== undefined;
  const find = (wanted: string): Offered | undefined => offered.find((offer) => offer.key === wanted);
  return {
    offered,
    chosen: previewing ? undefined : (find(key) ?? find(FIRST_POLICY)),
    previewing,
    failure,
    clip,
    choose,
    follow,
  };
}
