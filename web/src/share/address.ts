// The fragment is `#PLACE` or `#PLACE/TEXT`. A place is a view, or something shared, and it owns its text.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";

export const HOME = "analyse";
/** The places whose names take two parts: `link/CONTENT` and `shared/ID`. */
const PLACE = /^#((?:link\/|shared\/)?[^/]*)\/?(.*)$/;

function current(): { place: string; text: string } {
  const [, place, text] = PLACE.exec(location.hash) ?? [];
  return { place: place || HOME, text: text ?? "" };
}

/** The last text of each place, with which it is shown again. */
const texts = new Map<string, string>();

function fragmentOf(place: string): string {
  const text = texts.get(place);
  return text ? `#${place}/${text}` : `#${place}`;
}

export function show(place: string): void {
  location.hash = fragmentOf(place);
}

/** Calls `listener` now, and whenever the user or `show` changes the address. */
function useAddress(listener: () => void, key?: string): void {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const listen = (): void => latest.current();
    listen();
    addEventListener("hashchange", listen);
    return () => removeEventListener("hashchange", listen);
  }, [key]);
}

/** The place that the address names. */
export function usePlace(): string {
  const [place, setPlace] = useState(current().place);
  useAddress(() => setPlace(current().place));
  return place;
}

/**
 * Ties a place to its text. `read` is called when the address brings a text that the place does not have: on opening,
 * and after Back or a pasted link. The result writes a text, as a step for Back to undo unless `replace` is set.
 */
export function useFragment(place: string, read: (text: string) => void): (text: string, replace?: boolean) => void {
  const known = useRef<{ place: string; text: string } | undefined>(undefined);
  useAddress(() => {
    const now = current();
    if (now.place !== place || (known.current?.place === place && known.current.text === now.text)) return;
    known.current = now;
    texts.set(place, now.text);
    read(now.text);
  }, place);
  return useCallback(
    (text, replace = false) => {
      known.current = { place, text };
      texts.set(place, text);
      const now = current();
      if (now.place !== place || now.text === text) return;
      history[replace ? "replaceState" : "pushState"](null, "", fragmentOf(place));
    },
    [place],
  );
}
