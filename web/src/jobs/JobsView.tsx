import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import type { PolicyFile } from "../evaluate/exchange";
import type { ServerPeer } from "../protocol/server";
import { useFragment } from "../share/address";
import { Checkpoints } from "./Checkpoints";
import { JobList } from "./JobList";
import type { Offered } from "./messages";
import { NewComparison } from "./NewComparison";
import { OpenJob } from "./OpenJob";
import { OpenRace } from "./OpenRace";
import { ServerTrouble } from "./RunOn";
import { openJob } from "./requests";
import { useBrowserRace } from "./useBrowserRace";
import { useSelection } from "./useSelection";

/** Policies that were dropped on the page. Only a drop on this view asks for them to be sent to the server. */
export interface Dropped {
  files: PolicyFile[];
  here: boolean;
}

interface Props {
  server: ServerPeer;
  visible: boolean;
  dropped?: Dropped;
  onAnalyse(files: DroppedFile[]): void;
}

export function JobsView({ server, visible, dropped, onAnalyse }: Props): JSX.Element | null {
  const [id, setID] = useState("");
  useFragment("jobs", setID);
  const selection = useSelection(server);
  const inBrowser = useBrowserRace(server);
  const { state } = server.connection;
  const hasServer = state !== "none";
  useEffect(() => {
    if (!dropped) return;
    if (dropped.here || !hasServer) selection.addFiles(dropped.files);
    else selection.hold(dropped.files);
    openJob("");
  }, [dropped]);

  function compare(checkpoints: Offered[]): void {
    selection.clear();
    selection.addOffered(checkpoints);
    openJob("");
  }

  // The form keeps its values once it has been shown. All else is removed while hidden, and so asks nothing of the server.
  const seen = useRef(false);
  seen.current ||= visible;
  if (!seen.current) return null;
  if (state === "locked" || state === "refused")
    return <div class="welcome">{visible && <ServerTrouble server={server} />}</div>;
  const job = hasServer && id;
  const choosing = visible && !job;
  return (
    <div class={hasServer ? "view jobs" : undefined}>
      {visible && hasServer && <JobList server={server} open={id} />}
      <div class="stack job-main">
        {visible && <ServerTrouble server={server} />}
        {visible && job && <OpenJob key={id} {...{ id, server, onAnalyse }} onCompare={compare} />}
        {choosing && inBrowser.race && <OpenRace {...inBrowser} race={inBrowser.race} />}
        <div class="new-comparison" hidden={!!job}>
          {choosing && <Checkpoints server={server} selection={selection} />}
          <NewComparison server={server} entries={selection.entries} visible={choosing} inBrowser={inBrowser} />
        </div>
      </div>
    </div>
  );
}
