import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RunRow } from "../../protocol/view";
import { Button } from "../../ui/controls";
import { count } from "../../ui/format";
import type { Analysis } from "../analysis";
import { Typed } from "../fields";
import { Groups } from "./Groups";
import { RunDialog } from "./RunDialog";
import { RunTable } from "./RunTable";
import { listsTicked, tickedIn, ticking } from "./ticks";

/** The filter, the groups and the runs. */
export function Runs({ analysis }: { analysis: Analysis }): JSX.Element {
  const { list, matched, used, view, change, attempt } = analysis;
  const [opened, setOpened] = useState<string>();
  const run = opened === undefined ? undefined : list.runs.find(({ name }) => name === opened);

  /** Changes the ticks of the runs that pass the filter. */
  function tick(next: (ticked: boolean) => boolean, exclusive?: boolean): void {
    const isTicked = tickedIn(view);
    const passing = new Set(matched.map((i) => list.runs[i] as RunRow));
    change(ticking(view, list.runs, (run) => (passing.has(run) ? next(isTicked(run)) : isTicked(run)), exclusive));
  }

  return (
    <>
      <div class="side-part stack tight">
        <Typed
          filter
          label="Filter runs"
          placeholder="Filter runs: ppo|sac, lr=0.001"
          shortcut="/"
          value={view.filter ?? ""}
          onChange={(filter) => attempt({ filter })}
        />
        <div class="selecting">
          <p role="status">{`${count(used.length)} of ${count(list.runs.length)} shown`}</p>
          <Button look="quiet" onClick={() => tick(() => true)}>
            All
          </Button>
          <Button look="quiet" onClick={() => tick(() => false, matched.length === list.runs.length || undefined)}>
            None
          </Button>
          <Button look="quiet" onClick={() => tick((ticked) => !ticked, !listsTicked(view))}>
            Invert
          </Button>
        </div>
      </div>
      <details class="fold" open>
        <summary>Groups</summary>
        <Groups analysis={analysis} />
      </details>
      <RunTable analysis={analysis} onOpen={({ name }) => setOpened(name)} />
      {run && <RunDialog analysis={analysis} run={run} onClose={() => setOpened(undefined)} />}
    </>
  );
}
