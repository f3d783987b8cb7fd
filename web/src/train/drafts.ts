// The specs that the user has opened and edited. They are stored at each keystroke, so that a reload loses nothing.
import type { EnvArgs } from "../envs/environments";
import { keep, kept } from "../kept";
import type { NamedSpec } from "../protocol/messages";
import { signal } from "../ui/signals";

/** The number is the version of the format. */
const KEY = "rollscope.specs.1";

export const PRESETS = "Presets";

export interface Listed extends NamedSpec {
  /** `PRESETS`, or the name of the file. */
  from: string;
}

/** What the user has changed of a spec's environment, as the flags --env and --env-arg do. */
export interface EnvChange {
  env?: string;
  args: EnvArgs;
  /** A robot's MJCF files, in base64 by their paths. The argument xml_file names one. */
  files?: Record<string, string>;
}

interface Drafts {
  opened: Listed[];
  /** The text of each edited spec, by its key, so that a look at another one loses nothing. */
  edits: Record<string, string>;
  /** The key of the spec on show. */
  chosen?: string;
  /** That spec's. */
  environment?: EnvChange;
}

export const keyOf = ({ from, name }: Pick<Listed, "from" | "name">): string => `${from}/${name}`;

const stored = (): Drafts => ({ opened: [], edits: {}, ...JSON.parse(kept(KEY) || "{}") });

export const drafts = signal(stored());

/** Changes this tab's drafts and the stored ones apart, since another tab may have added to those. */
function change(how: (before: Drafts) => Partial<Drafts>): void {
  const apply = (before: Drafts): Drafts => ({ ...before, ...how(before) });
  drafts.value = apply(drafts.peek());
  keep(KEY, JSON.stringify(apply(stored())));
}

/** Whether the spec on show is an edited one. */
export const hasEdits = (): boolean => Object.hasOwn(drafts.peek().edits, drafts.peek().chosen ?? "");

export const chooseDraft = (spec: Listed, environment?: EnvChange): void =>
  change(() => ({ chosen: keyOf(spec), environment }));

export function editDraft(spec: Listed, text: string): void {
  const chosen = keyOf(spec);
  const { environment } = drafts.peek(); // the stored one may be of another tab's spec
  change(({ edits: { [chosen]: _, ...others } }) => ({
    chosen,
    environment,
    edits: text === spec.text ? others : { ...others, [chosen]: text },
  }));
}

/** Lists a file's specs in place of any that came from a file of that name, or with none only removes those. */
export function replaceFile(name: string, specs: Listed[]): void {
  change(({ opened, edits }) => ({
    opened: [...specs, ...opened.filter(({ from }) => from !== name)],
    edits: Object.fromEntries(Object.entries(edits).filter(([key]) => !key.startsWith(`${name}/`))),
    chosen: specs[0] && keyOf(specs[0]),
    environment: undefined,
  }));
}
