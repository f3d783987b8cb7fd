// The dialogs that make links: the lecturer's editor, the student's hand-in, and the code for a room to scan.
import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { copyField } from "../share/copy";
import { isLocal } from "../share/page";
import { Button, Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/download";
import { count, plural } from "../ui/format";
import { Notice } from "../ui/parts";
import { addressOf } from "./address";
import { shownIn } from "./catalogue";
import { ask, type Link, type Setup } from "./protocol";
import { Seed, Setting } from "./Settings";
import type { Session } from "./session";
import { useAnswer } from "./store";

interface Props {
  session: Session;
  onClose(): void;
}

const useAddress = (link: Link) =>
  useAnswer(link, async (link) => addressOf((await ask("lesson_link", { link })).fragment));

export function Editor({ session, onClose }: Props): JSX.Element {
  const { lesson, link } = session;
  const [setup, onChange] = useState<Setup>(session.setup);
  const [title, setTitle] = useState(link.title ?? lesson.title);
  const [question, setQuestion] = useState(link.question ?? lesson.question);
  const [shown, setShown] = useState(shownIn(lesson, link).filter((key) => link.shown || key !== "seed"));
  const [hideText, setHideText] = useState(!!link.hideText);
  const [ownSeed, setOwnSeed] = useState(!!link.ownSeed);
  const unlessStock = (text: string, stock: string): string | undefined => (text === stock ? undefined : text);
  const address = useAddress({
    setup,
    shown,
    hideText,
    ownSeed,
    title: unlessStock(title, lesson.title),
    question: unlessStock(question, lesson.question),
  });
  const offer = (key: string, label: string): JSX.Element => (
    <Check
      label={`Show ${label}`}
      checked={shown.includes(key)}
      onChange={(checked) => setShown(checked ? [...shown, key] : shown.filter((other) => other !== key))}
    />
  );
  return (
    <Dialog title="Make a lesson" wide onClose={onClose}>
      <div class="editor">
        <div class="stack snug">
          <Writing label="Title" limit={120} value={title} onChange={setTitle} />
          <Writing label="Question" limit={1000} rows={2} value={question} onChange={setQuestion} />
          <Check
            label="Show the lesson's text, which gives its answer"
            checked={!hideText}
            onChange={(show) => setHideText(!show)}
          />
          <Check label="Give each student a seed of their own" checked={ownSeed} onChange={setOwnSeed} />
          <p class="hint">Students start from these settings, and can change only those that you show.</p>
          <div class="offers">
            {ownSeed ? <p>A seed drawn at random</p> : <Seed {...{ setup, onChange }} />}
            {offer("seed", "“Seed”")}
            {lesson.controls.map((control) => [
              <Setting key={control.key} {...{ control, setup, onChange }} />,
              offer(control.key, `“${control.label}”`),
            ])}
            {lesson.grid?.editable && [
              <p key="grid">The grid, as you have drawn it</p>,
              offer("grid", "the tools to redraw it"),
            ]}
          </div>
        </div>
        <div class="stack snug" aria-busy={address.stale}>
          {address.failure && <Notice error>{address.failure}</Notice>}
          {address.value && (
            <>
              <Copyable label="Link" text={address.value} />
              {isLocal(address.value) && (
                <Notice>
                  This address opens only on your own computer. For a class, make the lesson on a hosted copy of the
                  page.
                </Notice>
              )}
              <Code text={address.value} savable />
              <Copyable label="For a course page" text={frameOf(address.value, title || lesson.title)} />
              <a href={address.value} target="_blank" rel="noopener">
                Open it as a student would
              </a>
            </>
          )}
        </div>
      </div>
    </Dialog>
  );
}

/** The browser writes the element, and so escapes the lecturer's title. */
function frameOf(src: string, title: string): string {
  const frame = { src, title, width: "100%", height: "820", allowFullscreen: true };
  return Object.assign(document.createElement("iframe"), frame).outerHTML;
}

export function HandIn({ session, onClose }: Props): JSX.Element {
  const [name, setName] = useState("");
  const { run, lesson, training } = session;
  const { steps = 0, hash = "", done } = run?.progress ?? {};
  const address = useAddress({ ...session.toLink(), run: { name, steps, hash, points: run?.points ?? [] } });
  return (
    <Dialog title="Hand in your run" onClose={onClose}>
      <p>
        This link reproduces your run exactly, on any machine: seed {run?.setup.seed}, {count(steps)} {lesson.unit}.
        Nothing is sent anywhere until you pass it on.
      </p>
      {!done && <Notice>The run has not finished. You can hand it in as it is, or close this and play on.</Notice>}
      <Writing label="Your name" limit={80} value={name} onChange={setName} />
      <div aria-busy={address.stale || training}>
        {address.failure && <Notice error>{address.failure}</Notice>}
        {address.value && <Copyable label="Link" text={address.value} />}
      </div>
    </Dialog>
  );
}

export function Join({ session, onClose }: Props): JSX.Element {
  const { value, failure } = useAddress({ ...session.toLink(), ghosts: undefined, ownSeed: session.link.ownSeed });
  return (
    <Dialog title="Scan to open this lesson" onClose={onClose}>
      {failure && <Notice error>{failure}</Notice>}
      {value && <Code text={value} />}
    </Dialog>
  );
}

function Writing(props: { label: string; limit: number; rows?: number; value: string; onChange(text: string): void }) {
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

function Copyable({ label, text }: { label: string; text: string }): JSX.Element {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<{ text: string; outcome: string }>();
  function copy(): void {
    const button = document.activeElement as HTMLElement | null;
    const done = input.current && copyField(input.current);
    if (done) button?.focus();
    setCopied({ text, outcome: done ? "Copied." : "Selected: copy it with your keyboard." });
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="copyable">
        <input id={id} ref={input} type="text" readOnly value={text} onFocus={(e) => e.currentTarget.select()} />
        <Button icon="copy" onClick={copy}>
          Copy
        </Button>
      </div>
      <p class="hint">
        {plural(text.length, "character")}. <span role="status">{copied?.text === text && copied.outcome}</span>
      </p>
    </div>
  );
}

/** Dark on white in either theme, since some readers take no other. */
function Code({ text, savable }: { text: string; savable?: boolean }): JSX.Element | null {
  const { value, failure } = useAnswer(text, (text) => ask("lesson_qr", { text }));
  const picture = useRef<SVGSVGElement>(null);
  if (!value) return failure ? <Notice>{failure}</Notice> : null;
  const { size, path } = value;
  const save = (): void => download("lesson.svg", new XMLSerializer().serializeToString(picture.current as Node));
  return (
    <div class={savable ? "code" : "code large"}>
      <svg ref={picture} role="img" aria-label="QR code of the link" viewBox={`0 0 ${size} ${size}`}>
        <rect width={size} height={size} fill="#fff" />
        <path d={path} fill="#000" shape-rendering="crispEdges" />
      </svg>
      {savable && (
        <Button icon="download" onClick={save}>
          Save the code
        </Button>
      )}
    </div>
  );
}
