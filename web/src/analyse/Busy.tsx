import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Stage } from "../protocol/view";
import { Button } from "../ui/controls";
import { Card, Meter } from "../ui/parts";
import { paceMeter } from "../ui/work";

/** Work that ends sooner than this shows nothing. */
const QUICK_MS = 600;

interface Props {
  stage?: Stage;
  where: string;
  onCancel?(): void;
}

/** The progress of the work in hand. */
export function Busy({ stage, where, onCancel }: Props): JSX.Element | null {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), QUICK_MS);
    return () => clearTimeout(timer);
  }, []);
  const meter = useMemo(paceMeter, [stage?.stage]);
  const work = useMemo(() => meter(stage?.done ?? 0, stage?.total ?? 0), [stage]);
  if (!slow) return null;
  return (
    <div class="busy">
      <Card
        title="Analysing"
        note={stage ? `${stage.stage}, ${where}` : where}
        actions={onCancel && <Button onClick={onCancel}>Cancel</Button>}
      >
        <Meter label="Analysis" unit={stage?.stage === "reading" ? "bytes" : undefined} work={work} />
      </Card>
    </div>
  );
}
