import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { plural } from "../ui/format";
import { Card, Notice } from "../ui/parts";
import type { Spec } from "./useSpec";

export function SpecEditor({ spec }: { spec: Spec }): JSX.Element {
  const { chosen, text, edited } = spec;
  const [caret, setCaret] = useState(0);
  const follow = (event: Event): void => setCaret((event.currentTarget as HTMLTextAreaElement).selectionStart);
  const extension = text.trimStart().startsWith("{") ? "json" : "yaml";
  const actions = (
    <>
      <Button look="quiet" disabled={!edited} onClick={() => spec.edit(chosen?.text ?? "")}>
        Undo all edits
      </Button>
      <Button look="quiet" icon="download" onClick={() => download(`${chosen?.name}.${extension}`, text)}>
        Download spec
      </Button>
    </>
  );
  return (
    <Card title="Spec editor" note={`${chosen?.name ?? ""}${edited ? ", edited" : ""}`} actions={actions}>
      <textarea
        aria-label="The spec, in JSON or YAML"
        rows={18}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        value={text}
        onKeyUp={follow}
        onClick={follow}
        onInput={({ currentTarget }) => spec.edit(currentTarget.value)}
      />
      <p class="hint spread">
        <span>JSON or YAML, as SLM Lab writes it.</span>
        <span>Line {text.slice(0, caret).split("\n").length}</span>
      </p>
      <SpecCheck spec={spec} />
    </Card>
  );
}

/** What is wrong with the spec, or what a run of it comes to. */
export function SpecCheck({ spec: { check } }: { spec: Spec }): JSX.Element | null {
  if (!check) return null;
  const list = (lines: string[]): JSX.Element => (
    <ul class="lines">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
  if (!check.plan) {
    return (
      <Notice error>
        <p>This spec cannot be trained:</p>
        {list(check.faults)}
      </Notice>
    );
  }
  const { sessions, notices } = check.plan;
  const trials = new Set(sessions.map(({ trial }) => trial)).size;
  const steps = sessions.reduce((sum, { total }) => sum + total, 0);
  const size = [trials > 1 && plural(trials, "trial"), plural(sessions.length, "session"), plural(steps, "step")];
  return (
    <div class="hint">
      <p role="status">{`The spec is valid: ${size.filter(Boolean).join(", ")}.`}</p>
      {notices.length > 0 && (
        <details>
          <summary>{plural(notices.length, "note")} on its settings</summary>
          {list(notices)}
        </details>
      )}
    </div>
  );
}
