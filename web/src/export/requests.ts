// What the core and the export module (wasm/export) answer. Each of the module's requests has a document as its data.
import type { Layout } from "../protocol/go/chart";
import type { Paper as Contents } from "../protocol/go/paper";
import type { ViewRequest } from "../protocol/go/protocol";
import type { Stage } from "../protocol/view";

export type { Item, Panel } from "../protocol/go/paper";
export type { Contents, Layout };

interface Made {
  warnings: string[];
}

declare module "../protocol/messages" {
  interface Requests {
    document: Exchange<ViewRequest, Empty, Stage>;
    contents: Exchange<Empty, Contents>;
    export: Exchange<{ name: string; layout?: Layout }, Made>;
    /** Adds its graphs to the zip of a run. */
    graphs: Exchange<{ zip: number }, Empty>;
    /** A zip of every file. */
    "export-all": Exchange<{ layout?: Layout }, Made, Omit<Stage, "stage">>;
  }
}
