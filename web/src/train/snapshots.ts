import { MIMIC_ENV, type Policy, scored } from "../policy";
import { count, natural } from "../ui/format";
import type { Run } from "./run";

/** A body of a run, by indexes, and perhaps the path of one of its snapshots. */
export interface Place {
  session: number;
  body: number;
  snapshot?: string;
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The paths of a body's snapshots: the best, the last, and then the others in order. */
export function snapshots(run: Run, place: Place): string[] {
  const { best = "", last = "" } = run.sessions[place.session]?.bodies[place.body] ?? {};
  const folder = (last || best).replace(/[^/]*$/, "");
  const all = folder ? [...run.files.keys()].filter((path) => path.startsWith(folder)).sort(natural) : [];
  return [...new Set([best, last, ...all])].filter(Boolean);
}

/** The snapshot that the user has picked, or else the best, or else the policy as it is now. */
export function snapshotPolicy(run: Run, place: Place): Policy | undefined {
  const session = run.sessions[place.session];
  const body = session?.bodies[place.body];
  if (!session || !body) return undefined;
  const path = place.snapshot ?? (body.best || body.last);
  const file = run.files.get(path) ?? run.policy(place.session, place.body);
  const stem = [run.info.name, `t${session.trial}`, `s${session.session}`, body.name].filter(Boolean).join("_");
  const origin = `${body.env}, trained here with seed ${run.info.seed}`;
  const mimics = body.env === MIMIC_ENV;
  if (!path) {
    const about = `${origin}: after ${count(session.frames)} steps`;
    return file && { name: `${stem}_step${session.frames}.safetensors`, about, file, mimics, env: body.env };
  }
  const which = path === body.best ? `the best snapshot, which ${scored(body.env, body.bestScore)}` : "a snapshot";
  return file && { name: `${stem}_${fileName(path)}`, about: `${origin}: ${which}`, file, mimics, env: body.env };
}
