import type { Control, Lesson, Link, Setup, Value } from "./protocol";

/** The files of core/lesson/lessons, which build-lessons.mjs bundles so that a lesson shows before its worker runs. */
declare const LESSONS: Lesson[];

export const lessons = LESSONS;

export const lessonCalled = (id: string): Lesson | undefined => lessons.find((lesson) => lesson.id === id);

export const settingOf = (setup: Setup, control: Control): Value => setup.settings?.[control.key] ?? control.default;

export const changed = (setup: Setup, settings: Record<string, Value>): Setup => ({
  ...setup,
  settings: { ...setup.settings, ...settings },
});

/** Equal for set-ups that differ in their seeds at most. */
export const recipeOf = (lesson: Lesson, setup: Setup): string =>
  JSON.stringify([lesson.controls.map((control) => settingOf(setup, control)), setup.grid ?? lesson.grid?.rows]);

/** Empty in a lesson that has only one task. */
export const taskOf = (lesson: Lesson, setup: Setup): string =>
  lesson.controls
    .map((control) => control.choices?.find(({ value }) => value === settingOf(setup, control))?.task ?? "")
    .join("");

export const sameSetup = (lesson: Lesson, a: Setup, b: Setup): boolean =>
  a.seed === b.seed && recipeOf(lesson, a) === recipeOf(lesson, b);

/** What the student may change: the keys of controls, "seed" and "grid". */
export const shownIn = (lesson: Lesson, link: Pick<Link, "shown">): string[] =>
  link.shown ?? [
    ...lesson.controls.filter(({ shown }) => shown).map(({ key }) => key),
    ...(lesson.grid?.editable ? ["grid"] : []),
    "seed",
  ];

/** The other side of the change that the lesson invites, as far as its controls are on show. */
export function invitedIn(lesson: Lesson, link: Pick<Link, "shown">, setup: Setup): Setup | undefined {
  const { controls, contrast = {} } = lesson;
  const invited = controls.filter(({ key }) => key in contrast && shownIn(lesson, link).includes(key));
  return [contrast, {}]
    .map((side: Record<string, Value>) => invited.map(({ key, default: value }) => [key, side[key] ?? value]))
    .map((settings) => changed(setup, Object.fromEntries(settings)))
    .find((other) => recipeOf(lesson, other) !== recipeOf(lesson, setup));
}
