import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { pickedFiles } from "../analyse/files";
import { type EnvArgs, isRobotEnv, ROBOT_EPISODES } from "../envs/environments";
import { KeywordFields } from "../envs/KeywordFields";
import { ServerTrouble, useRunOn } from "../jobs/RunOn";
import { stateOf } from "../jobs/words";
import { ACCEPT } from "../mimic/files";
import { clipNames, MotionNotes, someNames } from "../mimic/MotionList";
import type { Motions } from "../mimic/useMotions";
import type { Policy } from "../policy";
import type { ServerPeer } from "../protocol/server";
import { Button, Choice, FileButton } from "../ui/controls";
import { sentence } from "../ui/format";
import { Card, Invitation, Meter, Notice } from "../ui/parts";
import { EpisodeFields, readSettings } from "./EpisodeFields";
import { isForeign, POLICY_FILES, policyWorker } from "./exchange";
import { OpenedFields } from "./ImportFields";
import { OutcomeCards } from "./OutcomeCards";
import { SaveONNX } from "./SaveONNX";
import type { Evaluation, Origin } from "./useEvaluation";
import { NotableCard, WatchCard } from "./WatchCard";

interface Props {
  evaluation: Evaluation;
  server: ServerPeer;
  visible: boolean;
  motions: Motions;
  onWatch(): void;
}

const origins: { value: Origin; label: string }[] = [
  { value: "trained", label: "Trained in this page" },
  { value: "picked", label: "Opened from a file" },
  { value: "shipped", label: "Shipped" },
];

const NO_ARGS: EnvArgs = {};

const isRobot = (policy?: Policy): policy is Policy => isRobotEnv(policy?.env);

export function EvaluateView({ evaluation, server, visible, motions, onWatch }: Props): JSX.Element {
  const { outcome } = evaluation;
  const failure = evaluation.refusal ?? evaluation.failure;
  const results = useMemo(() => outcome && <OutcomeCards outcome={outcome} />, [outcome]);
  const policy = evaluation.policies[evaluation.chosen];
  const [given, setGiven] = useState<{ env?: string; args: EnvArgs }>();
  // Another program's policy takes its arguments as it is read.
  const takesArgs = isRobot(policy) && !isForeign(policy.name);
  const args = takesArgs && given && given.env === policy.env ? given.args : NO_ARGS;
  const keywords = takesArgs && (
    <KeywordFields
      {...{ peer: policyWorker, env: policy.env, args, inherited: policy.envArgs }}
      onChange={(args) => setGiven({ env: policy.env, args })}
    />
  );
  return (
    <div class="view">
      <div class="stack">
        <PolicyCard evaluation={evaluation} onWatch={onWatch} />
        <MotionsCard evaluation={evaluation} motions={motions} />
        <SettingsCard {...{ evaluation, server, motions, args, keywords }} />
      </div>
      <div class="stack">
        {visible && <ServerTrouble server={server} />}
        {failure && <Notice error>{failure}</Notice>}
        <UnderWay evaluation={evaluation} />
        {isRobot(policy) &&
          (outcome?.result.notable && outcome.policy.file === policy.file ? (
            <NotableCard outcome={outcome} visible={visible} />
          ) : (
            visible && <WatchCard policy={policy} args={args} />
          ))}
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

function UnderWay({ evaluation: { busy, onServer } }: Pick<Props, "evaluation">): JSX.Element | null {
  if (!busy) return null;
  const { id, job, detach } = onServer;
  const place = job?.where?.join("; ") || `the server at ${location.host}`;
  const leave = id && (
    <Button look="quiet" onClick={detach}>
      Leave it running
    </Button>
  );
  return (
    <Card title="Evaluating" note={busy.inBrowser ? "in this browser" : `on ${place}`} actions={leave}>
      <Meter label="Evaluation" unit="episodes" work={busy.work} />
      {job && (
        <p class="hint">
          {stateOf(job)}. It goes on if you close the page, and stays among the{" "}
          <a href={`#jobs/${id}`}>server's jobs</a>.
        </p>
      )}
    </Card>
  );
}

function PolicyCard({ evaluation, onWatch }: Pick<Props, "evaluation" | "onWatch">): JSX.Element {
  const { policies, chosen } = evaluation;
  const policy = policies[chosen];
  const sources = origins.filter(({ value }) => policies[value] || (value === "picked" && evaluation.opened));
  const opened = chosen === "picked" ? evaluation.opened : undefined;
  const watch = (
    <Button look="quiet" icon="cube" onClick={onWatch}>
      Watch in 3D
    </Button>
  );
  return (
    <Card title="Policy" actions={policy?.mimics && watch}>
      {sources.length > 1 && <Choice label="Source" value={chosen} onChange={evaluation.choose} options={sources} />}
      {policy || opened ? (
        <div class="policy">
          <p>{policy?.name ?? opened?.file.path}</p>
          <p class="hint">{policy?.about ?? "Not opened"}</p>
        </div>
      ) : (
        <p class="muted">
          <a href="#train">Train a policy</a>, or open one: a .safetensors file, a Stable-Baselines3 zip with any
          VecNormalize file, ONNX, or the zip of a run.
        </p>
      )}
      {opened && <OpenedFields opened={opened} policy={policy} revise={evaluation.revise} />}
      {policy?.notices?.map((notice) => (
        <Notice key={notice}>{sentence(notice)}</Notice>
      ))}
      <FileButton
        pick="files"
        accept={POLICY_FILES}
        icon="file"
        onFiles={(files) => pickedFiles(files).then(evaluation.pick)}
      >
        Open a policy file
      </FileButton>
      {policy && <SaveONNX policy={policy} />}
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

interface SettingsProps extends Pick<Props, "evaluation" | "server" | "motions"> {
  args: EnvArgs;
  /** The fields that set them. */
  keywords: ComponentChildren;
}

function SettingsCard({ evaluation, server, motions, args, keywords }: SettingsProps): JSX.Element {
  const { busy, policies, chosen } = evaluation;
  const mimics = policies[chosen]?.mimics ?? false;
  const greedy = policies[chosen]?.greedy;
  const runOn = useRunOn(server, "last", policies[chosen]?.env);

  function submit(event: Event): void {
    event.preventDefault();
    const file = mimics && evaluation.followsOpened ? motions.opened?.task : undefined;
    const settings = { ...readSettings(event.currentTarget as HTMLFormElement), env_args: args };
    evaluation.start(runOn.where, settings, file && { file, names: clipNames(motions.opened) });
  }

  return (
    <Card title="Settings">
      <form class="stack" onSubmit={submit}>
        {runOn.field}
        {server.connection.state === "none" && (
          <p class="hint">
            This page has no server. For all cores or a GPU, open it with <code>rollscope serve</code>.
          </p>
        )}
        <EpisodeFields mimics={mimics} usual={isRobot(policies[chosen]) ? ROBOT_EPISODES : undefined} />
        {keywords}
        <div class="stack tight">
          <label class="keyed">
            <input type="checkbox" name="stochastic" disabled={greedy} /> Sample actions
            {greedy && <span class="hint">(its file has no distribution)</span>}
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
