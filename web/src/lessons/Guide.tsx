// One line that says what to do next, since the lesson's text lies below the first screen.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "../ui/controls";
import { useAnswer } from "../ui/useAnswer";
import { invitedIn, recipeOf } from "./catalogue";
import { ask } from "./protocol";
import { SEEDS, type Trial } from "./trial";
import type { Visit } from "./visit";

export function Guide({ visit, trial }: { visit: Visit; trial?: Trial }): JSX.Element {
  const { lesson, link, setup, run, ghosts } = visit;
  const line = useRef<HTMLDivElement>(null);
  const done = run?.progress.done;
  const compared = ghosts.some((ghost) => recipeOf(lesson, ghost.setup) !== recipeOf(lesson, setup));
  const invited = done && !compared && !trial ? invitedIn(lesson, link, setup) : undefined;
  const setups = invited && [invited, setup];
  const { current } = useAnswer(setups && (() => ask("lesson_labels", { setups })), [JSON.stringify(setups)]);

  function advice(): string {
    if (trial?.state === "running") return "Each seed is a new run, with other luck.";
    if (!run?.progress.steps) return "Press Play to watch it learn.";
    if (!done) return "Pause, step or change a setting at any time.";
    if (invited) return "Now change one thing, and compare:";
    if (compared && !trial) return `Could the difference be luck? Try ${SEEDS} seeds.`;
    return "Drag Replay to see how it acted earlier.";
  }

  return (
    <div ref={line} class="guide" tabIndex={-1}>
      <p>{advice()}</p>
      {invited && current && (
        <Button
          onClick={() => {
            line.current?.focus(); // the button is about to go
            visit.change(invited);
          }}
        >
          {current.labels[0]}
        </Button>
      )}
      {!link.hideText && (
        <Button look="quiet" icon="down" onClick={() => document.getElementById("reading")?.focus()}>
          Read the lesson
        </Button>
      )}
    </div>
  );
}
