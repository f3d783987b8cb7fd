import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { MAX_SEED } from "../protocol/messages";
import { Choice } from "../ui/controls";
import { count } from "../ui/format";
import { changed, settingOf } from "./catalogue";
import type { Control, Setup } from "./protocol";

/** How long a slider must rest before its value counts, so that a run of arrow keys is one change. */
const SETTLE_MS = 250;

interface Props {
  setup: Setup;
  onChange(setup: Setup): void;
}

export const SEED_RANGE = `A seed is a whole number from 0 to ${count(MAX_SEED)}.`;

/** An `immediate` slider reports each move, without waiting for it to settle. */
export function Setting({
  control,
  setup,
  immediate,
  onChange,
}: Props & { control: Control; immediate?: boolean }): JSX.Element {
  const { key, label, help, choices } = control;
  const value = settingOf(setup, control);
  const latest = useRef(setup); // a slider reports late
  latest.current = setup;
  const set = (value: Control["default"]): void => onChange(changed(latest.current, { [key]: value }));
  return (
    <div class="setting" title={help}>
      {choices ? (
        <Choice
          label={label}
          value={String(value)}
          options={choices.map((choice) => ({ value: String(choice.value), label: choice.label }))}
          onChange={(text) => set(choices.find((choice) => String(choice.value) === text)?.value ?? text)}
        />
      ) : (
        <Dial control={control} value={Number(value)} immediate={immediate} onChange={set} />
      )}
    </div>
  );
}

function Dial(props: {
  control: Control;
  value: number;
  immediate?: boolean;
  onChange(value: number): void;
}): JSX.Element {
  const { label, help, min, max, step } = props.control;
  const id = useId();
  const [dragged, setDragged] = useState<number>();
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);
  const value = dragged ?? props.value;
  return (
    <div class="field dial">
      <label for={id}>{label}</label>
      <b aria-hidden="true">{value}</b>
      <input
        {...{ id, min, max, step, value }}
        type="range"
        aria-description={help}
        onInput={(event) => {
          clearTimeout(timer.current);
          (props.immediate ? props.onChange : setDragged)(event.currentTarget.valueAsNumber);
        }}
        onChange={({ currentTarget: { valueAsNumber } }) => {
          if (props.immediate) return;
          timer.current = setTimeout(() => {
            setDragged(undefined);
            if (valueAsNumber !== props.value) props.onChange(valueAsNumber);
          }, SETTLE_MS);
        }}
      />
    </div>
  );
}

/** With `onTyping`, each keystroke counts. Otherwise the seed changes when the field is left. */
export function Seed({ setup, onChange, onTyping }: Props & { onTyping?(valid: boolean): void }): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  // Setting it at every redraw would undo what is being typed.
  useLayoutEffect(() => {
    if (input.current && input.current.valueAsNumber !== setup.seed) input.current.value = String(setup.seed);
    return () => onTyping?.(true);
  }, [setup.seed]);
  return (
    <div class="field seed" title="The same seed and settings give the same run, on any machine.">
      <label for={id}>Seed</label>
      <input
        id={id}
        ref={input}
        type="number"
        required
        min={0}
        max={MAX_SEED}
        onInput={({ currentTarget: field }) => {
          onTyping?.(field.validity.valid);
          if (onTyping && field.validity.valid) onChange({ ...setup, seed: field.valueAsNumber });
        }}
        onChange={({ currentTarget: field }) =>
          !onTyping && field.reportValidity() && onChange({ ...setup, seed: field.valueAsNumber })
        }
      />
    </div>
  );
}
