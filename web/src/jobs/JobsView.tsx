import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import type { PolicyFile } from "../evaluate/exchange";
import type { ServerPeer } from "../protocol/server";
import { useFragment } from "../share/address";
import { Invitation } from "../ui/parts";
import { Checkpoints } from "./Checkpoints";
import { JobList } from "./JobList";
import type { Offered } from "./messages";
import { OpenJob } from "./OpenJob";
import { NewComparison } from "./NewComparison";
import { ServerTrouble } from "./RunOn";
import { openJob } from "./requests";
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
  useEffect(() => {
    if (!dropped) return;
    if (dropped.here) selection.addFiles(dropped.files);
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
  const { state } = server.connection;
  if (!seen.current) return null;
  if (state === "none") return <NoServer />;
  if (state === "locked" || state === "refused")
    return <div class="welcome">{visible && <ServerTrouble server={server} />}</div>;
  return (
    <div class="view jobs">
      {visible && <JobList server={server} open={id} />}
      <div class="stack job-main">
        {visible && <ServerTrouble server={server} />}
        {visible && id && <OpenJob key={id} {...{ id, server, onAnalyse }} onCompare={compare} />}
        <div class="new-comparison" hidden={!!id}>
          {visible && !id && <Checkpoints server={server} selection={selection} />}
          <NewComparison server={server} entries={selection.entries} visible={visible && !id} />
        </div>
      </div>
    </div>
  );
}

function NoServer(): JSX.Element {
  return (
    <div class="welcome">
      <Invitation icon="target" title="Jobs need a server">
        <p class="muted">
          A server races hundreds of checkpoints on all its cores or its GPU, and goes on while your laptop is closed.
          This page has none. On the machine that should do the work, run
        </p>
        <p class="policy">
          <code>rollscope serve PATH</code>
        </p>
        <p class="muted">
          with the folder of your checkpoints, and open the address that it prints. Meanwhile this browser can{" "}
          <a href="#evaluate">evaluate one policy at a time</a>.
        </p>
      </Invitation>
    </div>
  );
}
