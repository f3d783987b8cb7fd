import type { JSX } from "preact";
import type { Peer } from "../protocol/peer";
import { Choice, Text } from "../ui/controls";
import { type EnvArgs, readArg, showArg, useKeywords } from "./environments";

interface Props {
  peer: Peer;
  env?: string;
  /** Only those that the user has given. */
  args: EnvArgs;
  /** Those that hold otherwise, where they differ from the environment's defaults. */
  inherited?: EnvArgs;
  onChange(args: EnvArgs): void;
}

/** A field for each keyword argument of an environment that has any of its own. */
export function KeywordFields({ peer, env, args, inherited, onChange }: Props): JSX.Element | null {
  const defaults = Object.entries(useKeywords(peer, env) ?? {});
  if (defaults.length <= 1) return null; // all take max_episode_steps

  function field([key, usual]: [string, unknown]): JSX.Element {
    const [given, otherwise] = [showArg(args[key]), showArg(inherited?.[key] ?? usual)];
    function change(text: string): void {
      const { [key]: _, ...others } = args;
      onChange(text.trim() ? { ...others, [key]: readArg(text.trim(), usual) } : others);
    }
    if (typeof usual !== "boolean") {
      return <Text key={`${env} ${key}`} label={key} initial={given} placeholder={otherwise} onChange={change} />;
    }
    const options = [
      { value: "", label: `As it is (${otherwise})` },
      ...["true", "false"].map((value) => ({ value, label: value })),
    ];
    return <Choice key={key} label={key} value={given} options={options} onChange={change} />;
  }

  const given = Object.keys(args).length;
  return (
    <details class="keywords">
      <summary>Keyword arguments{given > 0 && `: ${given} set`}</summary>
      <div class="stack tight">{defaults.map(field)}</div>
    </details>
  );
}
