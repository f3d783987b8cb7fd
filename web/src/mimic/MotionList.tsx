import type { JSX } from "preact";
import { Button, Choice } from "../ui/controls";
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

const CHARACTERS = [
  { value: "humanoid", label: "humanoid: DeepMimic's 13 bodies" },
  { value: "smpl", label: "smpl: InsActor's 18 bodies" },
];

/** Chooses among the shipped characters, unless a character's file is open. */
export function CharacterChoice({ motions }: { motions: Motions }): JSX.Element | null {
  const { opened } = motions;
  if (!opened || opened.files.character) return null;
  const automatic = opened.files.shipped ? "Automatic" : `Automatic: ${opened.rest.name}`;
  return (
    <Choice
      label="Character"
      value={opened.files.shipped ?? ""}
      options={[{ value: "", label: automatic }, ...CHARACTERS]}
      onChange={motions.choose}
    />
  );
}

/** Which joint of its file each body follows, if a clip was retargeted. */
export function JointMatch({ clip }: { clip?: Opened["clips"][number] }): JSX.Element | null {
  if (!clip?.match) return null;
  return (
    <details class="hint">
      <summary>Joints matched in {clip.trajectory.name}</summary>
      {clip.match.map(({ body, joint }) => (
        <p key={body}>
          {body} follows {joint}
        </p>
      ))}
    </details>
  );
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
