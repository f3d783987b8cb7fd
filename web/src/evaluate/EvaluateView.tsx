import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { ACCEPT } from "../mimic/files";
import { clipNames, MotionNotes, someNames } from "../mimic/MotionList";
import type { Motions } from "../mimic/useMotions";
import { type Device, MAX_SEED } from "../protocol/messages";
import type { Connection } from "../protocol/server";
import { Button, Choice, FileButton, formNumber, WholeNumber } from "../ui/controls";
import { Card, Invitation, Meter, Notice } from "../ui/parts";
import { OutcomeCards } from "./OutcomeCards";
import { BROWSER, type Evaluation, type Origin } from "./useEvaluation";

interface Props {
  evaluation: Evaluation;
  connection: Connection;
  motions: Motions;
  onWatch(): void;
}

const origins: { value: Origin; label: string }[] = [
  { value: "trained", label: "Trained in this page" },
  { value: "picked", label: "Opened from a file" },
  { value: "shipped", label: "Shipped" },
];

export function EvaluateView({ evaluation, connection, motions, onWatch }: Props): JSX.Element {
  const { busy, outcome } = evaluation;
  const failure = evaluation.refusal ?? evaluation.failure;
  const results = useMemo(() => outcome && <OutcomeCards outcome={outcome} />, [outcome]);
  return (
    <div class="view">
      <div class="stack">
        <PolicyCard evaluation={evaluation} onWatch={onWatch} />
        <MotionsCard evaluation={evaluation} motions={motions} />
        <SettingsCard evaluation={evaluation} connection={connection} motions={motions} />
      </div>
      <div class="stack">
        {failure && <Notice error>{failure}</Notice>}
        {busy && (
          <Card title="Evaluating" note={busy.inBrowser ? "in this browser" : `on the server at ${location.host}`}>
            <Meter label="Evaluation" unit="episodes" work={busy.work} />
          </Card>
        )}
        {results ?? (
          <Invitation icon="bars" title="How good is the policy?">
            <p class="muted">
              Play it for many episodes to see its mean return, and the rare failures that a few episodes would hide.
            </p>
          </Invitation>
        )}
      </div>
    </div>
  );
}

function PolicyCard({ evaluation, onWatch }: Pick<Props, "evaluation" | "onWatch">): JSX.Element {
  const { policies, chosen } = evaluation;
  const policy = policies[chosen];
  const sources = origins.filter(({ value }) => policies[value]);
  const watch = (
    <Button look="quiet" icon="cube" onClick={onWatch}>
      Watch in 3D
    </Button>
  );
  return (
    <Card title="Policy" actions={policy?.mimics && watch}>
      {sources.length > 1 && <Choice label="Source" value={chosen} onChange={evaluation.choose} options={sources} />}
      {policy ? (
        <div class="policy">
          <p>{policy.name}</p>
          <p class="hint">{policy.about}</p>
        </div>
      ) : (
        <p class="muted">
          <a href="#train">Train a policy</a>, or open a .safetensors file.
        </p>
      )}
      <FileButton pick="file" accept=".safetensors" icon="file" onFiles={([file]) => file && evaluation.pick(file)}>
        Open a policy file
      </FileButton>
    </Card>
  );
}

function MotionsCard({ evaluation, motions }: Pick<Props, "evaluation" | "motions">): JSX.Element | null {
  const policy = evaluation.policies[evaluation.chosen];
  if (!policy?.mimics) return null;
  function open(files: File[]): void {
    motions.open(files, policy?.file);
    evaluation.follow(true);
  }
  return (
    <Card title="Motions">
      {motions.opened?.task ? (
        <Choice
          label="Follow"
          value={evaluation.followsOpened ? "opened" : "own"}
          options={[
            { value: "own", label: "The policy's own" },
            { value: "opened", label: someNames(clipNames(motions.opened)) },
          ]}
          onChange={(value) => evaluation.follow(value === "opened")}
        />
      ) : (
        <p class="muted">The policy follows the motions that it carries, unless you drop others.</p>
      )}
      <MotionNotes motions={motions} />
      <FileButton pick="files" accept={ACCEPT} icon="file" onFiles={open}>
        Open motion files
      </FileButton>
    </Card>
  );
}

function SettingsCard({ evaluation, connection, motions }: Omit<Props, "onWatch">): JSX.Element {
  const { busy, policies, chosen } = evaluation;
  const mimics = policies[chosen]?.mimics ?? false;
  const [choice, setChoice] = useState("auto");

  // The list outlives a lost connection, so that the user's choice does too.
  const devices = useRef<Device[]>([]);
  if (connection.state === "connected") devices.current = connection.devices;
  const backends = new Set(devices.current.filter(({ usable }) => usable).map(({ backend }) => backend));
  const places = [
    ...(connection.state === "none" ? [] : ["auto", ...backends]).map((value) => ({
      value,
      label: `Server: ${value}`,
    })),
    { value: BROWSER, label: "This browser" },
  ];
  const where = (places.find(({ value }) => value === choice) ?? places[0])?.value ?? BROWSER;
  const hardware = devices.current.filter(({ backend, usable }) => usable && backend === where).map(({ name }) => name);

  function submit(event: Event): void {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const ticked = (name: string): boolean => new FormData(form).has(name);
    const file = mimics && evaluation.followsOpened ? motions.opened?.task : undefined;
    const settings = {
      episodes: formNumber(form, "episodes"),
      seed: formNumber(form, "seed"),
      episode_length: formNumber(form, "length"),
      action_repeat: formNumber(form, "repeat"),
      stochastic: ticked("stochastic"),
      per_episode: ticked("keep"),
      record: ticked("record"),
    };
    evaluation.start(where, settings, file && { file, names: clipNames(motions.opened) });
  }

  return (
    <Card title="Settings">
      <form class="stack" onSubmit={submit}>
        <div class="stack tight">
          <Choice label="Run on" value={where} options={places} onChange={setChoice} />
          {hardware.length > 0 && <p class="hint">{hardware.join("; ")}</p>}
          <ServerAdvice connection={connection} />
        </div>
        <div class="row fill">
          {/* A character's step costs some thousand times a cart's. */}
          <WholeNumber key={mimics} label="Episodes" name="episodes" min={1} initial={mimics ? 32 : 100_000} />
          <WholeNumber label="Seed" name="seed" min={0} max={MAX_SEED} initial={0} />
        </div>
        <div class="row fill">
          <WholeNumber label="Episode length" name="length" min={1} placeholder="default" />
          <WholeNumber label="Action repeat" name="repeat" min={1} initial={1} />
        </div>
        <div class="stack tight">
          <label class="keyed">
            <input type="checkbox" name="stochastic" /> Sample actions
          </label>
          <label class="keyed">
            <input type="checkbox" name="keep" /> Keep each episode's return
          </label>
          {mimics && (
            <label class="keyed">
              <input type="checkbox" name="record" /> Keep states and latents
            </label>
          )}
        </div>
        <div class="row fill">
          <Button
            submit
            look="primary"
            icon="play"
            disabled={!!busy || !policies[chosen] || (mimics && motions.reading)}
          >
            Evaluate
          </Button>
          <Button disabled={!busy} onClick={evaluation.cancel}>
            Cancel
          </Button>
        </div>
      </form>
    </Card>
  );
}

function ServerAdvice({ connection }: Pick<Props, "connection">): JSX.Element | null {
  switch (connection.state) {
    case "none":
      return (
        <p class="hint">
          This page has no server. For all cores or a GPU, open it with <code>rollscope serve</code>.
        </p>
      );
    case "lost":
      return (
        <Notice>No connection to {location.host}. The page keeps trying; this browser can evaluate meanwhile.</Notice>
      );
    case "refused":
      return <Notice>The server refused this page: {connection.reason}.</Notice>;
    case "connected": {
      const unusable = connection.devices.filter(({ usable }) => !usable);
      if (unusable.length === 0) return null;
      return (
        <details class="hint">
          <summary>Why not {[...new Set(unusable.map(({ backend }) => backend))].join(" or ")}?</summary>
          {unusable.map(({ backend, name, reason }, i) => (
            <p key={i}>{`${name || backend}: ${reason}`}</p>
          ))}
        </details>
      );
    }
    default:
      return null;
  }
}
