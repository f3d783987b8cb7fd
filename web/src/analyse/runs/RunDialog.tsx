import type { JSX } from "preact";
import type { Correction, RunRow } from "../../protocol/view";
import { Button, Check, Choice } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { count, decimal } from "../../ui/format";
import { type Analysis, correcting, entry, withEntry } from "../analysis";
import { including, named, Quantity, Typed } from "../fields";
import { onlyRun } from "./ticks";

/** All that is known of a run, and the fields that correct it. */
export function RunDialog({
  analysis,
  run,
  onClose,
}: {
  analysis: Analysis;
  run: RunRow;
  onClose(): void;
}): JSX.Element {
  const { list, view, change, attempt } = analysis;
  const exclusion = entry(view.excluded, run.name);
  const exclude = (reason?: string): void => change({ excluded: withEntry(view.excluded, run.name, reason) });
  const correct = (facts: Correction): Promise<void> => attempt(correcting(view, { runs: [run.name], ...facts }));
  const corrected = view.corrections?.find(({ runs }) => runs?.length === 1 && runs[0] === run.name);
  const format = list.formats.find(({ runs }) => runs.includes(list.runs.indexOf(run)));
  const column = (axis: "x" | "y", label: string): JSX.Element => (
    <Choice
      label={label}
      value={corrected?.[axis] ?? ""}
      options={including(
        [
          { value: "", label: corrected?.[axis] ? "Detected" : format?.[axis] || "None" },
          ...named(format?.columns ?? []),
        ],
        corrected?.[axis] ?? "",
      )}
      onChange={(name) => correct({ [axis]: name })}
    />
  );
  const facts = [
    ["Path", run.name],
    ["Joined from", run.parts?.join(", ")],
    ["Log", `${run.format}, ${run.status}`],
    ["Points", `${count(run.points)}, up to ${decimal(run.last_x)}`],
    ...list.settings.map((name, i) => [name, run.values[i]]),
  ].filter(([, value]) => value);
  return (
    <Dialog title={`Run ${run.label}`} onClose={onClose}>
      <Typed
        label="Name"
        value={run.label}
        onChange={(name) => change({ run_names: withEntry(view.run_names, run.name, name.trim() || undefined) })}
      />
      <div class="spread">
        <Check
          label="Exclude from every result"
          checked={exclusion !== undefined}
          onChange={(on) => exclude(on ? "" : undefined)}
        />
        <Button look="quiet" icon="target" onClick={() => change(onlyRun(run))}>
          Show only this
        </Button>
      </div>
      {exclusion !== undefined && (
        <Typed label="Reason, which is listed with the results" value={exclusion} onChange={exclude} />
      )}
      <h3>Correct what was detected</h3>
      <div class="fields top thirds">
        <Typed
          label="Group"
          value={run.group}
          suggestions={list.groups.slice(0, 100).map(({ key }) => key)}
          onChange={(group) => correct({ group })}
        />
        <Typed label="Task" value={run.task ?? ""} suggestions={list.tasks} onChange={(task) => correct({ task })} />
        <Quantity
          label="Seed"
          value={run.seed}
          onChange={(seed) => {
            if (!Number.isSafeInteger(seed ?? 0)) throw new Error("A seed is a whole number.");
            return correct({ seed });
          }}
        />
        {column("x", "Steps column")}
        {column("y", "Return column")}
      </div>
      <dl class="facts">
        {facts.map(([name, value], i) => (
          <div key={i} class="fact">
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
