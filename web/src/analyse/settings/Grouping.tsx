import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, Choice } from "../../ui/controls";
import type { Analysis } from "../analysis";
import { including, Typed } from "../fields";

const PATTERN = "regex:";

export function Grouping({ analysis }: { analysis: Analysis }): JSX.Element {
  return (
    <>
      <Keys analysis={analysis} field="group_by" label="Colour by" unset="Settings that differ" />
      <Keys analysis={analysis} field="dash_by" label="Dash by" unset="Nothing" />
      <Keys analysis={analysis} field="panel_by" label="Split panels by" unset="Nothing" />
      <Keys analysis={analysis} field="task_by" label="Task from" unset="Detected" />
    </>
  );
}

interface KeysProps {
  analysis: Analysis;
  field: "group_by" | "dash_by" | "panel_by" | "task_by";
  label: string;
  /** What it means to have no key. */
  unset: string;
}

/** The keys that divide the runs in one way: settings, parts of the path, or what patterns capture. */
function Keys({ analysis: { list, view, attempt }, field, label, unset }: KeysProps): JSX.Element {
  const keys = view[field] ?? [];
  /** A row that has no key yet: one that was just added, or whose pattern is still to be typed. */
  const [draft, setDraft] = useState<{ row: number; key: string }>();
  const rows = Array.from({ length: Math.max(keys.length, 1 + (draft?.row ?? 0)) }, (_, row) =>
    row === draft?.row ? draft.key : (keys[row] ?? ""),
  );
  async function set(row: number, key: string): Promise<void> {
    if (key === PATTERN) return setDraft({ row, key });
    await attempt({ [field]: rows.with(row, key).filter((one) => one && one !== PATTERN) });
    setDraft(undefined);
  }
  const options = [
    ...list.keys.map(({ id, label }) => ({ value: id, label })),
    { value: PATTERN, label: "A pattern in the name…" },
  ];
  return (
    <>
      {rows.map((key, row) => {
        const name = row === 0 ? label : `${label}, key ${row + 1}`;
        const value = key.startsWith(PATTERN) ? PATTERN : key;
        return (
          <div key={row} class="divider">
            <Choice
              label={name}
              value={value}
              options={including([{ value: "", label: rows.length > 1 ? "Nothing" : unset }, ...options], value)}
              onChange={(next) => set(row, next)}
            />
            {row === keys.length - 1 && !draft && (
              <Button
                look="quiet"
                icon="plus"
                label={`${label} one more`}
                onClick={() => setDraft({ row: row + 1, key: "" })}
              />
            )}
            {value === PATTERN && (
              <Typed
                bare
                label={`${name} what this pattern captures`}
                placeholder="lr=([0-9.]+)"
                value={key.slice(PATTERN.length)}
                onChange={(pattern) => set(row, pattern && PATTERN + pattern)}
              />
            )}
          </div>
        );
      })}
    </>
  );
}
