// Which runs a view ticks. The core keeps the view's names up to date, so here they match exactly.
import type { RunRow, View } from "../../protocol/view";

const NO_TICKS: View = { only: undefined, only_groups: undefined, hidden: undefined, hidden_groups: undefined };

export function tickedIn(view: View): (run: RunRow) => boolean {
  const [only, onlyGroups] = [new Set(view.only), new Set(view.only_groups)];
  const [hidden, hiddenGroups] = [new Set(view.hidden), new Set(view.hidden_groups)];
  return ({ name, group }) => {
    const listed = !listsTicked(view) || only.has(name) || onlyGroups.has(group);
    return listed && !hidden.has(name) && !hiddenGroups.has(group);
  };
}

/** Whether the view lists what is ticked, so that a new group is not. */
export const listsTicked = (view: View): boolean => !!(view.only?.length || view.only_groups?.length);

export const onlyRun = ({ name }: RunRow): View => ({ ...NO_TICKS, only: [name] });

/**
 * The change that leaves just some runs ticked. A whole group is listed as such, which holds for its later seeds. Its
 * runs are listed too, which holds under another grouping.
 */
export function ticking(
  view: View,
  runs: RunRow[],
  ticked: (run: RunRow) => boolean,
  exclusive = listsTicked(view),
): View {
  const [on, off] = [runs.filter(ticked), runs.filter((run) => !ticked(run))];
  if (off.length === 0) return NO_TICKS;
  const names = (some: RunRow[]): string[] => some.map(({ name }) => name);
  const groups = (some: RunRow[]): Set<string> => new Set(some.map(({ group }) => group));
  const [groupsOn, groupsOff] = [groups(on), groups(off)];
  if (!exclusive) {
    return { ...NO_TICKS, hidden: names(off), hidden_groups: [...groupsOff].filter((key) => !groupsOn.has(key)) };
  }
  const only_groups = [...groupsOn].filter((key) => !groupsOff.has(key) || view.only_groups?.includes(key));
  const hidden = names(off.filter(({ group }) => only_groups.includes(group)));
  return { ...NO_TICKS, only: on.length > 0 ? names(on) : [""], only_groups, hidden };
}
