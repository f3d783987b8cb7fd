import type { JSX } from "preact";
import type { Section } from "../../protocol/view";
import { count } from "../../ui/format";
import type { Analysis } from "../analysis";
import { Axes, Lines, References, Smoothing } from "./Curves";
import { Fold } from "./Fold";
import { Grouping } from "./Grouping";
import { Metrics } from "./Metrics";
import { LabBaseline, RankBy, Resampling, Scoring } from "./Scoring";

/** The settings that bear on a section. */
export function Settings({ analysis, section }: { analysis: Analysis; section: Section }): JSX.Element {
  const references = analysis.view.references?.length;
  return (
    <div class="side-scroll">
      {section === "curves" && (
        <>
          <Fold title="Metrics" open>
            <Metrics analysis={analysis} />
          </Fold>
          <Fold title="Smoothing" open>
            <Smoothing analysis={analysis} />
          </Fold>
          <Fold title="Across seeds" open>
            <Lines analysis={analysis} />
          </Fold>
          <Fold title="Axes">
            <Axes analysis={analysis} />
          </Fold>
          <Fold title="Reference lines" note={references ? count(references) : undefined}>
            <References analysis={analysis} />
          </Fold>
        </>
      )}
      {(section === "compare" || section === "sweep") && (
        <Fold title="Scoring" open>
          {section === "sweep" && <RankBy analysis={analysis} />}
          <Scoring analysis={analysis} />
          {section === "compare" && <Resampling analysis={analysis} />}
        </Fold>
      )}
      {section === "lab" ? (
        <Fold title="Baseline" open>
          <LabBaseline analysis={analysis} />
        </Fold>
      ) : (
        <Fold key={section === "curves"} title="Grouping" open={section !== "curves"}>
          <Grouping analysis={analysis} />
        </Fold>
      )}
    </div>
  );
}
