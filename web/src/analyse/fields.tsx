// Fields whose values the core may refuse. The reason is shown below them, and what was typed stays.
import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { sentence } from "../ui/format";

type Commit<T> = (value: T) => Promise<void> | void;

interface TypedProps {
  label: string;
  value: string;
  placeholder?: string;
  /** A filter shows no label, and applies while it is typed. Other fields apply on Enter, or on being left. */
  filter?: boolean;
  shortcut?: string;
  /** Leaves the label to screen readers. */
  bare?: boolean;
  suggestions?: string[];
  onChange: Commit<string>;
}

export const refusal = (error: unknown): string => sentence((error as Error).message.replace(/^invalid option: /, ""));

export function Typed(props: TypedProps): JSX.Element {
  const { label, value, placeholder, filter, shortcut, bare, suggestions, onChange } = props;
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const typed = useRef<string[]>([]);
  const [fault, setFault] = useState("");
  const [checking, setChecking] = useState(0);
  // A later effect could overwrite what is typed into a field that has only just appeared.
  useLayoutEffect(() => {
    // A value that comes back from typing may be behind what has been typed since.
    const echo = typed.current.indexOf(value);
    typed.current = echo < 0 ? [] : typed.current.slice(echo + 1);
    if (echo >= 0 || !input.current) return;
    input.current.value = value;
    setFault("");
  }, [value]);

  async function commit({ currentTarget: field }: { currentTarget: HTMLInputElement }): Promise<void> {
    const text = field.value;
    if (filter) typed.current.push(text);
    let reason = "";
    setChecking((n) => n + 1);
    try {
      await onChange(text);
    } catch (error) {
      reason = refusal(error);
    }
    setChecking((n) => n - 1);
    if (field.value === text) setFault(reason);
  }

  return (
    <div class="field">
      <label for={id} class={filter || bare ? "unseen" : undefined}>
        {label}
      </label>
      <input
        id={id}
        ref={input}
        type={filter ? "search" : "text"}
        spellcheck={false}
        autocomplete="off"
        defaultValue={value}
        placeholder={placeholder}
        list={suggestions && `${id}-list`}
        aria-keyshortcuts={shortcut}
        aria-busy={checking > 0 || undefined}
        aria-invalid={fault !== ""}
        aria-describedby={`${id}-fault`}
        {...(filter ? { onInput: commit } : { onChange: commit })}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
      <p id={`${id}-fault`} class="fault" aria-live="polite">
        {fault}
      </p>
    </div>
  );
}

const powers: Record<string, number> = { k: 3, m: 6, b: 9 };

/** Reads a number as the axes write it: 250k, 1.5M, 2,500 or 1e6. */
export function quantity(text: string): number {
  const plain = text.trim().replace("−", "-");
  const [, digits = "", unit = ""] = /^(.*?) ?([kmb]?)$/i.exec(plain) ?? [];
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits);
  const number = grouped ? digits.replaceAll(",", "") : digits.replace(",", ".");
  const value = Number(unit ? `${number}e${powers[unit.toLowerCase()]}` : number);
  if (digits === "" || !Number.isFinite(value)) throw new Error("Type a number, such as 0.5, 250k or 1e6.");
  return value;
}

interface QuantityProps extends Pick<TypedProps, "label" | "placeholder" | "bare"> {
  value?: number;
  /** Given nothing if the field is empty. */
  onChange: Commit<number | undefined>;
}

export function Quantity({ value, onChange, ...field }: QuantityProps): JSX.Element {
  return (
    <Typed
      {...field}
      value={String(value ?? "")}
      onChange={(text) => onChange(text.trim() ? quantity(text) : undefined)}
    />
  );
}

export type Options = { value: string; label: string }[];

export const labelled = (labels: Record<string, string>): Options =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export const named = (names: Iterable<string>): Options =>
  [...new Set(names)].filter(Boolean).map((value) => ({ value, label: value }));

/** A choice must offer its own value, even if the logs no longer do. */
export const including = (options: Options, value: string): Options =>
  options.some((option) => option.value === value) ? options : [...options, { value, label: value }];
