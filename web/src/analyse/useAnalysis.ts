import { useEffect, useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { type Figure, figure } from "../protocol/data";
import type { Choices } from "../protocol/messages";
import type { Report } from "../protocol/report";
import { WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import type { Work } from "../ui/parts";
import { paceMeter } from "../ui/work";

const worker = new WorkerPeer("analysis");

/** Some files, and how to analyse them. */
export interface Question {
  files: DroppedFile[];
  choices: Choices;
}

export interface Answer extends Question {
  report: Report;
  figures: Figure[];
}

export interface Analysis {
  /** The last answer that held a run. A question that fails leaves it in place. */
  shown?: Answer;
  /** What the controls say about the files shown. It runs ahead of the answer. */
  choices: Choices;
  busy?: { stage: string; work: Work };
  /** `empty` is the answer about new files in which no run was found. */
  failure?: { message: string; empty?: Answer };
  open(files: Promise<DroppedFile[]>, choices?: Choices): void;
  choose(choices: Choices): void;
  cancel(): void;
}

const noChoices: Choices = { options: {}, curves: {} };

/** Other curves of the same report leave the report out, since it can be large. */
async function answer(
  { files, choices }: Question,
  known: Answer | undefined,
  signal: AbortSignal,
  onBusy: (busy: Analysis["busy"]) => void,
): Promise<Answer> {
  if (files.length === 0) throw new Error("That drop holds no files.");
  const same =
    known?.files === files &&
    (["decimal", "options", "baselines"] as const).every((key) => known.choices[key] === choices[key]);
  const { baselines, ...fields } = choices;
  const meters = new Map<string, ReturnType<typeof paceMeter>>();
  const call = worker.request(
    same ? "curves" : "analyze",
    { source: worker.offer(files), ...fields },
    {
      data: baselines,
      progress({ body: { stage, done, total } }) {
        const meter = meters.get(stage) ?? paceMeter();
        meters.set(stage, meter);
        if (!signal.aborted) onBusy({ stage, work: meter(done, total) });
      },
    },
  );
  signal.onabort = call.cancel;
  const { body, data } = await call.result;
  const report = "report" in body ? body.report : (known as Answer).report;
  return { files, choices, report, figures: body.figures.map((sent) => figure(data, sent)) };
}

export function useAnalysis(): Analysis {
  const [shown, setShown] = useState<Answer>();
  const [choices, setChoices] = useState(noChoices);
  const [busy, setBusy] = useState<Analysis["busy"]>();
  const [failure, setFailure] = useState<Analysis["failure"]>();
  const current = useRef({ control: new AbortController(), ended: Promise.resolve() });
  useEffect(() => worker.warm(), []);

  /** A question cancels the one before and waits for its end, so that a dragged slider queues no work. */
  function ask(question: Promise<Question>): void {
    const before = current.current;
    before.control.abort();
    const control = new AbortController();
    const { signal } = control;
    async function settle(): Promise<void> {
      try {
        const [asked] = await Promise.all([question, before.ended]);
        signal.throwIfAborted();
        const got = await answer(asked, shown, signal, setBusy);
        signal.throwIfAborted();
        if (got.report.runs.length > 0) {
          setShown(got);
          setChoices(got.choices);
          setFailure(undefined);
        } else if (got.files === shown?.files) setFailure({ message: "No run has a curve with those settings." });
        else setFailure({ message: "No training log was found in those files.", empty: got });
      } catch (error) {
        if (!signal.aborted) setFailure({ message: sentence(error) });
      }
      if (!signal.aborted) setBusy(undefined);
    }
    current.current = { control, ended: settle() };
  }

  return {
    shown,
    choices,
    busy,
    failure,
    // Columns and groups belong to the files for which they were chosen; the look of the curves carries over.
    open(listing, first = { ...noChoices, curves: choices.curves }) {
      setFailure(undefined);
      setBusy({ stage: "reading", work: { done: 0, total: 0 } });
      ask(listing.then((files) => ({ files, choices: first })));
    },
    choose(next) {
      if (!shown) return;
      setChoices(next);
      ask(Promise.resolve({ files: shown.files, choices: next }));
    },
    cancel() {
      current.current.control.abort();
      setBusy(undefined);
      setChoices(shown?.choices ?? noChoices);
    },
  };
}
