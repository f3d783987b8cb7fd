import type { JSX } from "preact";
import { Player } from "../mimic/Player";
import { usePlayback } from "../mimic/usePlayback";
import type { Task } from "../protocol/go/models";
import { Button, Choice } from "../ui/controls";
import { count, plural } from "../ui/format";
import { Card, Notice } from "../ui/parts";
import type { Model, Robot } from "./useRobot";

interface Props {
  robot: Robot;
  visible: boolean;
  onTrain(task: Task, model: Model): void;
}

const outline = ({ scene, dofs, actuators }: Model): string =>
  `${scene.name}: ${count(dofs)} ${dofs === 1 ? "degree" : "degrees"} of freedom, ${plural(actuators, "actuator")}`;

/** A robot's model as it falls under gravity, and the tasks that it can be trained on. */
export function RobotCard({ robot, visible, onTrain }: Props): JSX.Element {
  const { paths, path, keyframes, model, failure } = robot;
  const playback = usePlayback(model?.trajectory, visible);
  const close = <Button look="quiet" icon="close" label="Close the robot" onClick={robot.close} />;
  const shortened = (name: string): string =>
    paths.every((other) => other.split("/")[0] === name.split("/")[0]) ? name.replace(/^[^/]*\//, "") : name;
  return (
    <Card title="Robot" note={model && outline(model)} actions={close}>
      {failure ? (
        <Notice error>
          {path ?? "The robot"} cannot be opened. {failure}
        </Notice>
      ) : (
        <Player trajectory={model?.trajectory} playback={playback} visible={visible} />
      )}
      {model && <MeshNotes model={model} />}
      {model?.tasks.length === 0 && (
        <p class="hint">
          The tasks that take any robot reward running, which needs actuators and a root that can travel.
        </p>
      )}
      {keyframes.length > 0 && !robot.keyframe && (
        <p class="hint">
          It trains from the start on show. A robot with position actuators needs a keyframe to learn well.
        </p>
      )}
      <div class="robot-tools">
        {paths.length > 1 && (
          <Choice
            label="Model"
            value={path ?? ""}
            options={paths.map((value) => ({ value, label: shortened(value) }))}
            onChange={(path) => robot.select({ path })}
          />
        )}
        {keyframes.length > 0 && (
          <Choice
            label="Start from"
            value={robot.keyframe ?? ""}
            options={[
              { value: "", label: "The pose as written" },
              ...keyframes.map((value) => ({ value, label: value, group: "Keyframes" })),
            ]}
            onChange={(keyframe) => robot.select({ path, keyframe })}
          />
        )}
        {model?.tasks.map((task) => (
          <Button key={task.env} icon="curve" onClick={() => onTrain(task, model)}>
            Train as {task.env}
          </Button>
        ))}
      </div>
    </Card>
  );
}

function MeshNotes({ model: { meshes } }: { model: Model }): JSX.Element {
  const { absent, faults } = meshes;
  return (
    <>
      {absent > 0 && (
        <p class="hint">
          {absent === 1 ? "One of its meshes is" : `${count(absent)} of its meshes are`} not among the files, so simpler
          shapes stand in. It moves the same.
        </p>
      )}
      {faults.length > 0 && <Notice>{faults.join(" ")}</Notice>}
    </>
  );
}
