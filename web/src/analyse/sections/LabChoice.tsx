import type { JSX } from "preact";
import type { Lab, View } from "../../protocol/view";
import { Choice } from "../../ui/controls";
import type { Analysis } from "../analysis";
import { named, type Options } from "../fields";

/** The experiments with only their sessions that are in use, as the core narrows them. */
function inUse(labs: Lab[], used: Set<number>): Lab[] {
  return labs.flatMap((lab) => {
    const sessions = lab.sessions.filter(({ runs }) => runs.length === 0 || runs.some((run) => used.has(run)));
    const emptied = sessions.length < lab.sessions.length && sessions.every(({ runs }) => runs.length === 0);
    return emptied ? [] : { ...lab, sessions };
  });
}

/** Leads from an SLM Lab experiment to one of its trials, and on to one of that trial's sessions. */
export function LabChoice({ analysis: { list, used, view, change } }: { analysis: Analysis }): JSX.Element | null {
  const choice = view.lab ?? {};
  const labs = inUse(list.labs, new Set(used));
  const lab = labs.find(({ id }) => id === choice.experiment) ?? labs[0];
  if (!lab) return null;
  const trials = [...new Set(lab.sessions.map(({ trial }) => trial))];
  const lone = new Set(list.labs.find(({ id }) => id === lab.id)?.sessions.map(({ trial }) => trial)).size === 1;
  const trial = trials.find((one) => lone || one === choice.trial);
  const sessions = lab.sessions.filter((one) => one.trial === trial);
  const session = sessions.find((one) => one.session === choice.session)?.session;
  const kinds = named(sessions.flatMap(({ kinds }) => kinds));
  const nameOf = ({ id, name }: Lab): string => (labs.filter((one) => one.name === name).length > 1 ? id : name);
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
        options={labs.map((one) => ({ value: one.id, label: `${nameOf(one)} (${one.generation})` }))}
        onChange={(experiment) => change({ lab: { experiment } })}
      />
      <Choice
        label="Trial"
        value={String(trial ?? "")}
        options={numbered("All trials", "Trial", trials)}
        disabled={lone}
        onChange={(text) => choose({ trial: number(text), session: undefined })}
      />
      {trial !== undefined && (
        <Choice
          label="Session"
          value={String(session ?? "")}
          options={numbered(
            "All sessions",
            "Session",
            sessions.map((one) => one.session),
          )}
          onChange={(text) => choose({ session: number(text) })}
        />
      )}
      {kinds.length > 1 && (
        <Choice
          label="Log"
          value={choice.kind ?? ""}
          options={[{ value: "", label: "As ranked" }, ...kinds]}
          onChange={(kind) => choose({ kind })}
        />
      )}
      {trial === undefined && (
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
