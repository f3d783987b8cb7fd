// The fragment is a lesson's id, "class" or a link's content.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { keep, kept } from "../kept";
import { useAnswer } from "../ui/useAnswer";
import { ask, type Link } from "./protocol";
import type { Visit } from "./visit";

/** Among a hundred students, two share a seed in about one class of 200. */
const OWN_SEEDS = 1_000_000;

export async function addressOf(link: Link): Promise<string> {
  const { fragment } = await ask("lesson_link", { link });
  return new URL(`${location.pathname}#${fragment}`, location.href).href;
}

export const useAddress = (link: Link) => useAnswer(() => addressOf(link), [], [JSON.stringify(link)]);

/**
 * The seed that is drawn for a student, which a reload keeps. It is not in the address, which may be passed on.
 * A frame loses its history when the course page is reloaded, so there the browser keeps it.
 */
export function ownSeed(): number {
  const drawn = Math.floor(Math.random() * OWN_SEEDS);
  if (self === top) {
    history.replaceState({ seed: drawn, ...history.state }, "");
    return history.state.seed;
  }
  const key = `rollscope.lessons.seed.${location.hash}`;
  keep(key, kept(key) || String(drawn));
  return Number(kept(key));
}

/** The fragment as the user last went to it. It is a new object each time, and ignores the page's own writes. */
export function useNavigation(): { fragment: string } {
  const read = (): { fragment: string } => ({ fragment: location.hash.slice(1) });
  const [navigation, setNavigation] = useState(read);
  useLayoutEffect(() => {
    const listen = (): void => setNavigation(read());
    addEventListener("hashchange", listen);
    return () => removeEventListener("hashchange", listen);
  }, []);
  return navigation;
}

/** Keeps the address true to the settings, so that a reload restores them and Back undoes a change. */
export function useRecorded(visit: Visit): void {
  const link = visit.revised && !visit.starting ? visit.toLink() : undefined;
  const { current: value } = useAnswer(link && (() => ask("lesson_link", { link })), [JSON.stringify(link)]);
  useEffect(() => {
    if (!value || !link) return;
    // All the strokes on a grid are one step, and a frame leaves its page's history alone.
    const step = JSON.stringify({ ...link.setup, grid: undefined });
    const replace = history.state?.step === step || self !== top;
    try {
      history[replace ? "replaceState" : "pushState"]({ step }, "", `#${value.fragment}`);
    } catch {
      // Safari limits how often the address may be written. The next change writes it.
    }
  }, [value]);
}
