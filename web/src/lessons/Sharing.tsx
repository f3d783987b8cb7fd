// The student's hand-in, the code for a room to scan, and what they share with the editor.
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { Copyable } from "../ui/Copyable";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Notice } from "../ui/parts";
import { QR } from "../ui/QR";
import { useAddress } from "./address";
import { useKeptText } from "./draft";
import { ask } from "./protocol";
import type { Visit } from "./visit";

export interface DialogProps {
  visit: Visit;
  onClose(): void;
}

export const encodeQR = (text: string) => ask("lesson_qr", { text });

export function HandIn({ visit, onClose }: DialogProps): JSX.Element {
  const [name, setName] = useKeptText("name");
  const { run, lesson, training } = visit;
  const { steps = 0, hash = "", done } = run?.progress ?? {};
  const address = useAddress({ ...visit.toLink(), run: { name, steps, hash, points: run?.points ?? [] } });
  const stale = address.busy || training;
  return (
    <Dialog title="Hand in your run" onClose={onClose}>
      <p>
        This link reproduces your run exactly, on any machine: seed {run?.setup.seed}, {count(steps)} {lesson.unit}.
        Nothing is sent anywhere until you pass it on.
      </p>
      {!done && <Notice>The run has not finished. You can manual it in as it is, or close this and play on.</Notice>}
      <TextField label="Your name" limit={80} value={name} onChange={setName} />
      <div aria-busy={stale}>
        {address.failure && <Notice error>{address.failure}</Notice>}
        {address.value && !address.failure && <Copyable label="Link" text={address.value} stale={stale} />}
      </div>
    </Dialog>
  );
}

export function Join({ visit, onClose }: DialogProps): JSX.Element {
  const link = { ...visit.toLink(), ghosts: undefined, givenGrid: undefined, ownSeed: visit.link.ownSeed };
  const { current, failure } = useAddress(link);
  return (
    <Dialog title="Scan to open this lesson" onClose={onClose}>
      {failure && <Notice error>{failure}</Notice>}
      <div class="join">{current && <QR text={current} encode={encodeQR} />}</div>
    </Dialog>
  );
}

export function TextField(props: {
  label: string;
  limit: number;
  rows?: number;
  value: string;
  onChange(text: string): void;
}) {
  const id = useId();
  const field = {
    id,
    value: props.value,
    maxLength: props.limit,
    onInput: (event: { currentTarget: { value: string } }) => props.onChange(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      {props.rows ? <textarea class="writing" rows={props.rows} {...field} /> : <input type="text" {...field} />}
    </div>
  );
}
