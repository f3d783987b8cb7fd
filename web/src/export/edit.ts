// Changes to a view, which leave out whatever is then at its default.
import type { View } from "../protocol/view";
import type { Layout } from "./requests";

export type Titles = NonNullable<View["titles"]>[string];
export type Grid = NonNullable<View["grids"]>[string];

function trimmed<Fields extends object>(fields: Fields): Fields | undefined {
  const kept = Object.entries(fields).filter(
    ([, value]) => value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0),
  );
  return kept.length > 0 ? (Object.fromEntries(kept) as Fields) : undefined;
}

function withEntry<Fields extends object>(
  entries: Record<string, Fields> | undefined,
  id: string,
  change: Fields,
): Record<string, Fields> | undefined {
  return trimmed({ ...entries, [id]: trimmed({ ...entries?.[id], ...change }) as Fields });
}

export const withLayout = (view: View, change: Layout): View => ({
  ...view,
  export: trimmed({ ...view.export, ...change }),
});

export const withTitles = (view: View, id: string, change: Titles): View => ({
  ...view,
  titles: withEntry(view.titles, id, change),
});

export const withGrid = (view: View, id: string, change: Grid): View => ({
  ...view,
  grids: withEntry(view.grids, id, change),
});

export interface Editing {
  view: View;
  onChange(view: View): void;
}
