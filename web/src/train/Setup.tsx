import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { pickedFiles } from "../analyse/files";
import { BROWSER, useRunOn } from "../jobs/RunOn";
import { submit } from "../jobs/requests";
import { useSubmit } from "../jobs/useSubmit";
import { someNames } from "../mimic/MotionList";
import type { Mode } from "../protocol/go/policy";
import { MAX_SEED, type RunOptions } from "../protocol/messages";
import type { ServerPeer } from "../protocol/server";
import { Button, Choice, FileButton, formNumber, WholeNumber } from "../ui/controls";
import { Card, Notice } from "../ui/parts";
import { keyOf, type Listed, PRESETS } from "./drafts";
import { EnvFields } from "./EnvFields";
import { SpecCheck } from "./SpecEditor";
import type { Spec } from "./useSpec";
import type { Speed, Training } from "./useTraining";

const speeds: { value: Speed; label: string }[] = [
  { value: "slow", label: "¼×" },
  { value: "watch", label: "1×" },
  { value: "fast", label: "3×" },
  { value: "full", label: "Full speed" },
];

const modes: Mode[] = ["last_best", "last_all_best", "last", "all", "gap", "gap_and_last", "gap_overwrite", "none"];

function readOptions(form: HTMLFormElement): RunOptions {
  const fields = new FormData(form);
  const overrides = { "meta.max_session": formNumber(form, "sessions"), "env.max_frame": formNumber(form, "frames") };
  return {
    seed: fields.get("seed") ? formNumber(form, "seed") : undefined,
    search: fields.has("search"),
    snapshots: { mode: fields.get("mode") as Mode, gap: formNumber(form, "gap") },
    set: [
      ...String(fields.get("set"))
        .split("\n")
        .filter((line) => line.trim()),
      ...Object.entries(overrides).flatMap(([key, value]) => (value ? [`${key}=${value}`] : [])),
    ],
  };
}

interface Props {
  server: ServerPeer;
  spec: Spec;
  training: Training;
  editing: boolean;
  onEdit(editing: boolean): void;
  onRobot(files: DroppedFile[]): void;
}

export function Setup({ server, spec, training, editing, onEdit, onRobot }: Props): JSX.Element {
  const { trainer } = training;
  const [mode, setMode] = useState<Mode>("last_best");

  const runOn = useRunOn(server, "first", spec.env);
  const here = runOn.where === BROWSER || !!trainer;
  const hasServer = server.connection.state !== "none";
  const sending = useSubmit();

  async function send(options: RunOptions, cancelled: AbortSignal): Promise<string | undefined> {
    const plan = await spec.plan(options);
    if (!plan) return undefined;
    const { name, seed, files } = plan.body;
    const title = `${name}, ${options.search ? "search, " : ""}seed ${seed}`;
    return submit(server, { title, backend: runOn.where, training: { files } }, cancelled, plan.data);
  }

  function start(event: Event): void {
    event.preventDefault();
    const options = readOptions(event.currentTarget as HTMLFormElement);
    if (trainer) training.togglePause();
    else if (here) training.start(options);
    else sending.start((cancelled) => send(options, cancelled));
  }

  function close(): void {
    if (!spec.edited || confirm(`Close ${spec.chosen?.from}, and lose your edits to it?`)) spec.close();
  }

  function changed(event: Event): void {
    const form = event.currentTarget as HTMLFormElement;
    if (form.matches(":valid")) spec.setOptions(readOptions(form));
  }

  return (
    <Card title="Set-up" note={here ? "trains in this browser" : "trains as a job on the server"}>
      <form class="stack snug" onSubmit={start} onChange={changed} noValidate={!!trainer}>
        <Choice
          label="Spec"
          value={String(spec.listed.indexOf(spec.chosen as Listed))}
          options={spec.listed.map(({ name, from }, i) => ({ value: String(i), label: name, group: from }))}
          onChange={(i) => spec.choose(spec.listed[Number(i)] as Listed)}
        />
        {spec.chosen && spec.chosen.from !== PRESETS && (
          <p class="companion hint">
            From {spec.chosen.from}
            <Button look="quiet" icon="bin" label={`Close ${spec.chosen.from}`} onClick={close} />
          </p>
        )}
        {spec.several && (
          <Choice
            label="Which of its specs"
            value={spec.several.picked}
            options={spec.several.names.map((value) => ({ value, label: value }))}
            onChange={spec.pick}
          />
        )}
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
        {!spec.mimics && spec.chosen && <EnvFields key={keyOf(spec.chosen)} spec={spec} />}
        <div class="row fill">
          <Button icon="edit" expanded={editing} onClick={() => onEdit(!editing)}>
            Edit spec
          </Button>
          <FileButton pick="file" accept=".json,.yaml,.yml" icon="file" onFiles={([file]) => file && spec.open(file)}>
            Open spec
          </FileButton>
        </div>
        <FileButton pick="folder" icon="cube" onFiles={(files) => pickedFiles(files).then(onRobot)}>
          Open a robot's folder
        </FileButton>
        <div class="row fill">
          <WholeNumber
            label="Seed"
            name="seed"
            min={0}
            max={MAX_SEED}
            placeholder={String(spec.check?.plan?.seed ?? "as in spec")}
          />
          <Choice label="Speed" value={training.speed} options={speeds} disabled={!here} onChange={training.setSpeed} />
        </div>
        {hasServer && runOn.field}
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
            <label class="field">
              Values, as for --set
              <textarea name="set" rows={2} spellcheck={false} autocapitalize="off" placeholder="name=value" />
            </label>
          </div>
        </details>
        <div class="row fill">
          <Button
            submit
            look="primary"
            icon={trainer?.paused === false ? "pause" : "play"}
            disabled={!trainer && (training.busy || sending.busy || !spec.chosen)}
          >
            {trainer ? (trainer.paused ? "Resume" : "Pause") : "Train"}
          </Button>
          <Button disabled={!trainer && !sending.busy} onClick={trainer ? training.cancel : sending.cancel}>
            Cancel
          </Button>
        </div>
      </form>
      {sending.busy && server.connection.state === "lost" && (
        <Notice>The connection was lost. The job is sent when the server is back, unless you cancel.</Notice>
      )}
      {sending.failure && <Notice error>{sending.failure}</Notice>}
      {spec.failure && <Notice error>{spec.failure}</Notice>}
      {!editing && <SpecCheck spec={spec} />}
    </Card>
  );
}
