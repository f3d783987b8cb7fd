// The fragment is a lesson's id, "class" or a link's content.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { ask } from "./protocol";
import type { Session } from "./session";
import { useAnswer } from "./store";

export const addressOf = (fragment: string): string => new URL(`${location.pathname}#${fragment}`, location.href).href;

/** The fragment as the user last went to it. It is a new object for each visit, and ignores the page's own writes. */
export function useVisit(): { fragment: string } {
  const read = (): { fragment: string } => ({ fragment: location.hash.slice(1) });
  const [visit, setVisit] = useState(read);
  useLayoutEffect(() => {
    const listen = (): void => setVisit(read());
    addEventListener("hashchange", listen);
    return () => removeEventListener("hashchange", listen);
  }, []);
  return visit;
}

/** Keeps the address true to the settings, so that a reload restores them and Back undoes a change. */
export function useRecorded(session: Session): void {
  const link = session.revised && !session.starting ? session.toLink() : undefined;
  const { value } = useAnswer(link, async (link) => ({ link, ...(await ask("lesson_link", { link })) }));
  useEffect(() => {
    if (!value) return;
    // All the strokes on a grid are one step, and a frame leaves its page's history alone.
    const step = JSON.stringify({ ...value.link.setup, grid: undefined });
    const replace = history.state === step || self !== top;
    try {
      history[replace ? "replaceState" : "pushState"](step, "", `#${value.fragment}`);
    } catch {
      // Safari limits how often the address may be written. The next change writes it.
    }
  }, [value]);
}
