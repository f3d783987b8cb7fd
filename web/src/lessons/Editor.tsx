// "Make a lesson": the lecturer's set-up and question become a link, a QR code and a frame.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isLocal } from "../share/page";
import { Copyable } from "../ui/Copyable";
import { Button, Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/parts";
import { QR } from "../ui/QR";
import { useAddress } from "./address";
import { useDraft } from "./draft";
import type { Link, Setup } from "./protocol";
import { SEED_RANGE, Seed, Setting } from "./Settings";
import { type DialogProps, encodeQR, TextField } from "./Sharing";

const unlessStock = (text: string, stock: string): string | undefined => (text === stock ? undefined : text);

export function Editor({ visit, onClose }: DialogProps): JSX.Element {
  const { lesson, link } = visit;
  const { draft, edit, discard } = useDraft(visit);
  const { setup, title, question, shown, hideText, ownSeed } = draft;
  const [badSeed, setBadSeed] = useState(false);
  const onChange = (setup: Setup): void => edit({ setup });
  // Whoever opens a lecturer's link may be a student, so what it hides stays hidden.
  const open = (key: string): boolean => link.shown?.includes(key) ?? true;
  const offer = (key: string, label: string): JSX.Element => (
    <Check
      label={`Show ${label}`}
      checked={shown.includes(key)}
      onChange={(checked) => edit({ shown: checked ? [...shown, key] : shown.filter((other) => other !== key) })}
    />
  );
  const made: Link = {
    setup,
    shown,
    hideText,
    ownSeed,
    title: unlessStock(title, lesson.title),
    question: unlessStock(question, lesson.question),
  };
  return (
    <Dialog title="Make a lesson" wide onClose={onClose}>
      <div class="editor">
        <div class="stack snug">
          <TextField label="Title" limit={120} value={title} onChange={(title) => edit({ title })} />
          <TextField
            label="Question"
            limit={1000}
            rows={2}
            value={question}
            onChange={(question) => edit({ question })}
          />
          {!link.hideText && (
            <Check
              label="Show the lesson's text, which gives its answer"
              checked={!hideText}
              onChange={(show) => edit({ hideText: !show })}
            />
          )}
          {open("seed") && (
            <Check
              label="Give each student a seed of their own"
              checked={ownSeed}
              onChange={(ownSeed) => edit({ ownSeed })}
            />
          )}
          <p class="hint">
            Students start from these settings, and can change only those that you show.
            {link.shown && " Whatever this lesson's link hides stays hidden."}
          </p>
          <div class="offers">
            {open("seed") && [
              ownSeed ? (
                <p key="seed">A seed drawn at random</p>
              ) : (
                <Seed key="seed" {...{ setup, onChange }} onTyping={(valid) => setBadSeed(!valid)} />
              ),
              offer("seed", "“Seed”"),
            ]}
            {lesson.controls
              .filter(({ key }) => open(key))
              .map((control) => [
                <Setting key={control.key} {...{ control, setup, onChange }} immediate />,
                offer(control.key, `“${control.label}”`),
              ])}
            {lesson.grid?.editable &&
              open("grid") && [
                <p key="grid">The grid, as you have drawn it</p>,
                offer("grid", "the tools to redraw it"),
              ]}
          </div>
          <div>
            <Button look="quiet" icon="restart" disabled={!discard} onClick={discard}>
              Discard my edits
            </Button>
          </div>
        </div>
        {badSeed ? <Notice error>{SEED_RANGE}</Notice> : <Outputs link={made} title={title || lesson.title} />}
      </div>
    </Dialog>
  );
}

function Outputs({ link, title }: { link: Link; title: string }): JSX.Element {
  const { value: address, busy, failure } = useAddress(link);
  return (
    <div class="stack snug" aria-busy={busy}>
      {failure && <Notice error>{failure}</Notice>}
      {address && !failure && (
        <>
          <Copyable label="Link" text={address} stale={busy} />
          {isLocal(address) && (
            <Notice>
              This address opens only on your own computer. For a class, make the lesson on a hosted copy of the page.
            </Notice>
          )}
          <QR text={address} encode={encodeQR} saveAs="lesson.svg" />
          <Copyable label="For a course page" text={frameOf(address, title)} stale={busy} />
          <a href={address} target="_blank" rel="noopener">
            Open it as a student would
          </a>
        </>
      )}
    </div>
  );
}

/** The browser writes the element, and so escapes the lecturer's title. */
function frameOf(src: string, title: string): string {
  const frame = { src, title, width: "100%", height: "820", allowFullscreen: true };
  return Object.assign(document.createElement("iframe"), frame).outerHTML;
}
