// A chart in words, for those who cannot see it.
import type { Figure, Line } from "../protocol/data";
import { decimal, plural } from "../ui/format";
import type { Cursor } from "./cursor";
import { bandAt, indexAt } from "./line";

const MOST_LINES = 12;

/** What is drawn. */
export function contents({ lines }: Figure): string {
  const describe = ({ name, members, low }: Line): string =>
    [name, members?.length && plural(members.length, "run"), low.length && "with a band"].filter(Boolean).join(", ");
  const more = lines.length > MOST_LINES ? [plural(lines.length - MOST_LINES, "more line")] : [];
  return [...lines.slice(0, MOST_LINES).map(describe), ...more].join("; ");
}

/** The value under the cursor. */
export function spoken({ lines, x_label, x_axis, parallel }: Figure, now: Cursor): string {
  const line = lines[now.line];
  if (!line) return "";
  if (parallel) return `${line.name}: ${x_axis.categories?.[now.x]} ${line.labels?.[now.x]}.`;
  const i = now.point ?? indexAt(line.x, now.x);
  return `${line.labels?.[i] ?? line.name}: ${decimal(line.y[i])} at ${x_label} ${decimal(now.x)}. ${bandAt(line, i)}`;
}
