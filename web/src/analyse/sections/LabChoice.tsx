import type { JSX } from "preact";
import type { View } from "../../protocol/view";
import { Choice } from "../../ui/controls";
import type { Desk } from "../desk";
import { named, type Options } from "../fields";

/** Leads from an SLM Lab experiment to one of its trials, and on to one of that trial's sessions. */
export function LabChoice({ desk: { list, view, change } }: { desk: Desk }): JSX.Element | null {
  const choice = view.lab ?? {};
  const lab = list.labs.find(({ id }) => id === choice.experiment) ?? list.labs[0];
  if (!lab) return null;
  const trial = lab.trials.find(({ trial }) => trial === choice.trial || lab.trials.length === 1);
  const kinds = named((trial ? [trial] : lab.trials).flatMap(({ kinds }) => kinds));
  const choose = (next: View["lab"]): void => change({ lab: { ...choice, ...next } });
  const numbered = (all: string, name: string, numbers: number[]): Options => [
    { value: "", label: all },
    ...numbers.map((n) => ({ value: String(n), label: `${name} ${n}` })),
  ];
  const number = (text: string): number | undefined => (text === "" ? undefined : Number(text));
  return (
    <section class="card fields" aria-label="Experiment, trial and session">
      <Choice
        label="Experiment"
        value={lab.id}
        options={list.labs.map(({ id, name, generation }) => ({ value: id, label: `${name} (${generation})` }))}
        onChange={(experiment) => change({ lab: { experiment } })}
      />
      <Choice
        label="Trial"
        value={String(trial?.trial ?? "")}
        options={numbered(
          "All trials",
          "Trial",
          lab.trials.map(({ trial }) => trial),
        )}
        disabled={lab.trials.length === 1}
        onChange={(text) => choose({ trial: number(text), session: undefined })}
      />
      <Choice
        label="Session"
        value={String(choice.session ?? "")}
        options={numbered("All sessions", "Session", trial?.sessions ?? [])}
        disabled={!trial}
        onChange={(text) => choose({ session: number(text) })}
      />
      {kinds.length > 1 && (
        <Choice
          label="Log"
          value={choice.kind ?? ""}
          options={[{ value: "", label: "As ranked" }, ...kinds]}
          onChange={(kind) => choose({ kind })}
        />
      )}
      {!trial && lab.trials.length > 1 && (
        <Choice
          label="Settings against"
          value={choice.metric ?? ""}
          options={[{ value: "", label: "The ranking metric" }, ...named(lab.metrics)]}
          onChange={(metric) => choose({ metric })}
        />
      )}
    </section>
  );
}
