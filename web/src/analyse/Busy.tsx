import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Stage } from "../protocol/view";
import { Button } from "../ui/controls";
import { Card, Meter } from "../ui/parts";
import { paceMeter } from "../ui/work";

/** The progress of the work in hand. The style sheet holds it back a moment, so that quick work shows nothing. */
export function Busy({ stage, where, onCancel }: { stage?: Stage; where: string; onCancel?(): void }): JSX.Element {
  const meter = useMemo(paceMeter, [stage?.stage]);
  const work = useMemo(() => meter(stage?.done ?? 0, stage?.total ?? 0), [stage]);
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
