import type { JSX } from "preact";
import { MAX_SEED } from "../protocol/messages";
import { Button, Choice, formNumber, WholeNumber } from "../ui/controls";
import { download } from "../ui/download";
import { count, decimal, type Float } from "../ui/format";
import { Legend, Plot } from "../ui/Plot";
import { Card, Figures, Invitation, Meter, Notice } from "../ui/parts";
import { Player } from "./Player";
import type { Speed, Training } from "./useTraining";

const speeds: { value: Speed; label: string }[] = [
  { value: "slow", label: "¼×" },
  { value: "watch", label: "1×" },
  { value: "fast", label: "3×" },
  { value: "full", label: "Full speed" },
];

const phaseText: Record<Training["phase"], string> = {
  idle: "Ready",
  running: "Training",
  paused: "Paused",
  finished: "Finished",
  cancelled: "Stopped early",
};

const score = (value?: Float): string => (value === "NaN" ? "–" : decimal(value));

interface TrainViewProps {
  training: Training;
  visible: boolean;
  onEvaluate: () => void;
}

export function TrainView({ training, visible, onEvaluate }: TrainViewProps): JSX.Element {
  const { phase, run, policy, failure } = training;
  const active = phase === "running" || phase === "paused";

  function submit(event: Event): void {
    event.preventDefault();
    if (active) training.setPaused(phase === "running");
    else training.start(formNumber(event.currentTarget as HTMLFormElement, "seed"));
  }

  return (
    <div class="view">
      <div class="stack">
        <Card title="PPO on CartPole" note="runs in this browser">
          <form class="stack" onSubmit={submit}>
            <div class="row fill">
              <WholeNumber label="Seed" name="seed" min={0} max={MAX_SEED} initial={0} disabled={active} />
              <Choice label="Speed" value={training.speed} options={speeds} onChange={training.setSpeed} />
            </div>
            <div class="row fill">
              <Button submit look="primary" icon={phase === "running" ? "pause" : "play"}>
                {phase === "running" ? "Pause" : phase === "paused" ? "Resume" : "Train"}
              </Button>
              <Button disabled={!active} onClick={training.cancel}>
                Cancel
              </Button>
            </div>
          </form>
          <p class="hint">A seed gives the same policy at any speed, on any machine.</p>
          {failure && <Notice error>{failure}</Notice>}
        </Card>
        {policy && (
          <Card title="Trained policy">
            <p class="muted">{policy.about}</p>
            <div class="row fill">
              <Button icon="bars" onClick={onEvaluate}>
                Evaluate
              </Button>
              <Button icon="download" onClick={() => download(policy.name, policy.file)}>
                Download
              </Button>
            </div>
          </Card>
        )}
      </div>
      <div class="stack">
        <div class="tiles">
          <Player run={run} visible={visible} />
          {run?.curve ? (
            <Plot figure={run.curve} xRange={{ min: 0, max: run.work.total }}>
              <Legend figure={run.curve} />
            </Plot>
          ) : (
            <Invitation icon="curve" title="Watch it learn">
              <p class="muted">Press Train. The curve rises as the agent keeps the pole up for longer.</p>
            </Invitation>
          )}
        </div>
        <Card title="Progress" note={<span role="status">{phaseText[phase]}</span>}>
          <Figures
            items={[
              { name: "Environment steps", value: count(run?.work.done ?? 0) },
              { name: "Mean return", value: score(run?.score), detail: "at the last evaluation" },
              { name: "Best mean return", value: score(run?.bestScore), detail: "of all evaluations" },
            ]}
          />
          {run && (
            <Meter
              label="Training"
              unit="steps"
              work={phase === "running" ? run.work : { ...run.work, perSecond: 0 }}
            />
          )}
        </Card>
      </div>
    </div>
  );
}
