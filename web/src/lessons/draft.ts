// What has been typed outlasts its dialog and a reload.
import { useState } from "preact/hooks";
import { keep, kept } from "../kept";
import { settingOf, shownIn } from "./catalogue";
import type { Lesson, Link, Setup } from "./protocol";
import type { Visit } from "./visit";

/** A text that this browser keeps under the given name. */
export function useKeptText(name: string): [string, (text: string) => void] {
  const key = `rollscope.lessons.${name}`;
  const [text, setText] = useState(() => kept(key));
  function write(text: string): void {
    keep(key, text);
    setText(text);
  }
  return [text, write];
}

/** The fields of "Make a lesson". */
export interface Draft {
  title: string;
  question: string;
  shown: string[];
  hideText: boolean;
  ownSeed: boolean;
  setup: Setup;
}

interface Stored extends Draft {
  /** The set-up of the page behind the editor, at the last edit. */
  behind: Setup;
}

/** The editor's seed and settings, but for those that have since been changed on the page. */
function merged(lesson: Lesson, { setup: edited, behind }: Stored, now: Setup): Setup {
  const settings = lesson.controls.map((control) => {
    const untouched = settingOf(now, control) === settingOf(behind, control);
    return [control.key, settingOf(untouched ? edited : now, control)];
  });
  return { ...now, seed: now.seed === behind.seed ? edited.seed : now.seed, settings: Object.fromEntries(settings) };
}

const blankDraft = (lesson: Lesson, link: Link, setup: Setup): Draft => ({
  title: link.title ?? lesson.title,
  question: link.question ?? lesson.question,
  shown: link.shown ?? shownIn(lesson, link).filter((key) => key !== "seed"),
  hideText: !!link.hideText,
  ownSeed: !!link.ownSeed,
  setup,
});

/** Each lesson has a draft, and so has each lecturer's link to it. `discard` is absent until something is edited. */
export function useDraft({ lesson, link, setup }: Visit): {
  draft: Draft;
  edit(changes: Partial<Draft>): void;
  discard?(): void;
} {
  const source = JSON.stringify([lesson.id, link.title, link.question, link.shown, link.hideText]);
  const [text, setText] = useKeptText(`draft-v1.${source}`);
  const stored: Stored | undefined = text ? JSON.parse(text) : undefined;
  const draft = stored ? { ...stored, setup: merged(lesson, stored, setup) } : blankDraft(lesson, link, setup);
  return {
    draft,
    edit: (changes) => setText(JSON.stringify({ ...draft, ...changes, behind: setup } satisfies Stored)),
    discard: stored && (() => setText("")),
  };
}
