import { useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { type Figure, figure } from "../protocol/data";
import type { Report } from "../protocol/report";
import { WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";

const SOURCE = "drop";
const worker = new WorkerPeer("analysis");

export interface Analysis {
  /** The last drop that held a run. A drop that fails leaves it in place. */
  shown?: { report: Report; figures: Figure[] };
  busy?: { stage: string; work: Work };
  failure?: { message: string; report?: Report };
  open(files: Promise<DroppedFile[]>): void;
  cancel(): void;
}

export function useAnalysis(): Analysis {
  const [shown, setShown] = useState<Analysis["shown"]>();
  const [busy, setBusy] = useState<Analysis["busy"]>();
  const [failure, setFailure] = useState<Analysis["failure"]>();
  const current = useRef<AbortController | undefined>(undefined);

  function cancel(): void {
    current.current?.abort();
    setBusy(undefined);
  }

  async function analyse(files: DroppedFile[], signal: AbortSignal): Promise<void> {
    if (files.length === 0) throw new Error("That drop holds no files.");
    const meters = new Map<string, ReturnType<typeof paceMeter>>();
    worker.offer(SOURCE, files);
    const call = worker.request(
      "analyze",
      { source: SOURCE },
      {
        progress({ body: { stage, done, total } }) {
          const meter = meters.get(stage) ?? paceMeter();
          meters.set(stage, meter);
          if (!signal.aborted) setBusy({ stage, work: meter(done, total) });
        },
      },
    );
    signal.onabort = call.cancel;
    const { body, data } = await call.result;
    const { report } = body;
    if (signal.aborted) return;
    if (report.runs.length === 0) setFailure({ message: "No training log was found in those files.", report });
    else setShown({ report, figures: body.figures.map((sent) => figure(data, sent)) });
  }

  async function open(listing: Promise<DroppedFile[]>): Promise<void> {
    cancel();
    current.current = new AbortController();
    const { signal } = current.current;
    setFailure(undefined);
    setBusy({ stage: "reading", work: { done: 0, total: 0 } });
    try {
      const files = await listing;
      if (!signal.aborted) await analyse(files, signal);
    } catch (error) {
      if (!signal.aborted) setFailure({ message: sentence(error) });
    }
    if (!signal.aborted) setBusy(undefined);
  }

  return { shown, busy, failure, open, cancel };
}
