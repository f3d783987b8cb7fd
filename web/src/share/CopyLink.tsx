import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Copyable } from "../ui/Copyable";
import { Button } from "../ui/controls";
import { QR } from "../ui/QR";
import { core } from "./subject";

/** A link to copy or to scan. */
export function CopyLink({ label, url }: { label: string; url: string }): JSX.Element {
  const [scanning, setScanning] = useState(false);
  return (
    <div class="stack tight">
      <Copyable label={label} text={url}>
        <Button look="quiet" expanded={scanning} onClick={() => setScanning(!scanning)}>
          QR code
        </Button>
      </Copyable>
      {scanning && <QR text={url} encode={async (text) => (await core.request("qr", { text }).result).body} />}
    </div>
  );
}
