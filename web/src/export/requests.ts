// What the core and the export module (wasm/export) answer. Each of the module's requests has a document as its data.
import type { Stage, View } from "../protocol/view";

export type Layout = NonNullable<View["export"]>;

export interface Panel {
  id: string;
  title: string;
  x: string;
  y: string;
}

/** A figure or a table. Its files are named by its stem and an extension. */
export interface Item {
  id: string;
  title: string;
  stem: string;
  caption: string;
  panels?: Panel[];
}

export interface Contents {
  figures: Item[];
  tables: Item[];
  warnings: string[];
}

interface Made {
  warnings: string[];
}

declare module "../protocol/messages" {
  interface Requests {
    document: Exchange<{ source: string; view: View; hashes: boolean }, Empty, Stage>;
    contents: Exchange<Empty, Contents>;
    export: Exchange<{ name: string; layout?: Layout }, Made>;
    /** Adds its graphs to the zip of a run. */
    graphs: Exchange<{ zip: number }, Empty>;
    /** A zip of every file. */
    "export-all": Exchange<{ layout?: Layout }, Made, Omit<Stage, "stage">>;
  }
}
