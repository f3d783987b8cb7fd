import type { JSX } from "preact";
import { envOptions, useEnvIDs } from "../envs/environments";
import { KeywordFields } from "../envs/KeywordFields";
import { Button, Choice } from "../ui/controls";
import { labWorker, type Spec } from "./useSpec";

/** Puts another environment in the spec's, and gives it keyword arguments. */
export function EnvFields({ spec }: { spec: Spec }): JSX.Element {
  const { environment, setEnvironment } = spec;
  const ids = useEnvIDs(labWorker);
  const model = environment.files && environment.args.xml_file;
  const robot = { files: environment.files, args: { xml_file: model, keyframe: environment.args.keyframe } };
  return (
    <>
      <Choice
        label="Environment"
        value={environment.env ?? ""}
        options={[{ value: "", label: "As in spec" }, ...envOptions(ids)]}
        onChange={(env) => setEnvironment({ env: env || undefined, ...(model ? robot : { args: {} }) })}
      />
      {!!model && (
        <p class="companion policy">
          Robot: {String(model)}
          <Button
            look="quiet"
            icon="bin"
            label="Use the task's own model"
            onClick={() => setEnvironment({ args: {} })}
          />
        </p>
      )}
      <KeywordFields
        key={environment.files}
        peer={labWorker}
        env={spec.env}
        args={environment.args}
        inherited={spec.check?.plan?.env_args}
        onChange={(args) => setEnvironment({ ...environment, args })}
      />
    </>
  );
}
