import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { Button } from "./controls";
import { plural } from "./format";
import { useCopy } from "./useCopy";

interface Props {
  label: string;
  text: string;
  /** A newer text is on its way. A press of Copy waits for it. */
  stale?: boolean;
  /** Goes beside the length. */
  children?: ComponentChildren;
}

/** A text with its length, and a button that copies it. */
export function Copyable({ label, text, stale, children }: Props): JSX.Element {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const { copy, copied } = useCopy(field, text, stale);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="with-button">
        <input id={id} ref={field} type="text" readOnly value={text} onFocus={(e) => e.currentTarget.select()} />
        <Button look="primary" icon={copied ? "check" : "copy"} onClick={copy}>
          Copy
        </Button>
      </div>
      <div class="copy-note">
        <p class="hint" role="status">
          {plural(text.length, "character")}
          {copied !== undefined && (copied ? " · Copied" : " · Selected: copy it with your keyboard")}
        </p>
        {children}
      </div>
    </div>
  );
}
