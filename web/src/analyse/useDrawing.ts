import { useCallback, useRef, useState } from "preact/hooks";
import { type Figure, figure } from "../protocol/data";
import type { Drawing, Plate, Section, View } from "../protocol/view";
import { type Answer, type Run, useAnswer } from "../ui/useAnswer";
import type { Source } from "./workspace";

/** The fields that only the page reads, or that have no bearing on what it draws. */
const UNDRAWN = { section: undefined, sort: undefined, metric_filter: undefined, export: undefined };

/** Curves are thinned to a panel's width less its axes, which is rounded up so that resizing seldom asks again. */
const AXES_PIXELS = 80;
const PIXEL_STEP = 50;
/** The width until a panel has been seen. */
const FIRST_PIXELS = 600;

export interface DrawnPlate extends Plate {
  /** The figures as they came: right in their lines, where `figures` may keep older points for panels out of sight. */
  current: Figure[];
}

export interface Drawn extends Drawing {
  plates: DrawnPlate[];
  section: Section;
  source: Source;
  /** The panels that were out of sight, and so still hold older lines or none. */
  stale: Set<string>;
}

export interface Drawings extends Answer<Drawn> {
  /** Notes that a panel of curves has come into sight at some width, or with no width that it has left. */
  see(id: string, width?: number): void;
}

/** The figures and tables of a section. Of the curves, only those in sight are computed. */
export function useDrawing(source: Source | undefined, view: View, section: Section): Drawings {
  const inSight = useRef(new Map<string, number>()).current;
  const last = useRef<{ drawn: Drawn; pixels: number } | undefined>(undefined);
  const [looks, setLooks] = useState(0);
  const see = useCallback((id: string, whole?: number): void => {
    if (whole === undefined) return void inSight.delete(id);
    const width = PIXEL_STEP * Math.max(1, Math.ceil((whole - AXES_PIXELS) / PIXEL_STEP));
    inSight.set(id, width);
    const { drawn, pixels = 0 } = last.current ?? {};
    if (!drawn || drawn.stale.has(id) || width > pixels) setLooks((n) => n + 1);
  }, []);

  // Curves come quickly, so each answer is worth waiting for. Statistics take long, and are better started afresh.
  const quick = section === "curves";
  const fields = JSON.stringify({ ...view, ...UNDRAWN });
  async function draw(from: Source, run: Run): Promise<Drawn> {
    const panels = quick ? [...inSight.keys()] : [];
    const pixels = panels.length > 0 ? Math.max(...inSight.values()) : FIRST_PIXELS;
    const asked = { source: from.id(), view, sections: [section], pixels, panels };
    const { body, data } = await run((on) => from.peer.request("draw", asked, on));

    const earlier = new Map(last.current?.drawn.plates.flatMap(({ figures }) => figures.map((one) => [one.id, one])));
    const stale = new Set<string>();
    const plates = body.plates.map((plate) => {
      const current = plate.figures.map((sent) => figure(data, sent));
      const figures = current.map((one): Figure => {
        if (panels.length === 0 || panels.includes(one.id ?? "")) return one;
        stale.add(one.id ?? "");
        return earlier.get(one.id) ?? one;
      });
      return { ...plate, figures, current };
    });
    const drawn = { ...body, plates, section, source: from, stale };
    if (quick) last.current = { drawn, pixels };
    if (quick && [...inSight].some(([id, width]) => stale.has(id) || width > pixels)) setLooks((n) => n + 1);
    return drawn;
  }
  const answer = useAnswer(
    source && section !== "import" ? (run) => draw(source, run) : undefined,
    [source?.name, section, quick || fields],
    [source?.edition, quick && looks, fields],
  );
  return { ...answer, see };
}
