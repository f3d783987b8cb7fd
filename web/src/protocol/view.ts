// A view of some logs, and the requests that take one. docs/views.md describes each field.
import type { Figure, Span } from "./data";
import type { Report, RunList, Selection, View } from "./go/analysis";
import type * as go from "./go/protocol";

export type {
  Choice as Offer,
  Correction,
  GroupRow,
  LabRow as Lab,
  Reference,
  RunList,
  RunRow,
  Style,
  View,
} from "./go/analysis";
export type { Cell, Table as ResultTable } from "./go/chart";

/** The metric that stands for each run's detected return. */
export const RETURN = "(return)";

export type Section = NonNullable<View["section"]>;
export type Stage = go.AnalyzeProgress;

/** A grid of panels with one legend. */
export interface Plate<Numbers = Float64Array> extends Omit<go.Plate, "figures"> {
  figures: Figure<Numbers>[];
}

export interface Drawing<Numbers = Float64Array> extends Omit<go.Drawing, "plates"> {
  plates: Plate<Numbers>[];
}

declare module "./messages" {
  interface Requests {
    /** Checks the saved view that is the request's data. */
    view: Exchange<Empty, View>;
    runs: Exchange<go.ViewRequest, RunList, Stage>;
    select: Exchange<go.ViewRequest, Selection, Stage>;
    draw: Exchange<go.ViewRequest, Drawing<Span>, Stage>;
    report: Exchange<go.ViewRequest, Report, Stage>;
    follow: Exchange<go.FollowRequest, go.FollowResult, Stage>;
  }
}
