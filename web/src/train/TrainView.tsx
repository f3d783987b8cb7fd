import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import { SaveONNX } from "../evaluate/SaveONNX";
import { MIMIC_ENV } from "../policy";
import { type Figure, figure } from "../protocol/data";
import type { Task } from "../protocol/go/models";
import type { Checkpoint } from "../protocol/messages";
import type { ServerPeer } from "../protocol/server";
import { RobotCard } from "../robot/RobotCard";
import type { Model, Robot } from "../robot/useRobot";
import { Button, Choice } from "../ui/controls";
import { download } from "../ui/download";
import { count, when } from "../ui/format";
import { Legend, Plot } from "../ui/Plot";
import { Card, Invitation, Notice, Panel } from "../ui/parts";
import { useAnswer } from "../ui/useAnswer";
import { hasEdits, PRESETS } from "./drafts";
import { PolicyPreview } from "./PolicyPreview";
import { Progress, sessionName } from "./Progress";
import type { RunInfo, Session } from "./run";
import { Setup } from "./Setup";
import { SpecEditor } from "./SpecEditor";
import { fileName, snapshots } from "./snapshots";
import { labWorker, type Spec } from "./useSpec";
import type { Training } from "./useTraining";

interface Props {
  server: ServerPeer;
  spec: Spec;
  training: Training;
  robot: Robot;
  visible: boolean;
  onEvaluate(): void;
  onWatch(): void;
  onAnalyse(files: DroppedFile[]): void;
}

export function TrainView(props: Props): JSX.Element {
  const { server, spec, training, robot, visible, onEvaluate, onWatch, onAnalyse } = props;
  const { run, place } = training;
  const [editing, setEditing] = useState(hasEdits); // so that a reload shows what it has kept
  const session = run?.sessions[place.session];
  const body = session?.bodies[place.body];
  const shown = `${run?.info.id} ${place.session} ${place.body}`;
  const policy = run?.policy(place.session, place.body);
  const env = body?.env ?? spec.env;
  const mimics = env === MIMIC_ENV;

  function trainRobot({ env, preset }: Task, { env_args: args, files }: Model): void {
    const listed = spec.listed.find(({ name, from }) => name === preset && from === PRESETS);
    if (!listed) return;
    spec.choose(listed, { env, args, files });
    robot.close();
  }

  return (
    <div class="view lab">
      <Setup {...{ server, spec, training, editing }} onEdit={setEditing} onRobot={robot.open} />
      <div class="stack">
        {robot.files && <RobotCard robot={robot} visible={visible} onTrain={trainRobot} />}
        {editing && <SpecEditor spec={spec} />}
        <div class="tiles">
          <PolicyPreview key={shown} env={env} policy={policy} visible={visible} />
          {session && body ? (
            <Curve
              key={`curve ${shown}`}
              checkpoints={body.checkpoints}
              env={body.env}
              session={session}
              named={run?.sessions.length !== 1}
            />
          ) : (
            <Invitation icon="curve" title={run ? "Not started yet" : "Watch it learn"}>
              <p class="muted">
                {!run && "Press Train. "}
                {mimics
                  ? "The curve is the pose error, which falls as the character follows its motion more closely."
                  : "The curve rises as the agent earns more in each episode."}
              </p>
            </Invitation>
          )}
        </div>
        <Progress training={training} onAnalyse={onAnalyse} />
      </div>
      <div class="stack">
        <TrainedPolicy training={training} onEvaluate={onEvaluate} onWatch={onWatch} />
        <KeptRuns training={training} />
      </div>
    </div>
  );
}

function Curve(props: { checkpoints: Checkpoint[]; env: string; session: Session; named: boolean }): JSX.Element {
  const { checkpoints, env, session, named } = props;
  async function draw(): Promise<Figure> {
    const { body, data } = await labWorker.request("learning_curve", { checkpoints, env }).result;
    return figure(data, body.figure);
  }
  const { value: drawn, failure } = useAnswer(draw, [], [checkpoints]);

  if (!drawn) return <Card title="Learning curve">{failure && <Notice error>{failure}</Notice>}</Card>;
  // A space session's total counts all its bodies.
  const range = session.bodies.length === 1 ? { min: 0, max: session.total } : undefined;
  return (
    <Plot figure={drawn} xRange={range} note={named && sessionName(session)}>
      <Legend figure={drawn} />
      {env === MIMIC_ENV && (
        <p class="hint">
          Lower is better. Training episodes are short, and are put back on the motion when they stray.
        </p>
      )}
    </Plot>
  );
}

function TrainedPolicy({
  training,
  onEvaluate,
  onWatch,
}: Pick<Props, "training" | "onEvaluate" | "onWatch">): JSX.Element | null {
  const { run, place, policy } = training;
  if (!run || !policy) return null;
  const paths = snapshots(run, place);
  return (
    <Card title="Trained policy">
      {paths.length > 1 && (
        <Choice
          label="Snapshot"
          value={place.snapshot ?? paths[0] ?? ""}
          options={paths.map((value) => ({ value, label: fileName(value).replace(".safetensors", "") }))}
          onChange={(snapshot) => training.watch({ ...place, snapshot })}
        />
      )}
      <p class="hint">{policy.about}</p>
      <div class="row fill">
        <Button icon="bars" onClick={onEvaluate}>
          Evaluate
        </Button>
        <Button icon="download" onClick={() => download(policy.name, policy.file)}>
          Download
        </Button>
      </div>
      <SaveONNX policy={policy} />
      {policy.mimics && (
        <Button icon="cube" onClick={onWatch}>
          Watch in 3D
        </Button>
      )}
    </Card>
  );
}

function outline({ created, finished, sessions }: RunInfo): string {
  const state =
    sessions > 1 ? `${count(finished)} of ${count(sessions)} finished` : finished ? "finished" : "unfinished";
  return `${when(created)} · ${state}`;
}

function KeptRuns({ training }: Pick<Props, "training">): JSX.Element | null {
  const { kept, run, trainer } = training;
  if (kept.length === 0) return null;
  return (
    <Panel title="Runs kept in this browser">
      <ul class="kept">
        {kept.map((info) => {
          const name = `${info.name}, seed ${info.seed}`;
          return (
            <li key={info.id} aria-current={info.id === run?.info.id || undefined}>
              <Button look="quiet" disabled={!!trainer} onClick={() => training.show(info.id)}>
                {name}
                <small>{outline(info)}</small>
              </Button>
              <Button
                look="quiet"
                icon="bin"
                label={`Delete ${name}`}
                disabled={!!trainer}
                onClick={() => confirm(`Delete ${name}, with its logs and snapshots?`) && training.remove(info.id)}
              />
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}
