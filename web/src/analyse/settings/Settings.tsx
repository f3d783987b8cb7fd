import type { JSX } from "preact";
import type { Section } from "../../protocol/view";
import { count } from "../../ui/format";
import type { Desk } from "../desk";
import { Axes, Lines, References, Smoothing } from "./Curves";
import { Fold } from "./Fold";
import { Grouping } from "./Grouping";
import { Metrics } from "./Metrics";
import { LabBaseline, Scoring } from "./Scoring";

/** The settings that bear on a section. */
export function Settings({ desk, section }: { desk: Desk; section: Section }): JSX.Element {
  const references = desk.view.references?.length;
  return (
    <div class="side-scroll">
      {section === "curves" && (
        <>
          <Fold title="Metrics" open>
            <Metrics desk={desk} />
          </Fold>
          <Fold title="Smoothing" open>
            <Smoothing desk={desk} />
          </Fold>
          <Fold title="Across seeds" open>
            <Lines desk={desk} />
          </Fold>
          <Fold title="Axes">
            <Axes desk={desk} />
          </Fold>
          <Fold title="Reference lines" note={references ? count(references) : undefined}>
            <References desk={desk} />
          </Fold>
        </>
      )}
      {section === "compare" && (
        <Fold title="Scoring" open>
          <Scoring desk={desk} />
        </Fold>
      )}
      {section === "lab" ? (
        <Fold title="Baseline" open>
          <LabBaseline desk={desk} />
        </Fold>
      ) : (
        <Fold key={section === "curves"} title="Grouping" open={section !== "curves"}>
          <Grouping desk={desk} />
        </Fold>
      )}
    </div>
  );
}
