// Tells the files of a drop apart by their part in a motion. The Go core reads them.

/** What goes with motions, at most one of each. */
export const companions = { character: "Character", joint_map: "Joint map", mask: "Mask" };
export type Companion = keyof typeof companions;
type Role = "motion" | Companion;

/** `shipped` names the character that was chosen, which a character's file comes before. */
export type MotionFiles = { motions: File[]; shipped?: string } & Partial<Record<Companion, File>>;

export const ACCEPT = ".txt,.json,.npy,.npz,.bvh";
const TEXT = /\.(txt|json5?)$/i;
const NPZ = /\.npz$/i; // AMASS motions, but also the evaluations that Stable-Baselines3 logs
const HEAD_BYTES = 2 ** 20; // a character's whole file
const TAIL_BYTES = 2 ** 14; // a .npz file's list of arrays

/** A file that cannot be read is named by whichever view gets it. */
const textOf = (part: Blob): Promise<string> => part.text().catch(() => "");

/** A file's part, or nothing if it looks like no part of a motion. */
async function roleOf(file: File): Promise<Role | undefined> {
  if (/\.npy$/i.test(file.name)) return /mask/i.test(file.name) ? "mask" : "motion";
  if (/\.bvh$/i.test(file.name)) return "motion";
  if (NPZ.test(file.name)) return (await textOf(file.slice(-TAIL_BYTES))).includes("poses.npy") ? "motion" : undefined;
  if (!TEXT.test(file.name)) return undefined;
  const head = (await textOf(file.slice(0, HEAD_BYTES))).replaceAll("\0", ""); // without the zeros of UTF-16
  if (/"frames"\s*:\s*\[\s*\[/i.test(head)) return "motion";
  if (/"joints"\s*:\s*\[/.test(head)) return "character";
  return /\bbodies["']?\s*:\s*\{/.test(head) ? "joint_map" : undefined;
}

/** Where motions are `expected`, any text, JSON or .npz is taken for one, however damaged. */
export async function allMotionFiles(files: File[], expected: boolean): Promise<boolean> {
  for (const file of files) {
    if (!(expected && (TEXT.test(file.name) || NPZ.test(file.name))) && !(await roleOf(file))) return false;
  }
  return files.length > 0;
}

/** A file of no known part is taken for a motion, so that its reader says what is wrong with it. */
export async function sortFiles(files: File[]): Promise<MotionFiles> {
  const sorted: MotionFiles = { motions: [] };
  for (const file of files) {
    const role = (await roleOf(file)) ?? "motion";
    if (role === "motion") sorted.motions.push(file);
    else if (!sorted[role]) sorted[role] = file;
    else
      throw new Error(
        `${sorted[role].name} and ${file.name} are both a ${companions[role].toLowerCase()}: open only one`,
      );
  }
  return sorted;
}
