import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { ServerPeer } from "../protocol/server";
import { Button } from "../ui/controls";
import { count, percent, plural, size } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Card, Notice } from "../ui/parts";
import { useAction } from "../ui/useAction";
import { hasEnded, type Job, type Listing } from "./messages";
import { ask, inTurn, openJob, useRequest } from "./requests";
import { paceOf, stateOf, submitted } from "./words";

const PAGE = 50;

/** The server's jobs, its workers and its disk. */
export function JobList({ server, open }: { server: ServerPeer; open: string }): JSX.Element {
  const [limit, setLimit] = useState(PAGE);
  const { body, failure } = useRequest(server, "jobs", { follow: true, limit });
  const last = useRef(body); // stays on show while a longer list is fetched
  last.current = body ?? last.current;
  const listing = last.current;
  return (
    <div class="stack job-side">
      <Card title="Jobs">
        <a class="new-job" href="#jobs" aria-current={!open || undefined}>
          <Icon name="plus" /> New comparison
        </a>
        {failure && <Notice error>{failure}</Notice>}
        {listing?.count === 0 && (
          <p class="hint">
            None yet. The <a href="#train">Train</a> and <a href="#evaluate">Evaluate</a> views also send jobs here.
          </p>
        )}
        {!!listing?.count && (
          <ul class="job-list" aria-label="Jobs, newest first">
            {listing.jobs.map((job) => (
              <Item key={job.id} job={job} current={job.id === open} />
            ))}
          </ul>
        )}
        {listing && listing.count > listing.jobs.length && (
          <p class="row hint">
            {`${count(listing.jobs.length)} of ${count(listing.count)} shown`}
            <Button look="quiet" onClick={() => setLimit(2 * limit)}>
              Show older
            </Button>
          </p>
        )}
      </Card>
      {listing && <Machines server={server} listing={listing} />}
    </div>
  );
}

function Item({ job, current }: { job: Job; current: boolean }): JSX.Element {
  const ended = hasEnded(job);
  const reached = job.state === "running" && job.total > 0 && percent(Math.floor((100 * job.done) / job.total) / 100);
  return (
    <li>
      <a href={`#jobs/${job.id}`} aria-current={current || undefined} data-state={job.state}>
        <Icon name={job.kind === "training" ? "curve" : "bars"} />
        <span class="title">{job.title}</span>
        <small>{[stateOf(job), ended ? submitted(job) : reached].filter(Boolean).join(" · ")}</small>
        {!ended && job.state !== "queued" && (
          <>
            <progress aria-hidden="true" value={job.done} max={job.total || 1} />
            <small>{paceOf(job)}</small>
            <small>{job.where?.join("; ")}</small>
          </>
        )}
      </a>
    </li>
  );
}

function Machines({ server, listing }: { server: ServerPeer; listing: Listing }): JSX.Element {
  const { workers, used, limit, jobs } = listing;
  const { busy, failure, run } = useAction();
  const ended = jobs.filter(hasEnded);
  function tidy(): void {
    if (!confirm(`Delete the ${plural(ended.length, "ended job")} in the list, with all results and snapshots?`))
      return;
    void run(async () => {
      await Promise.all(ended.map(({ id }) => inTurn(() => ask(server, "delete", { id }))));
      openJob("");
    });
  }
  return (
    <Card title="Server" note={location.host}>
      <ul aria-label="Workers">
        {workers?.map(({ name, cores, backends, envs }, i) => (
          <li key={i}>
            {name}
            <p class="hint">{`${plural(cores, "core")} · ${backends.join(", ")}`}</p>
            {envs && <p class="hint">In Python: {envs.join(", ")}</p>}
          </li>
        ))}
      </ul>
      {!workers?.length && <Notice>No worker is connected, so jobs wait.</Notice>}
      <div class="meter">
        {limit > 0 && <progress aria-label="Disk use" value={used} max={limit} />}
        <p class="hint">{`Disk: ${size(used)}${limit > 0 ? ` of ${size(limit)}` : ""} used`}</p>
      </div>
      {ended.length > 1 && (
        <Button icon="bin" disabled={busy} onClick={tidy}>
          Delete ended jobs
        </Button>
      )}
      {failure && <Notice error>{failure}</Notice>}
    </Card>
  );
}
