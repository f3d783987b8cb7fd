import type { JSX } from "preact";
import { type Offer, RETURN, type View } from "../../protocol/view";
import { Button, Check } from "../../ui/controls";
import { count } from "../../ui/format";
import type { Analysis } from "../analysis";
import { Typed } from "../fields";
import { Fold } from "./Fold";

/** With more metrics than this, their folders start closed. */
const FEW = 12;

/** The metrics that are drawn, in order. */
export function drawnMetrics({ pinned = [], metrics = [] }: View): string[] {
  const all = [...new Set([...pinned, ...metrics])];
  return all.length > 0 ? all : [RETURN];
}

export function Metrics({ analysis: { list, view, change } }: { analysis: Analysis }): JSX.Element {
  const drawn = drawnMetrics(view);
  const pinned = view.pinned ?? [];
  const choose = (shown: string[], pins: string[]): void =>
    change({
      pinned: pins.filter((id) => shown.includes(id)),
      metrics: list.metrics.map(({ id }) => id).filter((id) => shown.includes(id) && !pins.includes(id)),
    });
  const toggled = (ids: string[], id: string): string[] =>
    ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id];

  const words = (view.metric_filter ?? "").toLowerCase().split("|");
  const passing = list.metrics.filter(({ label }) => words.some((word) => label.toLowerCase().includes(word.trim())));
  const folders = new Map<string, Offer[]>([["", []]]);
  for (const metric of passing) {
    const folder = pinned.includes(metric.id) ? "" : metric.label.slice(0, metric.label.indexOf("/") + 1);
    folders.set(folder, [...(folders.get(folder) ?? []), metric]);
  }

  const row = (folder: string) => (metric: Offer) => (
    <li key={metric.id} class="entry entry-head" title={`${metric.label}, in ${count(metric.runs)} runs`}>
      <Check
        label={metric.label.slice(folder.length)}
        checked={drawn.includes(metric.id)}
        onChange={() => choose(toggled(drawn, metric.id), pinned)}
      />
      <Button
        look="quiet"
        icon="pin"
        label={`Pin ${metric.label}`}
        pressed={pinned.includes(metric.id)}
        onClick={() => choose([...drawn, metric.id], toggled(pinned, metric.id))}
      />
    </li>
  );
  const loose = folders.get("")?.toSorted((a, b) => Number(pinned.includes(b.id)) - Number(pinned.includes(a.id)));
  const open = passing.length <= FEW;
  return (
    <>
      <Typed
        filter
        label="Filter metrics"
        placeholder="Filter metrics"
        value={view.metric_filter ?? ""}
        onChange={(metric_filter) => change({ metric_filter })}
      />
      <div class="metrics">
        <ul>{loose?.map(row(""))}</ul>
        {[...folders].slice(1).map(([folder, metrics]) => (
          <Fold key={`${folder} ${open}`} title={folder} note={count(metrics.length)} open={open}>
            <ul>{metrics.map(row(folder))}</ul>
          </Fold>
        ))}
        {passing.length === 0 && <p class="hint">No metric has that in its name.</p>}
      </div>
    </>
  );
}
