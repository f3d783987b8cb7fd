// The controls that correct what the analysis detected.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Bytes } from "../protocol/frames";
import type { Choices, Options } from "../protocol/messages";
import type { Report } from "../protocol/report";
import { Amount, Button, Choice, FileButton, Slider, Text } from "../ui/controls";
import { Panel } from "../ui/parts";

const MAX_BASELINES_BYTES = 1e6;
const PATTERN = "regex:";

export interface SettingsProps {
  report: Report;
  choices: Choices;
  onChange(choices: Choices): void;
}

const labelled = (labels: Record<string, string>): { value: string; label: string }[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

const named = (names: Iterable<string>): { value: string; label: string }[] =>
  [...new Set(names)].filter(Boolean).map((value) => ({ value, label: value }));

const setter =
  ({ choices, onChange }: SettingsProps) =>
  (changed: Options): void =>
    onChange({ ...choices, options: { ...choices.options, ...changed } });

export const columnsIn = ({ runs, import: { files } }: Report): string[] =>
  [...runs, ...files].flatMap(({ columns }) => columns ?? []);

/** How tables are read. It also serves files in which no curve was detected. */
export function Columns(props: SettingsProps): JSX.Element {
  const { report, choices, onChange } = props;
  const set = setter(props);
  const known = useMemo(() => [...new Set(columnsIn(report))], [report]);
  const column = (axis: "x" | "y"): JSX.Element => {
    const value = choices.options[axis] ?? "";
    return (
      <Choice
        label={`${axis.toUpperCase()} column`}
        value={value}
        options={[{ value: "", label: "Detected" }, ...named([...known, value])]}
        onChange={(name) => set({ [axis]: name })}
      />
    );
  };
  return (
    <>
      {column("x")}
      {column("y")}
      <Choice
        label="Decimal mark"
        value={choices.decimal ?? ""}
        options={labelled({ "": "Detected", point: "Point: 0.5", comma: "Comma: 0,5" })}
        onChange={(decimal) => onChange({ ...choices, decimal })}
      />
    </>
  );
}

export function Settings(props: SettingsProps): JSX.Element {
  const { report, choices, onChange } = props;
  const { options, curves } = choices;
  const set = setter(props);
  const keys = useMemo(() => keysIn(report), [report]);
  return (
    <>
      <Panel title="Curves">
        <div class="fields">
          <Columns {...props} />
          <Choice
            label="Returns from"
            value={options.role ?? ""}
            options={labelled({ "": "Detected", train: "Training", eval: "Evaluation" })}
            onChange={(role) => set({ role })}
          />
        </div>
        <Choice
          label="Band"
          value={curves.band ?? ""}
          options={labelled({
            "": "95% interval of the mean",
            deviation: "Standard deviation",
            range: "Lowest to highest run",
            none: "None",
          })}
          onChange={(band) => onChange({ ...choices, curves: { ...curves, band } })}
        />
        <Slider
          label="Smoothing"
          max={0.99}
          step={0.01}
          value={curves.smoothing ?? 0}
          onChange={(smoothing) => onChange({ ...choices, curves: { ...curves, smoothing } })}
        />
      </Panel>
      <Panel title="Grouping">
        <Key label="Lines by" keys={keys} value={options.group_by} onChange={(group_by) => set({ group_by })} />
        <Key label="Panels by" keys={keys} value={options.task_by} onChange={(task_by) => set({ task_by })} />
      </Panel>
      <Panel title="Scoring">
        <div class="fields">
          <Choice
            label="Score"
            value={options.score ?? ""}
            options={labelled({ "": "Final", best: "Best", auc: "Area" })}
            onChange={(score) => set({ score })}
          />
          <Choice
            label="Normalise"
            value={options.normalize ?? ""}
            options={labelled({ "": choices.baselines ? "Baselines" : "No", minmax: "Task range" })}
            disabled={!!choices.baselines}
            onChange={(normalize) => set({ normalize })}
          />
          <Amount label="Budget" min={0} value={options.budget} onChange={(budget) => set({ budget })} />
          {report.experiments.length > 0 && (
            <Amount
              label="Random return"
              value={options.lab_baselines?.[""]?.[0]}
              onChange={(random) => set({ lab_baselines: random === undefined ? {} : { "": [random] } })}
            />
          )}
        </div>
        <Baselines
          inUse={!!choices.baselines}
          onChange={(baselines) => onChange({ ...choices, baselines, options: { ...options, normalize: "" } })}
        />
      </Panel>
    </>
  );
}

/** What Options.GroupBy may name for these runs. */
function keysIn({ runs }: Report): { value: string; label: string }[] {
  const depth = runs.reduce((most, { name }) => Math.max(most, name.split("/").length), 0);
  const fixed = labelled({ "": "Detected", algorithm: "Algorithm", task: "Task", run: "Run" });
  const settings = runs.flatMap((run) => Object.keys(run.settings ?? {}));
  return [
    ...fixed,
    ...Array.from({ length: depth }, (_, i) => ({ value: `folder:${i + 1}`, label: `Part ${i + 1} of the path` })),
    { value: PATTERN, label: "A pattern in the name…" },
    ...named(settings.filter((name) => !fixed.some(({ value }) => value === name)).sort()),
  ];
}

interface KeyProps {
  label: string;
  keys: { value: string; label: string }[];
  value?: string[];
  onChange(value: string[]): void;
}

function Key({ label, keys, value: [key = ""] = [], onChange }: KeyProps): JSX.Element {
  const [awaitsPattern, setAwaitsPattern] = useState(false);
  const hasPattern = key.startsWith(PATTERN);
  return (
    <>
      <Choice
        label={label}
        value={awaitsPattern || hasPattern ? PATTERN : key}
        options={keys}
        onChange={(next) => {
          setAwaitsPattern(next === PATTERN);
          if (next !== PATTERN) onChange(next ? [next] : []);
        }}
      />
      {(awaitsPattern || hasPattern) && (
        <Text
          label={`${label} what this pattern captures`}
          placeholder="lr=([0-9.]+)"
          initial={hasPattern ? key.slice(PATTERN.length) : ""}
          onChange={(pattern) => {
            setAwaitsPattern(pattern === "");
            onChange(pattern ? [PATTERN + pattern] : []);
          }}
        />
      )}
    </>
  );
}

function Baselines({ inUse, onChange }: { inUse: boolean; onChange(table?: Bytes): void }): JSX.Element {
  const [refusal, setRefusal] = useState("");
  async function open([file]: File[]): Promise<void> {
    if (!file) return;
    try {
      if (file.size === 0) throw new Error("it is empty");
      if (file.size > MAX_BASELINES_BYTES) throw new Error("it is larger than the limit of 1 MB");
      onChange(new Uint8Array(await file.arrayBuffer()));
      setRefusal("");
    } catch (error) {
      setRefusal(`${file.name} cannot be used: ${(error as Error).message}.`);
    }
  }
  return (
    <>
      <div class="row fill">
        <FileButton pick="file" icon="table" onFiles={open}>
          Open baselines
        </FileButton>
        {inUse && <Button onClick={() => onChange()}>Remove</Button>}
      </div>
      <p class="hint" role="status">
        {refusal || "A table of task, low score and high score."}
      </p>
    </>
  );
}
