import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { plural } from "../ui/format";
import { copyField } from "./copy";
import { QR } from "./QR";
import { core } from "./subject";

/** A link with its length, to copy or to scan. */
export function CopyLink({ label, url }: { label: string; url: string }): JSX.Element {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const [tried, setTried] = useState<{ url: string; copied: boolean }>();
  const [scanning, setScanning] = useState(false);
  const copied = tried?.url === url ? tried.copied : undefined;
  function copy(): void {
    const button = document.activeElement as HTMLElement | null;
    const copied = !!field.current && copyField(field.current);
    if (copied) button?.focus();
    setTried({ url, copied });
  }
  return (
    <div class="stack tight">
      <div class="field">
        <label for={id}>{label}</label>
        <div class="copy-link">
          <input id={id} ref={field} type="text" readOnly value={url} onFocus={(e) => e.currentTarget.select()} />
          <Button look="primary" icon={copied ? "check" : "copy"} onClick={copy}>
            Copy
          </Button>
        </div>
      </div>
      <div class="copy-note">
        <p class="hint" role="status">
          {plural(url.length, "character")}
          {copied !== undefined && (copied ? " · Copied" : " · Selected: copy it with your keyboard")}
        </p>
        <Button look="quiet" expanded={scanning} onClick={() => setScanning(!scanning)}>
          QR code
        </Button>
      </div>
      {scanning && <QR core={core} text={url} />}
    </div>
  );
}
