import type { JSX } from "preact";
import { Button } from "../ui/controls";
import { plural, seconds } from "../ui/format";
import { Notice } from "../ui/parts";
import { type Companion, companions } from "./files";
import type { Motions, Opened } from "./useMotions";

const SHOWN = 5;

/** The first few names, and how many more there are. */
export const someNames = (names: string[]): string =>
  names.slice(0, SHOWN).join(", ") + (names.length > SHOWN ? ` and ${names.length - SHOWN} more` : "");

export const clipNames = (opened?: Opened): string[] => opened?.clips.map(({ trajectory }) => trajectory.name) ?? [];

export function aboutClip({ trajectory, frames, cycle }: Opened["clips"][number]): string {
  const step = trajectory.stepSeconds;
  const repeats = cycle > 0 ? `, which repeats every ${seconds(cycle * step)}` : "";
  return `${plural(frames, "frame")} or ${seconds((frames - 1) * step)}${repeats}`;
}

/** The files that go with the opened motions, and what reading them found. */
export function MotionNotes({ motions }: { motions: Motions }): JSX.Element {
  const { opened, faults, reading } = motions;
  const lines = (texts: string[]): JSX.Element[] => [
    ...texts.slice(0, SHOWN).map((text) => <p key={text}>{text}</p>),
    ...(texts.length > SHOWN ? [<p key="">And {texts.length - SHOWN} more.</p>] : []),
  ];
  return (
    <>
      {(Object.entries(companions) as [Companion, string][]).map(
        ([role, label]) =>
          opened?.files[role] && (
            <p key={role} class="companion hint">
              {label}: {opened.files[role].name}
              <Button
                look="quiet"
                icon="bin"
                label={`Remove the ${label.toLowerCase()}`}
                onClick={() => motions.without(role)}
              />
            </p>
          ),
      )}
      {reading && (
        <p class="hint" role="status">
          Reading…
        </p>
      )}
      {faults.length > 0 && <Notice error>{lines(faults)}</Notice>}
      {!!opened?.notices.length && <Notice>{lines(opened.notices)}</Notice>}
    </>
  );
}
