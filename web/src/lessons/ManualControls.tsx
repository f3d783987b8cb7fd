import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { brief } from "../scenes/trajectory";
import { Button } from "../ui/controls";
import { sentence } from "../ui/format";
import type { ManualEpisode } from "./manual";
import { useStore } from "./store";

/** The key of each action, and how to say so. */
function keysOf({ run, takesTurns }: ManualEpisode): { keys: string[]; advice: string } {
  const { scene, actions } = run.started;
  if (scene === "bandits") return { keys: [..."1234567890"], advice: "Pull a machine, or press its number." };
  if (takesTurns) {
    return { keys: ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"], advice: "Move with these, or the arrow keys." };
  }
  const keys = ["ArrowLeft", ...actions.slice(2).map(() => "ArrowDown"), "ArrowRight"];
  return { keys, advice: "Use these, or ← and →. Time starts with your first move." };
}

export function ManualControls({ manual, onAgain }: { manual: ManualEpisode; onAgain: () => void }): JSX.Element {
  useStore(manual);
  const { move, held, run } = manual;
  const { actions, scene } = run.started;
  const { keys, advice } = keysOf(manual);
  const pad = useRef<HTMLFieldSetElement>(null);

  useLayoutEffect(() => {
    pad.current?.querySelector("button")?.focus();
    let pressed = "";
    const listen = (event: KeyboardEvent): void => {
      const action = actions[keys.indexOf(event.key)];
      const typing = (event.target as Element).closest("input, select, textarea, dialog");
      if (!action || typing || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      // Where there is a way to do nothing, letting go of the key does that.
      const rest = manual.takesTurns ? undefined : actions[keys.indexOf("ArrowDown")];
      if (event.type === "keydown") {
        pressed = event.key;
        manual.act(action.value);
      } else if (rest && pressed === event.key) manual.act(rest.value);
    };
    addEventListener("keydown", listen);
    addEventListener("keyup", listen);
    return () => {
      removeEventListener("keydown", listen);
      removeEventListener("keyup", listen);
    };
  }, [manual]);

  return (
    <>
      <fieldset ref={pad} class="pad" aria-label="Your move">
        {actions.map(({ label, value }, i) => (
          <button
            key={value}
            type="button"
            aria-label={label}
            aria-pressed={manual.takesTurns ? undefined : held === value}
            aria-disabled={move?.done}
            onPointerDown={() => manual.takesTurns || manual.act(value)}
            onClick={() => manual.act(value)}
          >
            {scene === "bandits" ? i + 1 : label}
          </button>
        ))}
      </fieldset>
      <div class="outcome">
        <p role="status">
          {move?.done
            ? `${sentence(move.ending)} Your return: ${brief(move.return)}. The agent's: ${brief(move.agentReturn)}.`
            : advice}
        </p>
        {move?.done && <Button onClick={onAgain}>Try again</Button>}
      </div>
    </>
  );
}
