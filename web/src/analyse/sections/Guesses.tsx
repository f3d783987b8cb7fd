// What the reader settled by a loose match, each in a line with the control that corrects it.
import type { JSX } from "preact";
import type { Guess } from "../../protocol/go/report";
import { Choice } from "../../ui/controls";
import { sentence } from "../../ui/format";
import { type Analysis, correcting } from "../analysis";
import { named } from "../fields";

export function Guesses({ analysis, guesses }: { analysis: Analysis; guesses: Guess[] }): JSX.Element | null {
  if (guesses.length === 0) return null;
  return (
    <ul class="guesses" aria-label="Guesses">
      {guesses.map((guess) => (
        <li key={guess.message + guess.format} class="spread">
          <span class="hint">{sentence(guess.message)}</span>
          <Correction analysis={analysis} guess={guess} />
        </li>
      ))}
    </ul>
  );
}

function Correction({ analysis, guess }: { analysis: Analysis; guess: Guess }): JSX.Element | null {
  const { list, view, change } = analysis;
  const { what, chosen, others, format, runs } = guess;
  if (what === "runs") return null; // only the file can say
  if (what === "task") {
    const options = [{ value: "", label: "Tasks by…" }, ...list.keys.map(({ id, label }) => ({ value: id, label }))];
    return (
      <Choice bare label="Correct the task" value="" options={options} onChange={(key) => change({ task_by: [key] })} />
    );
  }
  const alike = list.formats.filter((row) => row.format === format);
  const subject = alike.flatMap((row) => row.runs).length === runs.length ? { format } : { runs };
  const axis = what === "return" ? "y" : "x";
  const columns = named([chosen, ...others, ...alike.flatMap((row) => row.columns)]);
  return (
    <Choice
      bare
      label={`Correct the ${axis} column, now ${chosen}`}
      value=""
      options={[{ value: "", label: `The ${axis} column is…` }, ...columns]}
      onChange={(column) => change({ ...correcting(view, { ...subject, [axis]: column }), zoom: undefined })}
    />
  );
}
