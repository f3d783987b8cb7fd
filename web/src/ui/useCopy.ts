import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

type Field = HTMLInputElement | HTMLTextAreaElement;

/** Plain HTTP has no `navigator.clipboard`, and this works there too. Where it fails, the text is left selected. */
function copyFrom(field: Field): boolean {
  const focused = document.activeElement as HTMLElement | null;
  field.select();
  const copied = document.execCommand("copy");
  if (copied) focused?.focus();
  return copied;
}

/** Copies the `text` that a field shows, once it is not `stale`. `copied` says how that went, until the text changes. */
export function useCopy(
  field: RefObject<Field | null>,
  text: string,
  stale = false,
): { copy(): void; copied?: boolean } {
  const [wanted, setWanted] = useState(false);
  const [tried, setTried] = useState<{ text: string; copied: boolean }>();
  useLayoutEffect(() => {
    if (!wanted || stale) return;
    setWanted(false);
    setTried({ text, copied: copyFrom(field.current as Field) });
  }, [wanted, stale]);
  return { copy: () => setWanted(true), copied: tried?.text === text ? tried.copied : undefined };
}
