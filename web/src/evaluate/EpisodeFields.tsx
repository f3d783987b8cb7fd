import type { JSX } from "preact";
import { MAX_SEED, type Settings } from "../protocol/messages";
import { formNumber, WholeNumber } from "../ui/controls";

/** The fields of a form that say which episodes are played. */
export function EpisodeFields({ mimics, usual = 100_000 }: { mimics: boolean; usual?: number }): JSX.Element {
  return (
    <>
      <div class="row fill">
        {/* A character's step costs some thousand times a cart's. */}
        <WholeNumber
          key={`${mimics} ${usual}`}
          label="Episodes"
          name="episodes"
          min={1}
          initial={mimics ? 32 : usual}
        />
        <WholeNumber label="Seed" name="seed" min={0} max={MAX_SEED} initial={0} />
      </div>
      <div class="row fill">
        <WholeNumber label="Episode length" name="length" min={1} placeholder="default" />
        <WholeNumber label="Action repeat" name="repeat" min={1} initial={1} />
      </div>
    </>
  );
}

/** Reads those fields, and the checkboxes "stochastic", "keep" and "record" where the form has them. */
export function readSettings(form: HTMLFormElement): Settings {
  const ticked = (name: string): boolean => new FormData(form).has(name);
  return {
    episodes: formNumber(form, "episodes"),
    seed: formNumber(form, "seed"),
    episode_length: formNumber(form, "length"),
    action_repeat: formNumber(form, "repeat"),
    stochastic: ticked("stochastic"),
    per_episode: ticked("keep"),
    record: ticked("record"),
  };
}
