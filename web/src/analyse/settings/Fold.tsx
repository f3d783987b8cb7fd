import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface FoldProps {
  title: string;
  note?: string;
  /** How it starts. */
  open?: boolean;
  children: ComponentChildren;
}

/** A part of a side panel. Its content exists only while it is open. */
export function Fold({ title, note, open: first = false, children }: FoldProps): JSX.Element {
  const [open, setOpen] = useState(first);
  return (
    <details class="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span>{title}</span>
        {note && <span class="hint">{note}</span>}
      </summary>
      {open && <div class="stack tight">{children}</div>}
    </details>
  );
}
