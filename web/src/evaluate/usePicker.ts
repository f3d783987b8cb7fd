import { useRef, useState } from "preact/hooks";
import type { DroppedFile } from "../../worker/messages";
import type { Policy } from "../policy";
import { natural, sentence } from "../ui/format";
import {
  findPolicies,
  type ImportOptions,
  importPolicy,
  isCompanion,
  isForeign,
  isPickle,
  type PolicyFile,
} from "./exchange";

/** What the user opened: one policy's file, or the policies of a run, of which one is read. */
export interface Opened {
  files: PolicyFile[];
  file: PolicyFile;
  options: ImportOptions;
}

export interface Picker {
  opened?: Opened;
  policy?: Policy;
  /** Why the file was not read. */
  refusal?: string;
  /** Takes policies with the files that go with them, or such a file for the last policy. Resolves to the policy, unless it was refused. */
  pick(files: DroppedFile[]): Promise<Policy | undefined>;
  /** Reads another of the opened files, or the same with other options. */
  revise(change: Partial<Opened>): void;
  dismissRefusal(): void;
}

/** The last policy with files that came after it. Statistics that are handed to it are meant for it, whatever their name. */
function accompanied(opened: Opened, companions: DroppedFile[]): Opened {
  const { file, options } = opened;
  const folder = file.path.replace(/[^/]*$/, "");
  const added = companions.map((companion) => ({ ...companion, path: folder + companion.path }));
  const statistics = added.some(({ path }) => isPickle(path));
  const replaced = (path: string): boolean => (statistics && isPickle(path)) || added.some((a) => a.path === path);
  const among = [...file.among.filter(({ path }) => !replaced(path)), ...added];
  return {
    ...opened,
    file: { ...file, among },
    options: statistics ? { ...options, vecnormalize: "beside" } : options,
  };
}

async function open(dropped: DroppedFile[], last?: Opened): Promise<Opened> {
  const [first] = dropped;
  if (!first || dropped.every(({ path }) => isCompanion(path))) {
    if (!last) throw new Error("it is not a policy. Open it together with its model");
    return accompanied(last, dropped);
  }
  const files = (await findPolicies(dropped)).sort((a, b) => natural(a.path, b.path));
  const best = files.findLast(({ path }) => /best[^/]*$/i.test(path));
  return { files, file: best ?? files.at(-1) ?? { path: first.path, among: dropped, file: first.file }, options: {} };
}

export function usePicker(onPicked: () => void): Picker {
  const [state, setState] = useState<Pick<Picker, "opened" | "policy" | "refusal">>({});
  const latest = useRef<Opened>(undefined);

  async function read(opened: Opened): Promise<Policy | undefined> {
    latest.current = opened;
    const outcome = await importPolicy(opened.file, opened.options).then(
      (policy) => ({ policy, refusal: undefined }),
      (error) => ({ policy: undefined, refusal: `${opened.file.path} cannot be opened. ${sentence(error)}` }),
    );
    if (latest.current !== opened) return undefined;
    if (outcome.policy || isForeign(opened.file.path) || opened.files.length > 1) {
      setState({ opened, ...outcome });
      onPicked();
    } else {
      latest.current = state.opened; // no choice can mend this file, so the last one stays
      setState({ ...state, refusal: outcome.refusal });
    }
    return outcome.policy;
  }

  return {
    ...state,
    async pick(files) {
      try {
        return await read(await open(files, latest.current));
      } catch (error) {
        setState((before) => ({ ...before, refusal: `${files[0]?.path} cannot be opened. ${sentence(error)}` }));
        return undefined;
      }
    },
    dismissRefusal: () => setState((before) => ({ ...before, refusal: undefined })),
    revise(change) {
      if (latest.current) void read({ ...latest.current, ...change });
    },
  };
}
