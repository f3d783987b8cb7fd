import { useEffect, useState } from "preact/hooks";
import { MIMIC_ENV } from "../policy";
import { withTask } from "../protocol/data";
import { type Bytes, contentOf } from "../protocol/frames";
import type { NamedSpec, Plan, RunOptions } from "../protocol/messages";
import { offeredEnvs } from "../protocol/offered";
import type { Reply } from "../protocol/peer";
import { FULL, WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";
import { useAnswer } from "../ui/useAnswer";
import { chooseDraft, drafts, type EnvChange, editDraft, keyOf, type Listed, PRESETS, replaceFile } from "./drafts";

const FIRST_PRESET = "ppo-cartpole";
const MAX_SPEC_BYTES = 2 ** 20;
const ENV_ID = /\b[A-Z][A-Za-z\d]*-v\d+\b/;
const CHECK_AFTER_MS = 250;

/** Does the lab's short jobs, which must not wait for a training. */
export const labWorker = new WorkerPeer("lab", FULL);

/** A character and clips, with the names of the clips. */
export interface Task {
  names: string[];
  file: Bytes;
}

const UNCHANGED: EnvChange = { args: {} };

export interface Spec {
  listed: Listed[];
  chosen?: Listed;
  /** The chosen spec, as the user has edited it. */
  text: string;
  edited: boolean;
  /** The names of the specs in that text if it has several, and the one that is trained. */
  several?: { names: string[]; picked: string };
  mimics: boolean;
  /** The ID of the environment that is trained on, as far as the text tells. */
  env?: string;
  /** What a spec that mimics is trained on, in place of the shipped motions that it names. */
  task?: Task;
  environment: EnvChange;
  /** What the last check found. */
  check?: { faults: string[]; plan?: Plan };
  failure?: string;
  /** Another spec starts with its own environment. */
  choose(spec: Listed, environment?: EnvChange): void;
  setEnvironment(environment: EnvChange): void;
  pick(name: string): void;
  edit(text: string): void;
  setOptions(options: RunOptions): void;
  open(file: File): void;
  /** Takes the file of the chosen spec off the list. */
  close(): void;
  /** Sets the task and, given one, chooses the preset that suits it. */
  trainOn(task?: Task): void;
  /** Checks the spec as it is now, and sets up a run of it if it has no fault. */
  plan(options: RunOptions): Promise<Reply<Plan> | undefined>;
}

async function listSpecs(data: Bytes): Promise<NamedSpec[]> {
  return (await labWorker.request("specs", {}, { data }).result).body.specs;
}

async function listPresets(): Promise<Listed[]> {
  const { body } = await labWorker.request("presets", {}).result;
  return body.specs.map((spec) => ({ ...spec, from: PRESETS }));
}

/** The server's own may have any form, such as module:Name-v0. */
const envIn = (text: string): string | undefined =>
  offeredEnvs.value.find((id) => text.includes(JSON.stringify(id))) ?? text.match(ENV_ID)?.[0];

export function useSpec(needed: boolean): Spec {
  const shipped = useAnswer(needed ? listPresets : undefined, []);
  const presets = shipped.value ?? [];
  const { opened, edits, chosen: key, environment = UNCHANGED } = drafts.value;
  const listed = [...opened, ...presets];
  const chosen = listed.find((spec) => keyOf(spec) === key) ?? presets.find(({ name }) => name === FIRST_PRESET);
  const edit = chosen && edits[keyOf(chosen)];
  const text = edit ?? chosen?.text ?? "";

  const [options, setOptions] = useState<RunOptions>({});
  const [check, setCheck] = useState<Spec["check"]>();
  const [failure, setFailure] = useState<string>();
  const [task, setTask] = useState<Task>();
  const [inText, setInText] = useState<NamedSpec[]>([]);
  const [pickedName, pick] = useState<string>();
  const pickAmong = (specs: NamedSpec[]): NamedSpec | undefined =>
    specs.length > 1 ? (specs.find(({ name }) => name === pickedName) ?? specs[0]) : undefined;
  const picked = pickAmong(inText);

  // The worker answers in order, so the last check is about the last text.
  async function plan(asked: RunOptions): Promise<Reply<Plan> | undefined> {
    const encoder = new TextEncoder();
    try {
      const specs = await listSpecs(encoder.encode(text));
      setInText(specs);
      const one = pickAmong(specs)?.text ?? text;
      const { data, task_at } = withTask(encoder.encode(one), one.includes(MIMIC_ENV) ? task?.file : undefined);
      const { env, args: env_args, files } = environment;
      const reply = await labWorker.request("plan", { ...asked, task_at, env, env_args, files }, { data }).result;
      setCheck({ faults: [], plan: reply.body });
      return reply;
    } catch (error) {
      setCheck({ faults: (error as Error).message.split("\n") });
      return undefined;
    }
  }

  useEffect(() => {
    const timer = needed && chosen ? setTimeout(() => plan(options), CHECK_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [needed, text, options, task, pickedName, environment, offeredEnvs.value]);

  // The presets may arrive after the task.
  useEffect(() => {
    const preset = task && presets.find(({ name }) => name === (task.names.length > 1 ? "cvae-mimic" : "apg-mimic"));
    if (preset) choose(preset);
  }, [task, presets.length]);

  async function open(file: File): Promise<void> {
    try {
      if (file.size > MAX_SPEC_BYTES) throw new Error("it is larger than the limit of 1 MiB");
      const specs = await listSpecs(await contentOf(file));
      replaceFile(
        file.name,
        specs.map((spec) => ({ ...spec, from: file.name })),
      );
      setFailure(undefined);
    } catch (error) {
      setFailure(`${file.name} cannot be opened. ${sentence(error)}`);
    }
  }

  function choose(spec: Listed, change?: EnvChange): void {
    chooseDraft(spec, change);
    setFailure(undefined);
  }

  return {
    listed,
    chosen,
    text,
    edited: edit !== undefined,
    several: picked && { names: inText.map(({ name }) => name), picked: picked.name },
    mimics: (picked?.text ?? text).includes(MIMIC_ENV),
    env: environment.env || envIn(picked?.text ?? text),
    task,
    environment,
    setEnvironment: (change) => chosen && chooseDraft(chosen, change),
    check,
    failure: failure ?? shipped.failure,
    choose,
    pick,
    edit: (next) => chosen && editDraft(chosen, next),
    setOptions,
    open,
    close: () => chosen && replaceFile(chosen.from, []),
    trainOn: setTask,
    plan,
  };
}
