import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { SCORE_AXIS } from "../../protocol/view";
import { Button, Choice, FileButton } from "../../ui/controls";
import { type Analysis, withEntry } from "../analysis";
import { including, labelled, named, Quantity, refusal } from "../fields";

const MAX_BASELINES_BYTES = 1e6;

export function Scoring({ analysis }: { analysis: Analysis }): JSX.Element {
  const { view, change, attempt } = analysis;
  const score = view.score === "final" ? "" : (view.score ?? "");
  return (
    <>
      <Choice
        label="Score"
        value={score}
        options={labelled({ "": "Final window", best: "Best", auc: "Area under the curve" })}
        onChange={(score) => change({ score })}
      />
      <div class="fields top">
        <Quantity
          label="Budget"
          placeholder="Detected"
          value={view.budget}
          onChange={(budget) => attempt({ budget })}
        />
        {score === "" && (
          <Quantity
            label="Final share"
            placeholder="0.1"
            value={view.window}
            onChange={(window) => attempt({ window })}
          />
        )}
      </div>
      <Choice
        label="Normalise"
        value={view.baselines ? "" : (view.normalize ?? "")}
        options={labelled({
          "": view.baselines ? "By the baselines" : "Where scales differ",
          minmax: "By each task's range",
          none: "No",
        })}
        disabled={!!view.baselines}
        onChange={(normalize) => change({ normalize })}
      />
      <Baselines analysis={analysis} />
    </>
  );
}

/** Only an SLM Lab search has other measures than the score. */
export function RankBy({ analysis: { list, view, change } }: { analysis: Analysis }): JSX.Element | null {
  if (list.labs.length === 0) return null;
  const measures = [
    ...labelled({ "": "Detected", score: "The score" }),
    ...named(list.labs.flatMap(({ metrics }) => metrics)),
  ];
  return (
    <Choice
      label="Rank trials by"
      value={view.rank_by ?? ""}
      options={measures}
      onChange={(rank_by) => change({ rank_by, brushes: withEntry(view.brushes, SCORE_AXIS) })}
    />
  );
}

export function Resampling({ analysis: { list, view, change, attempt } }: { analysis: Analysis }): JSX.Element {
  const groups = list.groups.map(({ key, name }) => ({ value: key, label: name }));
  return (
    <>
      <Choice
        label="Improvement over"
        value={view.versus ?? ""}
        options={including([{ value: "", label: "Each other group" }, ...groups], view.versus ?? "")}
        onChange={(versus) => change({ versus })}
      />
      <Quantity
        label="Bootstrap repetitions"
        placeholder="Default"
        value={view.reps}
        onChange={(reps) => attempt({ reps })}
      />
    </>
  );
}

/** Unlike `Blob.text`, a FileReader follows a byte-order mark, with which Excel saves UTF-16. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

function Baselines({ analysis: { view, change, attempt } }: { analysis: Analysis }): JSX.Element {
  const [fault, setFault] = useState("");
  async function open([file]: File[]): Promise<void> {
    if (!file) return;
    try {
      if (file.size === 0) throw new Error("it is empty");
      if (file.size > MAX_BASELINES_BYTES) throw new Error("it is larger than the limit of 1 MB");
      await attempt({ baselines: await textOf(file), normalize: undefined });
      setFault("");
    } catch (error) {
      setFault(`${file.name} cannot be used. ${refusal(error)}`);
    }
  }
  return (
    <>
      <div class="row fill">
        <FileButton pick="file" icon="table" onFiles={open}>
          Open baselines
        </FileButton>
        {view.baselines && <Button onClick={() => change({ baselines: undefined })}>Remove</Button>}
      </div>
      <p class={fault ? "fault" : "hint"} aria-live="polite">
        {fault || "A table of task, low score and high score."}
      </p>
    </>
  );
}

export function LabBaseline({ analysis: { view, attempt } }: { analysis: Analysis }): JSX.Element {
  return (
    <>
      <Quantity
        label="Random return"
        placeholder="Detected"
        value={view.lab_baselines?.[""]?.[0]}
        onChange={(random) =>
          attempt({ lab_baselines: withEntry(view.lab_baselines, "", random === undefined ? undefined : [random]) })
        }
      />
      <p class="hint">Strength is measured from the return of a policy that acts at random.</p>
    </>
  );
}
