import type { JSX } from "preact";
import type { Pack } from "../protocol/go/packing";
import type { ViewRequest } from "../protocol/go/protocol";
import type { Peer } from "../protocol/peer";
import type { View } from "../protocol/view";
import { encodeLink } from "./link";
import { ShareButton } from "./ShareButton";
import { core, type Packed } from "./subject";

declare module "../protocol/messages" {
  interface Requests {
    pack: Exchange<ViewRequest, Pack>;
  }
}

/** A curve of fewer points no longer shows how a run went, so the link gets longer instead. */
const FEWEST_POINTS = 8;

interface Props {
  /** Where the logs are, under the id `source`. */
  peer: Peer;
  source: string;
  view: View;
  title?: string;
}

/** The pack with the most points whose link fits the room. */
async function packWithin({ peer, source, view }: Props, room?: number, more?: boolean): Promise<Packed> {
  async function pack(points: number): Promise<Packed & { longest: number; fits: boolean }> {
    const { body, data: payload } = await peer.request("pack", { source, view, points, all_metrics: more }).result;
    return { ...body, payload, fits: !room || (await encodeLink(core, "analysis", payload)).length <= room };
  }
  if (!room) return pack(0);
  let best = await pack(FEWEST_POINTS);
  if (!best.fits) return best;
  // Doubling comes first, since most logs are far longer than any link.
  for (let low = FEWEST_POINTS, high = Infinity; high - low > Math.max(1, low / 16); ) {
    if (low >= best.longest) {
      const whole = await pack(0);
      return whole.fits ? whole : best;
    }
    const points = Math.min(2 * low, Math.floor((low + high) / 2));
    const tried = await pack(points);
    if (tried.fits) [best, low] = [tried, points];
    else high = points;
  }
  return best;
}

export function ShareAnalysis(props: Props): JSX.Element {
  return (
    <ShareButton
      subject={() => ({
        kind: "analysis",
        title: props.title ?? "Analysis",
        holds: "this view and the runs that it shows",
        reducible: true,
        assets: ["export.wasmz"],
        more: "Add the metrics and settings that the view does not show",
        pack: ({ room, more }) => packWithin(props, room, more),
      })}
    />
  );
}
