import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { download } from "../ui/download";
import { Notice } from "../ui/parts";
import type { Answer } from "../ui/useAnswer";
import type { Made } from "./usePaper";

/** Saves the file that is shown. Pressed while that is being made anew, it waits, so an edit is never missed. */
export function Save({ file, format }: { file: Answer<Made>; format: string }): JSX.Element {
  const [wanted, setWanted] = useState(false);
  useEffect(() => {
    if (!wanted || file.busy) return;
    setWanted(false);
    if (file.current) download(file.current.name, file.current.data);
  }, [wanted, file]);
  return (
    <Button look="primary" icon="download" disabled={!!file.failure} onClick={() => setWanted(true)}>
      Download {format}
    </Button>
  );
}

export function Remarks({ error, warnings = [] }: { error?: string; warnings?: string[] }): JSX.Element {
  return (
    <>
      {error && <Notice error>{error}</Notice>}
      {warnings.length > 0 && (
        <Notice>
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
    </>
  );
}
