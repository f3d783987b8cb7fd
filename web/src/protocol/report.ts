export type { Report } from "./go/analysis";
