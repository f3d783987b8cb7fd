// Where dropped files go.

export type ViewName = "analyse" | "train" | "mimic" | "evaluate" | "jobs";

/** What the page was showing. */
export interface Place {
  /** Absent on something that was shared. */
  view?: ViewName;
  /** Whether Evaluate has a file open, which a companion could complete. */
  policyOpen: boolean;
}

export interface Contents {
  folders: boolean;
  /** The name of a file that came alone. */
  only?: string;
  /** Whether that file is of no use without its policy. */
  companion: boolean;
  policies: number;
  /** Whether every file is a motion or goes with one. */
  motions: boolean;
  /** Whether it has an MJCF model, and no logs or policies. */
  robot: boolean;
}

export type Destination = "checkpoints" | "policy" | "motions" | "robot" | "spec" | "logs";

/** Elsewhere a drop that also holds logs is taken for logs. */
export const seeksPolicies = ({ view }: Place): boolean => view === "jobs" || view === "evaluate";

export function destinationOf(
  { folders, only, companion, policies, motions, robot }: Contents,
  { view, policyOpen }: Place,
): Destination {
  if (view === "jobs" && policies > 0) return "checkpoints";
  // A folder or a zip is one run, of whose policies Evaluate offers a choice.
  if (view === "evaluate" && (folders || only) && policies > 0) return "policy";
  if (policies > 1) return "checkpoints";
  if (policies === 1 || (view === "evaluate" && policyOpen && companion)) return "policy";
  if (robot) return "robot";
  if (motions) return "motions";
  if (view === "train" && /\.(json|ya?ml)$/i.test(only ?? "")) return "spec";
  return "logs";
}
