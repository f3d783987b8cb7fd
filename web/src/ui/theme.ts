import { useEffect, useState } from "preact/hooks";
import { keep, kept } from "../kept";

const KEY = "rollscope.theme";
const themes = ["system", "light", "dark"] as const;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const changes = new EventTarget();

export type Theme = (typeof themes)[number];

let theme: Theme = themes.find((name) => name === kept(KEY)) ?? "system";

function apply(): void {
  document.documentElement.dataset.theme = theme;
  changes.dispatchEvent(new Event("change"));
}

apply();
systemIsDark.addEventListener("change", apply);

export function nextTheme(): void {
  theme = themes[(themes.indexOf(theme) + 1) % themes.length] ?? "system";
  keep(KEY, theme);
  apply();
}

/** The user's choice, and whether it comes out dark. */
export function useTheme(): { theme: Theme; dark: boolean } {
  const [, redraw] = useState({});
  useEffect(() => {
    const changed = (): void => redraw({});
    changes.addEventListener("change", changed);
    return () => changes.removeEventListener("change", changed);
  }, []);
  return { theme, dark: theme === "dark" || (theme === "system" && systemIsDark.matches) };
}

/** Resolves one of theme.css's colours, for a canvas, which cannot use CSS variables. */
export function themeColour(name: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
