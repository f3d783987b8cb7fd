import { useEffect, useState } from "preact/hooks";
import { MIMIC_ENV } from "../policy";
import { withTask } from "../protocol/data";
import type { Bytes } from "../protocol/frames";
import type { NamedSpec, Plan, RunOptions } from "../protocol/messages";
import type { Reply } from "../protocol/peer";
import { WorkerPeer } from "../protocol/worker";
import { sentence } from "../ui/format";

const FIRST_PRESET = "ppo-cartpole";
const MAX_SPEC_BYTES = 2 ** 20;
const CHECK_AFTER_MS = 250;

/** Does the lab's short jobs, which must not wait for a training. */
export const labWorker = new WorkerPeer("lab");

export interface Listed extends NamedSpec {
  /** "Presets", or the name of the file. */
  from: string;
}

/** A character and clips, with the names of the clips. */
export interface Task {
  names: string[];
  file: Bytes;
}

export interface Spec {
  listed: Listed[];
  chosen?: Listed;
  /** The chosen spec, as the user has edited it. */
  text: string;
  options: RunOptions;
  mimics: boolean;
  /** What a spec that mimics is trained on, in place of the shipped motions that it names. */
  task?: Task;
  /** What the last check found. */
  verdict?: { faults: string[]; plan?: Plan };
  failure?: string;
  choose(spec: Listed): void;
  edit(text: string): void;
  setOptions(options: RunOptions): void;
  open(file: File): void;
  /** Sets the task and, given one, chooses the preset that suits it. */
  trainOn(task?: Task): void;
  /** Checks the spec as it is now, and sets up a run of it if it has no fault. */
  plan(options: RunOptions): Promise<Reply<Plan> | undefined>;
}

export function useSpec(needed: boolean): Spec {
  const [presets, setPresets] = useState<Listed[]>([]);
  const [opened, setOpened] = useState<Listed[]>([]);
  const [chosen, setChosen] = useState<Listed>();
  // Edits are kept for each spec, so that a look at another one loses nothing.
  const [edits, setEdits] = useState(new Map<Listed | undefined, string>());
  const [options, setOptions] = useState<RunOptions>({ seed: 0 });
  const [verdict, setVerdict] = useState<Spec["verdict"]>();
  const [failure, setFailure] = useState<string>();
  const [task, setTask] = useState<Task>();
  const text = edits.get(chosen) ?? chosen?.text ?? "";
  const mimics = text.includes(MIMIC_ENV);

  useEffect(() => {
    if (!needed || presets.length > 0) return;
    labWorker.request("presets", {}).result.then(
      ({ body }) => {
        const listed = body.specs.map((spec) => ({ ...spec, from: "Presets" }));
        setPresets(listed);
        setChosen((now) => now ?? listed.find(({ name }) => name === FIRST_PRESET));
      },
      (error) => setFailure(sentence(error)),
    );
  }, [needed]);

  // The worker answers in order, so the last verdict is about the last text.
  async function plan(asked: RunOptions): Promise<Reply<Plan> | undefined> {
    try {
      const { data, task_at } = withTask(new TextEncoder().encode(text), mimics ? task?.file : undefined);
      const reply = await labWorker.request("plan", { ...asked, task_at }, { data }).result;
      setVerdict({ faults: [], plan: reply.body });
      return reply;
    } catch (error) {
      setVerdict({ faults: (error as Error).message.split("\n") });
      return undefined;
    }
  }

  useEffect(() => {
    const timer = chosen && setTimeout(() => plan(options), CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [text, options, task]);

  // The presets may arrive after the task.
  useEffect(() => {
    const preset = task && presets.find(({ name }) => name === (task.names.length > 1 ? "cvae-mimic" : "apg-mimic"));
    if (preset) choose(preset);
  }, [task, presets]);

  async function open(file: File): Promise<void> {
    try {
      if (file.size > MAX_SPEC_BYTES) throw new Error("it is larger than the limit of 1 MiB");
      const data = new Uint8Array(await file.arrayBuffer());
      const { body } = await labWorker.request("specs", {}, { data }).result;
      const listed = body.specs.map((spec) => ({ ...spec, from: file.name }));
      setOpened((before) => [...listed, ...before.filter(({ from }) => from !== file.name)]);
      choose(listed[0] as Listed);
    } catch (error) {
      setFailure(`${file.name} cannot be opened. ${sentence(error)}`);
    }
  }

  function choose(spec: Listed): void {
    setChosen(spec);
    setFailure(undefined);
  }

  const edit = (next: string): void => setEdits(new Map(edits).set(chosen, next));
  const listed = [...opened, ...presets];
  return {
    listed,
    chosen,
    text,
    options,
    mimics,
    task,
    verdict,
    failure,
    choose,
    edit,
    setOptions,
    open,
    trainOn: setTask,
    plan,
  };
}
