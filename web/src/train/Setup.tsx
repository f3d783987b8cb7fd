import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { someNames } from "../mimic/MotionList";
import { MAX_SEED, type RunOptions } from "../protocol/messages";
import { Button, Choice, FileButton, formNumber, WholeNumber } from "../ui/controls";
import { Card, Notice } from "../ui/parts";
import { Verdict } from "./SpecEditor";
import type { Listed, Spec } from "./useSpec";
import type { Speed, Training } from "./useTraining";

const speeds: { value: Speed; label: string }[] = [
  { value: "slow", label: "¼×" },
  { value: "watch", label: "1×" },
  { value: "fast", label: "3×" },
  { value: "full", label: "Full speed" },
];

const modes = ["last_best", "last_all_best", "last", "all", "gap", "gap_and_last", "gap_overwrite", "none"];

function readOptions(form: HTMLFormElement): RunOptions {
  const fields = new FormData(form);
  const overrides = { "meta.max_session": formNumber(form, "sessions"), "env.max_frame": formNumber(form, "frames") };
  return {
    seed: formNumber(form, "seed"),
    search: fields.has("search"),
    snapshots: { mode: String(fields.get("mode")), gap: formNumber(form, "gap") },
    set: Object.entries(overrides).flatMap(([key, value]) => (value ? [`${key}=${value}`] : [])),
  };
}

interface Props {
  spec: Spec;
  training: Training;
  editing: boolean;
  onEdit(editing: boolean): void;
}

export function Setup({ spec, training, editing, onEdit }: Props): JSX.Element {
  const { trainer } = training;
  const [mode, setMode] = useState("last_best");

  function submit(event: Event): void {
    event.preventDefault();
    if (trainer) training.togglePause();
    else training.start(readOptions(event.currentTarget as HTMLFormElement));
  }

  function changed(event: Event): void {
    const form = event.currentTarget as HTMLFormElement;
    if (form.matches(":valid")) spec.setOptions(readOptions(form));
  }

  return (
    <Card title="Set-up" note="trains in this browser">
      <form class="stack snug" onSubmit={submit} onChange={changed} noValidate={!!trainer}>
        <Choice
          label="Spec"
          value={String(spec.listed.indexOf(spec.chosen as Listed))}
          options={spec.listed.map(({ name, from }, i) => ({ value: String(i), label: name, group: from }))}
          onChange={(i) => spec.choose(spec.listed[Number(i)] as Listed)}
        />
        {spec.mimics &&
          (spec.task ? (
            <p class="companion policy">
              Motions: {someNames(spec.task.names)}
              <Button look="quiet" icon="bin" label="Use the spec's own motions" onClick={() => spec.trainOn()} />
            </p>
          ) : (
            <p class="hint">
              It learns the shipped motions that the spec names. Drop a motion file to train on your own.
            </p>
          ))}
        <div class="row fill">
          <Button icon="edit" expanded={editing} onClick={() => onEdit(!editing)}>
            Edit spec
          </Button>
          <FileButton pick="file" accept=".json,.yaml,.yml" icon="file" onFiles={([file]) => file && spec.open(file)}>
            Open spec
          </FileButton>
        </div>
        <div class="row fill">
          <WholeNumber label="Seed" name="seed" min={0} max={MAX_SEED} initial={0} />
          <Choice label="Speed" value={training.speed} options={speeds} onChange={training.setSpeed} />
        </div>
        {/* The browser can point at a wrong field only if it is on show. */}
        <details onInvalidCapture={({ currentTarget }) => currentTarget.toggleAttribute("open", true)}>
          <summary>Sessions, search and snapshots</summary>
          <div class="stack tight">
            <div class="fields">
              <WholeNumber label="Sessions" name="sessions" min={1} placeholder="as in spec" />
              <WholeNumber label="Steps in each" name="frames" min={1} placeholder="as in spec" />
              <Choice
                label="Snapshots"
                name="mode"
                value={mode}
                options={modes.map((value) => ({ value, label: value }))}
                onChange={setMode}
              />
              <WholeNumber label="Gap" name="gap" min={1} initial={1} disabled={!mode.startsWith("gap")} />
            </div>
            <label class="keyed">
              <input type="checkbox" name="search" /> Run the spec's search
            </label>
          </div>
        </details>
        <div class="row fill">
          <Button
            submit
            look="primary"
            icon={trainer?.paused === false ? "pause" : "play"}
            disabled={!trainer && (training.busy || !spec.chosen)}
          >
            {trainer ? (trainer.paused ? "Resume" : "Pause") : "Train"}
          </Button>
          <Button disabled={!trainer} onClick={training.cancel}>
            Cancel
          </Button>
        </div>
      </form>
      {spec.failure && <Notice error>{spec.failure}</Notice>}
      {!editing && <Verdict spec={spec} />}
    </Card>
  );
}
