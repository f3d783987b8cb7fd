import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { envOptions, useEnvIDs } from "../envs/environments";
import { KeywordFields } from "../envs/KeywordFields";
import { shortener } from "../jobs/words";
import type { Policy } from "../policy";
import { Choice } from "../ui/controls";
import { type ImportOptions, isForeign, policyWorker } from "./exchange";
import type { Opened, Picker } from "./usePicker";

interface Props {
  options: ImportOptions;
  /** Those of the server, if it reads the files. */
  envs?: string[];
  /** What was read with these options. */
  policy?: Policy;
  onChange(options: ImportOptions): void;
}

const statistics = [
  { value: "", label: "Its own, if it has any" },
  { value: "beside", label: "The file beside it" },
  { value: "none", label: "None" },
] as const;

/** Settles what a Stable-Baselines3 or ONNX file leaves open. */
export function ImportFields({ options, envs, policy, onChange }: Props): JSX.Element {
  const own = useEnvIDs(policyWorker, !envs);
  // A wrong argument leaves no policy, and its field must stay to be put right.
  const named = useRef<string>(undefined);
  if (policy || !options.env_args) named.current = policy?.env;
  return (
    <>
      <Choice
        label="Environment"
        value={options.env ?? ""}
        options={[{ value: "", label: "As its files say" }, ...envOptions(envs ?? own)]}
        onChange={(env) => onChange({ ...options, env, env_args: undefined })}
      />
      <KeywordFields
        peer={policyWorker}
        env={options.env || named.current}
        args={options.env_args ?? {}}
        inherited={policy?.envArgs}
        onChange={(env_args) => onChange({ ...options, env_args })}
      />
      <Choice
        label="VecNormalize statistics"
        value={options.vecnormalize ?? ""}
        options={statistics}
        onChange={(choice) => onChange({ ...options, vecnormalize: choice || undefined })}
      />
    </>
  );
}

/** Which of the opened policies is read, and how. */
export function OpenedFields(props: { opened: Opened; policy?: Policy; revise: Picker["revise"] }): JSX.Element {
  const { opened, policy, revise } = props;
  const { files, file, options } = opened;
  const short = shortener(files.map(({ path }) => ({ name: path })));
  return (
    <>
      {files.length > 1 && (
        <Choice
          label="Checkpoint"
          value={file.path}
          options={files.map(({ path }) => ({ value: path, label: short(path) }))}
          onChange={(chosen) => revise({ file: files.find(({ path }) => path === chosen) ?? file })}
        />
      )}
      {isForeign(file.path) && (
        <ImportFields options={options} policy={policy} onChange={(options) => revise({ options })} />
      )}
    </>
  );
}
