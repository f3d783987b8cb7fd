// The player's buttons, and the settings that the student may change.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, Choice } from "../ui/controls";
import { count } from "../ui/format";
import { shownIn } from "./catalogue";
import type { Setup } from "./protocol";
import { Seed, Setting } from "./Settings";
import { speeds, type Visit } from "./visit";

function phaseOf({ run, playing, training, failure, reproduced }: Visit): string {
  if (!run) return failure ? "Not started" : "Loading…";
  if (run.progress.failure) return "Diverged";
  if (reproduced === "pending") return "Reproducing";
  if (run.progress.done) return "Finished";
  if (playing || training) return "Training";
  return run.progress.steps > 0 ? "Paused" : "Ready";
}

interface Props {
  visit: Visit;
  /** Folds the seed away too, for want of room. */
  compact: boolean;
  children: ComponentChildren;
}

export function Toolbar({ visit, compact, children }: Props): JSX.Element {
  const { lesson, link, run, setup, playing } = visit;
  const [more, setMore] = useState(false);
  const shown = shownIn(lesson, link).filter((key) => link.shown || !compact || key !== "seed");
  // What a lecturer has hidden stays hidden.
  const folded = !link.shown && (compact || lesson.controls.some(({ key }) => !shown.includes(key)));
  const onChange = (setup: Setup): void => visit.change(setup);
  return (
    <section class="lesson-toolbar" aria-label="Player">
      <div class="buttons">
        <Button icon="restart" label="Reset" onClick={() => visit.reset()} />
        <Button look="primary" icon={playing ? "pause" : "play"} onClick={() => visit.play(!playing)}>
          {playing ? "Pause" : "Play"}
        </Button>
        <Button label="Single step" disabled={!run || run.progress.done} onClick={() => visit.step()}>
          <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d="M3 3.2v9.6L10 8zM13 3v10" />
          </svg>
        </Button>
        <Choice label="Speed" value={visit.speed} options={speeds} onChange={(speed) => visit.setSpeed(speed)} />
        <p class="counter">
          <span class="hint" role="status">
            {phaseOf(visit)}
          </span>
          <b>{`${count(run?.progress.steps ?? 0)} ${lesson.unit}`}</b>
        </p>
      </div>
      <div class="settings">
        {lesson.controls
          .filter(({ key }) => more || shown.includes(key))
          .map((control) => (
            <Setting key={control.key} {...{ control, setup, onChange }} />
          ))}
        {(more || shown.includes("seed")) && <Seed {...{ setup, onChange }} />}
        {folded && (
          <Button look="quiet" icon="sliders" label="More settings" expanded={more} onClick={() => setMore(!more)} />
        )}
      </div>
      <div class="buttons">{children}</div>
    </section>
  );
}
