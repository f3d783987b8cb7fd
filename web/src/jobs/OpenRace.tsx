import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { ShareVerdict } from "../share/results";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { duration, plural } from "../ui/format";
import { Meter, Notice } from "../ui/parts";
import { CheckpointDialog, useOpenedRow } from "./CheckpointDialog";
import type { Board } from "./messages";
import { policyOf } from "./requests";
import { PartialResults, Standings } from "./Standings";
import type { BrowserRace, Race } from "./useBrowserRace";

function phaseOf({ running, failure, state }: Race): string {
  if (running) return "Running";
  if (failure) return "Failed";
  return state?.partial ? "Stopped, partial" : "Finished";
}

/** A comparison in this browser, shown as one on the server is. */
export function OpenRace({ race, stop, close }: BrowserRace & { race: Race }): JSX.Element {
  const { title, running, work, state, failure } = race;
  useEffect(() => {
    if (running) scrollTo(0, 0); // the form that started it is below
  }, [running]);
  return (
    <>
      <section class="card job-head" aria-label="Job">
        <div class="card-head">
          <h2>{title}</h2>
          <p class="tag" role="status" data-state={running ? "running" : failure && "failed"}>
            {phaseOf(race)}
          </p>
          <div class="row">
            <Button look="quiet" icon={running ? "ban" : "bin"} onClick={running ? stop : close}>
              {running ? "Stop" : "Discard"}
            </Button>
          </div>
        </div>
        {running && <Meter label="Progress of the job" unit="episodes" work={work} />}
        <p class="hint">
          {state && !running && `${plural(state.played.episodes, "episode")} in ${duration(state.played.seconds)}. `}
          It is played in this browser and lost in a reload, so save or share what you want to keep.
        </p>
        {failure && <Notice error>{failure}</Notice>}
        {state?.partial && <PartialResults board={state.board} />}
      </section>
      {state && <Results race={race} board={state.board} />}
    </>
  );
}

function Results({ race: { title, running, files, table }, board }: { race: Race; board: Board }): JSX.Element {
  const { opened, onOpen } = useOpenedRow(board);
  const file = opened && files[opened.row.index];
  const policy = useMemo(() => opened && file && policyOf(opened.row, file), [file]);
  const actions = table && (
    <>
      <Button look="quiet" icon="download" onClick={() => download("leaderboard.csv", table)}>
        Table as CSV
      </Button>
      <ShareVerdict board={board} title={title} />
    </>
  );
  return (
    <>
      <Standings board={board} running={running} onOpen={onOpen} actions={actions} />
      {opened && <CheckpointDialog {...opened} board={board} running={running} policy={policy} />}
    </>
  );
}
