import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { shortener } from "../jobs/words";
import { Choice } from "../ui/controls";
import { type ImportOptions, isForeign, knownEnvs } from "./exchange";
import type { Opened, Picker } from "./usePicker";

interface Props {
  options: ImportOptions;
  /** Those of the server, if it reads the files. */
  envs?: string[];
  onChange(options: ImportOptions): void;
}

const statistics = [
  { value: "", label: "Its own, if it has any" },
  { value: "beside", label: "The file beside it" },
  { value: "none", label: "None" },
] as const;

/** Settles what a Stable-Baselines3 or ONNX file leaves open. */
export function ImportFields({ options, envs, onChange }: Props): JSX.Element {
  const [own, setOwn] = useState<string[]>([]);
  useEffect(() => {
    knownEnvs().then(setOwn, () => {}); // reading the policy reports a worker that fails
  }, []);
  return (
    <>
      <Choice
        label="Environment"
        value={options.env ?? ""}
        options={[{ value: "", label: "As its files say" }, ...(envs ?? own).map((id) => ({ value: id, label: id }))]}
        onChange={(env) => onChange({ ...options, env })}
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
export function OpenedFields({ opened, revise }: { opened: Opened; revise: Picker["revise"] }): JSX.Element {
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
      {isForeign(file.path) && <ImportFields options={options} onChange={(options) => revise({ options })} />}
    </>
  );
}
