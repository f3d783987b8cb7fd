import type { JSX } from "preact";

export const dashNames = ["solid", "dashed", "dotted"];

/** A short piece of a line. */
export function Swatch({ color, dash = 0 }: { color: string; dash?: number }): JSX.Element {
  return <span class="swatch" style={{ borderTopColor: color, borderTopStyle: dashNames[dash % dashNames.length] }} />;
}
