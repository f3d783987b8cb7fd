import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { MAX_SEED } from "../protocol/messages";
import { Choice } from "../ui/controls";
import { changed, settingOf } from "./catalogue";
import type { Control, Setup } from "./protocol";

/** How long a slider must rest before its value counts, so that a run of arrow keys is one change. */
const SETTLE_MS = 250;

interface Props {
  setup: Setup;
  onChange(setup: Setup): void;
}

export function Setting({ control, setup, onChange }: Props & { control: Control }): JSX.Element {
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
        <Dial control={control} value={Number(value)} onChange={set} />
      )}
    </div>
  );
}

function Dial(props: { control: Control; value: number; onChange(value: number): void }): JSX.Element {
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
          setDragged(event.currentTarget.valueAsNumber);
        }}
        onChange={({ currentTarget: { valueAsNumber } }) => {
          timer.current = setTimeout(() => {
            setDragged(undefined);
            if (valueAsNumber !== props.value) props.onChange(valueAsNumber);
          }, SETTLE_MS);
        }}
      />
    </div>
  );
}

export function Seed({ setup, onChange }: Props): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  // Setting it at every redraw would undo what is being typed.
  useLayoutEffect(() => {
    if (input.current) input.current.value = String(setup.seed);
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
        onChange={({ currentTarget: field }) =>
          field.reportValidity() && onChange({ ...setup, seed: field.valueAsNumber })
        }
      />
    </div>
  );
}
