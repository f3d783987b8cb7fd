import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Button, Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Tabs } from "../ui/Tabs";
import { FilePane } from "./FilePane";
import { LinkPane } from "./LinkPane";
import { ShortPane } from "./ShortPane";
import { core, type Subject } from "./subject";

const ways = [
  { value: "link", label: "Link" },
  { value: "file", label: "HTML file" },
  { value: "short", label: "Short link" },
] as const;

/** Opens the Share dialog on what `subject` returns at that moment. */
export function ShareButton({ subject }: { subject: () => Subject }): JSX.Element {
  const [shared, setShared] = useState<Subject>();
  const [way, setWay] = useState<(typeof ways)[number]["value"]>("link");
  const [more, setMore] = useState(false);
  const adding = shared?.more && <Check label={shared.more} checked={more} onChange={setMore} />;
  function close(): void {
    setShared(undefined);
    core.close(); // which ends its work, and frees what a large payload took
  }
  return (
    <>
      <Button look="quiet" icon="share" onClick={() => setShared(subject())}>
        Share
      </Button>
      {shared && (
        <Dialog title={`Share this ${shared.kind}`} onClose={close}>
          <Tabs label="Way to share" value={way} options={ways} onChange={setWay} />
          {way === "link" && <LinkPane subject={shared} />}
          {way === "file" && (
            <FilePane subject={shared} more={more}>
              {adding}
            </FilePane>
          )}
          {way === "short" && (
            <ShortPane subject={shared} more={more}>
              {adding}
            </ShortPane>
          )}
        </Dialog>
      )}
    </>
  );
}
