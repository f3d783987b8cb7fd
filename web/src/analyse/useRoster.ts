import { useLayoutEffect, useRef } from "preact/hooks";
import type { RunList, View } from "../protocol/view";
import { type Answer, useAnswer } from "./useAnswer";
import type { Viewing } from "./useView";
import type { Source } from "./workspace";

/** The fields of a view on which the list of runs depends. */
const LISTED = [
  ...([
    "x",
    "y",
    "role",
    "episode_mean",
    "budget",
    "decimal",
    "corrections",
    "column_aliases",
    "task_aliases",
  ] as const),
  ...(["joined", "run_names", "group_by", "task_by", "dash_by", "panel_by", "names", "order", "styles"] as const),
];
const SELECTED = ["filter", "only", "hidden", "excluded"] as const;

/** Past so many, the styles of groups that no longer exist leave the view, to keep its link short. */
const MAX_STYLES = 48;

export interface Roster {
  source: Source;
  list: RunList;
  /** The indices of the runs that pass the filter, and of those among them that the results rest on. */
  matched: number[];
  used: number[];
}

const fieldsOf = (view: View, names: readonly (keyof View)[]): string =>
  JSON.stringify(names.map((name) => view[name]));

/** Changes whenever the run list has something else to show. */
export const listedIn = (view: View): string => fieldsOf(view, [...LISTED, ...SELECTED, "sort"]);

/** The runs of a source, as the view arranges and selects them. The colours that they are given are kept in the view. */
export function useRoster(source: Source | undefined, { view, change }: Viewing): Answer<Roster> {
  const last = useRef<{ key: string; list: RunList } | undefined>(undefined);
  const key = `${source?.name} ${source?.edition} ${fieldsOf(view, LISTED)}`;
  const answer = useAnswer(source && { topic: source.name, detail: key + fieldsOf(view, SELECTED) }, async (run) => {
    const from = source as Source;
    const asked = { source: from.id(), view };
    const list =
      last.current?.key === key ? last.current.list : (await run((on) => from.peer.request("runs", asked, on))).body;
    last.current = { key, list };
    const { body } = await run((on) => from.peer.request("select", asked, on));
    return { source: from, list, ...body };
  });

  const list = answer.value?.list;
  useLayoutEffect(() => {
    if (!list || last.current?.key !== key || Object.keys(list.styles).length === 0) return;
    const current = new Set(list.groups.map(({ style_key }) => style_key));
    const all = Object.entries({ ...list.styles, ...view.styles });
    change({ styles: Object.fromEntries(all.filter(([name]) => all.length <= MAX_STYLES || current.has(name))) }, true);
  }, [list]);
  return answer;
}
