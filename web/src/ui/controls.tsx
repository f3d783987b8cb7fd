import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface ButtonProps {
  children?: ComponentChildren;
  icon?: IconName;
  look?: "primary" | "quiet";
  /** Names a button that shows only its icon. */
  label?: string;
  submit?: boolean;
  /** For a button that shows and hides something. */
  expanded?: boolean;
  /** For a button that is on or off. */
  pressed?: boolean;
  /** The key that presses it. */
  shortcut?: string;
  tabIndex?: number;
  disabled?: boolean;
  onClick?: () => void;
}

/** A disabled button stays focusable, so that the keyboard keeps its place when work starts or ends. */
export function Button(props: ButtonProps): JSX.Element {
  const { children, icon, look, label, submit, expanded, pressed, shortcut, tabIndex, disabled, onClick } = props;
  return (
    <button
      type={submit ? "submit" : "button"}
      class={look}
      aria-label={label}
      title={label}
      aria-expanded={expanded}
      aria-pressed={pressed}
      aria-keyshortcuts={shortcut}
      aria-disabled={disabled}
      tabIndex={tabIndex}
      onClick={(event) => (disabled ? event.preventDefault() : onClick?.())}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FileButtonProps extends Omit<ButtonProps, "onClick"> {
  pick: "file" | "files" | "folder";
  accept?: string;
  onFiles: (files: File[]) => void;
}

export function FileButton({ pick, accept, onFiles, ...button }: FileButtonProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={pick !== "file"}
        {...{ webkitdirectory: pick === "folder" }}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          currentTarget.value = ""; // so that picking the same file again is a change
          if (files.length > 0) onFiles(files);
        }}
      />
    </>
  );
}

interface FieldProps {
  label: string;
  /** Leaves the label to screen readers. */
  bare?: boolean;
  children: (id: string) => JSX.Element;
}

function Field({ label, bare, children }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={bare ? "unseen" : undefined}>
        {label}
      </label>
      {children(id)}
    </div>
  );
}

interface WholeNumberProps {
  label: string;
  name: string;
  min: number;
  max?: number;
  /** Without one the field may stay empty, and shows its placeholder. */
  initial?: number;
  placeholder?: string;
  disabled?: boolean;
}

/** A field of a form, which the browser validates and `formNumber` reads. */
export function WholeNumber({
  label,
  initial,
  max = Number.MAX_SAFE_INTEGER,
  ...input
}: WholeNumberProps): JSX.Element {
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          type="number"
          step={1}
          max={max}
          required={initial !== undefined}
          defaultValue={initial}
          {...input}
        />
      )}
    </Field>
  );
}

/** The value of a `WholeNumber`, which is 0 if it is empty. */
export const formNumber = (form: HTMLFormElement, name: string): number => Number(new FormData(form).get(name));

interface ChoiceProps<T extends string> extends Omit<FieldProps, "children"> {
  name?: string;
  value: T;
  options: readonly { value: T; label: string; group?: string }[];
  disabled?: boolean;
  onChange: (value: T) => void;
}

export function Choice<T extends string>({ label, bare, options, onChange, ...select }: ChoiceProps<T>): JSX.Element {
  const groups = [...new Set(options.map(({ group }) => group))];
  const items = (group?: string): JSX.Element[] =>
    options
      .filter((option) => option.group === group)
      .map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ));
  return (
    <Field label={label} bare={bare}>
      {(id) => (
        <select id={id} {...select} onChange={(event) => onChange(event.currentTarget.value as T)}>
          {groups.map((group) =>
            group ? (
              <optgroup key={group} label={group}>
                {items(group)}
              </optgroup>
            ) : (
              items()
            ),
          )}
        </select>
      )}
    </Field>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Check({ label, onChange, ...input }: CheckProps): JSX.Element {
  return (
    <label class="keyed pick">
      <input type="checkbox" {...input} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  );
}

interface TextProps {
  label: string;
  initial: string;
  placeholder: string;
  /** Called on Enter, or on leaving the field. */
  onChange: (value: string) => void;
}

export function Text({ label, initial, placeholder, onChange }: TextProps): JSX.Element {
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          type="text"
          spellcheck={false}
          defaultValue={initial}
          placeholder={placeholder}
          onChange={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface SliderProps {
  label: string;
  min?: number;
  max: number;
  step: number;
  value: number;
  onChange: (value: number) => void;
}

export function Slider({ label, onChange, ...range }: SliderProps): JSX.Element {
  return (
    <Field label={label}>
      {(id) => (
        <div class="slider">
          <input id={id} type="range" {...range} onInput={(event) => onChange(event.currentTarget.valueAsNumber)} />
          <span aria-hidden="true">{range.value}</span>
        </div>
      )}
    </Field>
  );
}
