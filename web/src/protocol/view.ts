// A view of some logs, and the requests that take one. docs/reference/views.md describes each field.
import type { Figure, Span } from "./data";
import type { Report, RunList } from "./go/analysis";
import type * as go from "./go/protocol";
import type { Indices } from "./go/runset";
import type { View } from "./go/view";

export type { RunList, RunRow } from "./go/analysis";
export type { Cell, Table as ResultTable } from "./go/chart";
export type { Row as Lab } from "./go/lab";
export type { Choice as Offer, GroupRow } from "./go/runset";
export type { Correction, Reference, Style, View } from "./go/view";

/** The metric that stands for each run's detected return. */
export const RETURN = "(return)";

/** The key of the brush on what a sweep's trials are ranked by. */
export const SCORE_AXIS = "(score)";

export type Section = NonNullable<View["section"]>;
export type Stage = go.AnalyzeProgress;

/** A grid of panels with one legend. */
export interface Plate<Numbers = Float64Array> extends Omit<go.Grid, "figures"> {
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
    select: Exchange<go.ViewRequest, Indices, Stage>;
    draw: Exchange<go.ViewRequest, Drawing<Span>, Stage>;
    report: Exchange<go.ViewRequest, Report, Stage>;
    follow: Exchange<go.FollowRequest, go.FollowResult, Stage>;
  }
}
