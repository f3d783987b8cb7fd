// Says that things which were logged apart are the same: columns, tasks, and the parts of a pre-empted run.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { RETURN } from "../../protocol/view";
import { Button, Choice } from "../../ui/controls";
import { Card } from "../../ui/parts";
import { type Analysis, withEntry } from "../analysis";
import { named, type Options, Typed } from "../fields";

export function Aliases({ analysis }: { analysis: Analysis }): JSX.Element {
  const { list } = analysis;
  const columns = list.metrics.flatMap(({ id, columns = [] }) => (id === RETURN ? columns : [id, ...columns]));
  return (
    <Card title="Aliases" note="pool what libraries name differently">
      <div class="tiles">
        <AliasList
          analysis={analysis}
          field="column_aliases"
          noun="Column"
          names={columns}
          targets={[RETURN, ...columns]}
        />
        <AliasList analysis={analysis} field="task_aliases" noun="Task" names={list.tasks} targets={list.tasks} />
      </div>
    </Card>
  );
}

interface AliasProps {
  analysis: Analysis;
  field: "column_aliases" | "task_aliases";
  noun: string;
  names: string[];
  targets: string[];
}

function AliasList({ analysis: { view, change, attempt }, field, noun, names, targets }: AliasProps): JSX.Element {
  const aliases = Object.entries(view[field] ?? {});
  const options = named(names.filter((name) => !aliases.some(([logged]) => logged === name)));
  const [chosen, choose] = useState("");
  const name = (options.find(({ value }) => value === chosen) ?? options[0])?.value;
  return (
    <div class="stack tight">
      {name !== undefined && (
        <div class="fields top">
          <Choice label={`${noun} as logged`} value={name} options={options} onChange={choose} />
          <Typed
            key={aliases.length}
            label={`${noun} shown as`}
            value=""
            placeholder="Type a name"
            suggestions={[...new Set(targets)]}
            onChange={(alias) => attempt({ [field]: withEntry(view[field], name, alias.trim() || undefined) })}
          />
        </div>
      )}
      <ul>
        {aliases.map(([logged, alias]) => (
          <li key={logged} class="entry entry-head">
            <span class="entry-name">{`${logged} → ${alias}`}</span>
            <Button
              look="quiet"
              icon="close"
              label={`Remove the alias of ${logged}`}
              onClick={() => change({ [field]: withEntry(view[field], logged) })}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Joins({ analysis: { list, view, change } }: { analysis: Analysis }): JSX.Element {
  const joined = view.joined ?? [];
  const runs: Options = list.runs.map(({ name, label }) => ({ value: name, label }));
  const [pair, setPair] = useState({ first: "", next: "" });
  const [first = "", next = ""] = [pair.first, pair.next].map(
    (name) => runs.find(({ value }) => value === name)?.value,
  );

  /** A run that was itself joined brings all of its parts. */
  function join(chains: string[][]): void {
    const whole = chains.map((chain) => [
      ...new Set(chain.flatMap((name) => joined.find(([head]) => head === name) ?? name)),
    ]);
    const taken = new Set(whole.flat());
    change({ joined: [...joined.filter((parts) => !parts.some((part) => taken.has(part))), ...whole] });
  }
  const entries = (chains: string[][], action: string, act: (parts: string[]) => void): JSX.Element[] =>
    chains.map((parts) => (
      <li key={parts[0]} class="joining">
        <span>{parts.join(" → ")}</span>
        <Button label={`${action} ${parts[0]}`} onClick={() => act(parts)}>
          {action}
        </Button>
      </li>
    ));

  return (
    <Card
      title="Pre-empted runs"
      note="folders that are joined count as one seed"
      actions={list.joinable.length > 1 && <Button onClick={() => join(list.joinable)}>Join all</Button>}
    >
      {list.joinable.length + joined.length > 0 && (
        <ul class="stack tight">
          {entries(list.joinable, "Join", (parts) => join([parts]))}
          {entries(joined, "Separate", (parts) => change({ joined: joined.filter((other) => other !== parts) }))}
        </ul>
      )}
      <div class="fields">
        <Choice
          label="This run"
          value={first}
          options={[{ value: "", label: "Choose…" }, ...runs]}
          onChange={(first) => setPair({ first, next })}
        />
        <Choice
          label="Is continued by"
          value={next}
          options={[{ value: "", label: "Choose…" }, ...runs]}
          onChange={(next) => setPair({ first, next })}
        />
        <Button disabled={!first || !next || first === next} onClick={() => join([[first, next]])}>
          Join these
        </Button>
      </div>
    </Card>
  );
}
