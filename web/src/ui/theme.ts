import { keep, kept } from "../kept";
import { computed, effect, signal } from "./signals";

const KEY = "rollscope.theme";
const themes = ["system", "light", "dark"] as const;
const system = matchMedia("(prefers-color-scheme: dark)");

export type Theme = (typeof themes)[number];

const theme = signal<Theme>(themes.find((name) => name === kept(KEY)) ?? "system");
const systemIsDark = signal(system.matches);
const dark = computed(() => (theme.value === "system" ? systemIsDark.value : theme.value === "dark"));

system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function nextTheme(): void {
  theme.value = themes[(themes.indexOf(theme.value) + 1) % themes.length] ?? "system";
  keep(KEY, theme.value);
}

/** The user's choice, and whether it comes out dark. */
export const useTheme = (): { theme: Theme; dark: boolean } => ({ theme: theme.value, dark: dark.value });

/** Resolves one of theme.css's colours, for a canvas, which cannot use CSS variables. */
export function themeColour(name: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
