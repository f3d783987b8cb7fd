import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../ui/controls";
import { useCopy } from "../ui/useCopy";
import { type Editing, type Titles, withTitles } from "./edit";

/** Shows a value in a field when that value changes. Setting it at every redraw would undo what is being typed. */
function useShown(value: string): { current: HTMLInputElement | null } {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return input;
}

interface SizeProps {
  label: string;
  value?: number;
  /** What an empty field stands for. */
  usual?: number;
  min: number;
  max: number;
  whole?: boolean;
  onChange(value?: number): void;
}

export function Size({ label, value, usual, whole, onChange, ...limits }: SizeProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        ref={useShown(String(value ?? usual ?? ""))}
        type="number"
        step={whole ? 1 : "any"}
        placeholder={String(usual ?? "Auto")}
        {...limits}
        onChange={({ currentTarget: field }) =>
          field.reportValidity() &&
          onChange(field.value === "" || field.valueAsNumber === usual ? undefined : field.valueAsNumber)
        }
      />
    </div>
  );
}

interface TitleProps extends Editing {
  label: string;
  /** Names the field without showing the label. */
  bare?: boolean;
  of: string;
  part: keyof Titles;
  original: string;
}

/** Edits one of the view's titles. An empty one is not drawn. */
export function Title({ label, bare, of, part, original, view, onChange }: TitleProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      {!bare && <label for={id}>{label}</label>}
      <input
        id={id}
        ref={useShown(view.titles?.[of]?.[part] ?? original)}
        type="text"
        aria-label={bare ? label : undefined}
        maxLength={200}
        placeholder="None"
        spellcheck={false}
        onChange={({ currentTarget: { value } }) =>
          onChange(withTitles(view, of, { [part]: value === original ? undefined : value }))
        }
      />
    </div>
  );
}

/** A text to read and copy. */
export function Copyable({ label, text, source }: { label: string; text: string; source?: boolean }): JSX.Element {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const { copy, copied } = useCopy(field, text);
  return (
    <div class="field">
      <div class="export-bar">
        <label for={id} class="hint">
          {label}
        </label>
        <Button look="quiet" icon={copied ? "check" : "copy"} onClick={copy}>
          {copied ? "Copied" : `Copy ${source ? label : label.toLowerCase()}`}
        </Button>
      </div>
      <textarea
        id={id}
        ref={field}
        class={source ? "export-source" : "export-caption"}
        readOnly
        rows={source ? Math.min(16, text.split("\n").length + 1) : 4}
        value={text}
      />
    </div>
  );
}
