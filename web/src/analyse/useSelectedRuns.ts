import { useLayoutEffect, useRef } from "preact/hooks";
import type { RunList, View } from "../protocol/view";
import { type Answer, type Run, useAnswer } from "../ui/useAnswer";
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
/** The fields that name runs and groups. */
const NAMING = [
  ...(["only", "only_groups", "hidden", "hidden_groups", "excluded", "run_names"] as const),
  ...(["names", "order", "styles", "versus", "anchors"] as const),
];

/** The fields on which it depends what brushes keep, since one may be on the score. */
const BRUSHING = ["brushes", "rank_by", "score", "window", "baselines", "normalize", "lab_baselines"] as const;

/** Past so many, the styles of groups that no longer exist leave the view, to keep its link short. */
const MAX_STYLES = 48;

export interface SelectedRuns {
  source: Source;
  list: RunList;
  /** The indices of the runs that pass the filter, and of those among them that the results rest on. */
  matched: number[];
  used: number[];
  /** Describes the brushes that narrow both, if any do. */
  brushed?: string;
}

const fieldsOf = (view: View, names: readonly (keyof View)[]): string =>
  JSON.stringify(names.map((name) => view[name]));

/** Changes whenever the run list has something else to show. */
export const listedIn = (view: View): string => fieldsOf(view, [...LISTED, ...NAMING, "filter", "sort"]);

/**
 * The runs of a source, as the view arranges and selects them. The colours that they are given are kept in the view, and
 * so are the names that its runs and groups now have.
 */
export function useSelectedRuns(source: Source | undefined, { view, change }: Viewing): Answer<SelectedRuns> {
  const last = useRef<{ key: string; list: RunList } | undefined>(undefined);
  const key = `${source?.name} ${source?.edition} ${fieldsOf(view, LISTED)}`;
  async function ask(run: Run, from: Source): Promise<SelectedRuns & { renamed?: View }> {
    const asked = { source: from.id(), view };
    const list =
      last.current?.key === key ? last.current.list : (await run((on) => from.peer.request("runs", asked, on))).body;
    last.current = { key, list };
    const { body } = await run((on) => from.peer.request("select", asked, on));
    return { source: from, list, ...body };
  }
  const answer = useAnswer(
    source && ((run) => ask(run, source)),
    [source?.name],
    [key, fieldsOf(view, NAMING), view.filter, view.brushes && fieldsOf(view, BRUSHING)],
  );

  const { current } = answer;
  useLayoutEffect(() => {
    if (!current) return;
    const { list, renamed } = current;
    const patch: View = renamed ? Object.fromEntries(NAMING.map((field) => [field, renamed[field]])) : {};
    if (Object.keys(list.styles).length > 0) patch.styles = withNewStyles(list, (renamed ?? view).styles);
    if (Object.keys(patch).length > 0) change(patch, true);
  }, [current]);
  return answer;
}

function withNewStyles(list: RunList, stored: View["styles"]): View["styles"] {
  const current = new Set(list.groups.map(({ style_key }) => style_key));
  const all = Object.entries({ ...list.styles, ...stored });
  return Object.fromEntries(all.filter(([name]) => all.length <= MAX_STYLES || current.has(name)));
}
