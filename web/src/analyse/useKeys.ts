import { useEffect, useRef } from "preact/hooks";

const TYPING = "textarea, select, input:not([type=checkbox], [type=range])";

/** Runs an action for each key that no focused control takes. */
export function useKeys(enabled: boolean, actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    if (!enabled) return undefined;
    const listen = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      if ((event.target as Element).matches(TYPING) || !Object.hasOwn(latest.current, event.key)) return;
      const dialog = document.querySelector<HTMLDialogElement>("dialog[open]");
      if (dialog) {
        if (event.key === "f" && dialog.matches(".full")) dialog.close();
        return;
      }
      event.preventDefault();
      latest.current[event.key]?.();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [enabled]);
}

/** Fills the screen with the chart that has the focus, or else the one under the pointer, or else the first. */
export function enlargeChart(within: HTMLElement | null): void {
  const found = [".chart-panel:focus-within", ".chart-panel:hover", ".chart"].map((what) =>
    within?.querySelector(what),
  );
  found.find(Boolean)?.closest(".chart-panel")?.querySelector<HTMLElement>("[aria-keyshortcuts=f]")?.click();
}
