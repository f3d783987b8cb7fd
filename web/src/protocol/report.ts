// The parts of core/analysis's Report that the page and its tests read.
import type { Float } from "../ui/format";

export interface Report {
  import: Import;
  runs: { task?: string; seed?: number; series: { y: string; count: number; last_x: Float; last_y: Float }[] }[];
  groups: { tasks: { mean: Record<"point" | "low" | "high", Float | null> }[] }[];
  sessions: Session[];
  trials: Trial[];
}

export interface Import {
  summary: string;
  files: {
    file: string;
    status: "read" | "cut short" | "skipped" | "ignored";
    format?: string;
    reason?: string;
    columns?: string[];
  }[];
}

export interface Warning {
  file: string;
  /** 0 where no line is to blame. */
  line: number;
  message: string;
}

export interface Trial {
  trial: number;
  kind: string;
  metrics: Record<string, Float>;
}

export interface Session extends Trial {
  session: number;
}
