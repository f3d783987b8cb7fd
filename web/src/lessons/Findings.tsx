// What there is to say about the run and the trial, in words and a few figures.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../ui/controls";
import { duration, sentence } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Notice } from "../ui/parts";
import { Swatch } from "./Chart";
import type { Trial } from "./trial";
import type { Visit } from "./visit";

export function Findings({ visit }: { visit: Visit }): JSX.Element {
  const { run, link, failure, reproduced } = visit;
  const { figures = [], notice, failure: divergence } = run?.progress ?? {};
  const whose = link.run?.name ? `the run that ${link.run.name} handed in` : "the run that was handed in";
  return (
    <div class="findings">
      {failure && <Notice error>{failure}</Notice>}
      {divergence && <Notice error>{sentence(divergence)}</Notice>}
      {reproduced === "different" && (
        <Notice error>These settings do not give {whose}. Its link was altered, or made by another version.</Notice>
      )}
      <div class="remark" role="status">
        {reproduced === "same" && (
          <p class="keyed">
            <Icon name="check" /> This is {whose}, reproduced bit for bit.
          </p>
        )}
        {notice && <p>{sentence(notice)}</p>}
      </div>
      {figures.length > 0 && (
        <dl class="tally">
          {figures.map(({ label, text }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{text}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}

export function TrialResult({ trial, onClose }: { trial: Trial; onClose: () => void }): JSX.Element {
  const { state, comparison, curves, done, total, failure } = trial;
  const running = state === "running";
  const left = done > 0.5 ? `, about ${duration(Math.ceil(trial.secondsLeft))} left` : "";
  const box = useRef<HTMLElement>(null);
  // On a phone it lies two screens below its button.
  useLayoutEffect(() => void box.current?.scrollIntoView({ block: "nearest" }), [trial]);
  return (
    <section ref={box} class="verdict" aria-label="Five seeds">
      <div>
        {running && <progress aria-label="Trying seeds" value={done} max={total} />}
        {running && <p class="hint">{`${curves.length} of ${total} runs${left}`}</p>}
        <p role="status">
          {state === "cancelled" && <span class="badge">{`Partial: ${curves.length} of ${total} runs`}</span>}{" "}
          {!running && comparison?.verdict}
        </p>
        {failure && <Notice error>{failure}</Notice>}
        {comparison && !running && (
          <ul class="legend scores">
            {comparison.groups.map(({ label, score, runs: [first = 0] }) => (
              <li key={label} class="keyed">
                <Swatch ink={curves[first]?.ink ?? 0} />
                {label}: {score}
              </li>
            ))}
            <li class="muted">{comparison.band}</li>
          </ul>
        )}
      </div>
      <Button onClick={running ? () => trial.cancel() : onClose}>{running ? "Cancel" : "Hide the bands"}</Button>
    </section>
  );
}
