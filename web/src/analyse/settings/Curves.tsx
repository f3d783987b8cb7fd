// The settings of how curves are drawn. None of them changes a table.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Limits } from "../../protocol/data";
import { RETURN, type Reference } from "../../protocol/view";
import { Button, Check, Choice } from "../../ui/controls";
import { decimal } from "../../ui/format";
import { type Analysis, entry, withEntry } from "../analysis";
import { including, labelled, named, type Options, Quantity, quantity, refusal } from "../fields";
import { drawnMetrics } from "./Metrics";

const metricOptions = ({ list, view }: Analysis): Options =>
  drawnMetrics(view).map((value) => ({ value, label: list.metrics.find(({ id }) => id === value)?.label ?? value }));

export function Smoothing({ analysis: { list, view, change, attempt } }: { analysis: Analysis }): JSX.Element {
  const weight = view.smoothing ?? list.smoothing;
  return (
    <>
      <div class="weight">
        <input
          type="range"
          aria-label="Smoothing"
          max={0.99}
          step={0.01}
          value={view.smooth_window ? 0 : weight}
          onInput={(event) => change({ smoothing: event.currentTarget.valueAsNumber, smooth_window: undefined })}
        />
        <Quantity
          bare
          label="Smoothing weight"
          value={view.smooth_window ? undefined : weight}
          onChange={(smoothing) => attempt({ smoothing, smooth_window: undefined })}
        />
      </div>
      <Quantity
        label="Or a window, in units of x"
        placeholder="50k"
        value={view.smooth_window}
        onChange={(smooth_window) => attempt({ smooth_window })}
      />
    </>
  );
}

export function Lines({ analysis: { view, change } }: { analysis: Analysis }): JSX.Element {
  return (
    <>
      <div class="fields">
        <Choice
          label="Line"
          value={view.center === "mean" ? "" : (view.center ?? "")}
          options={labelled({ "": "Mean", median: "Median", iqm: "Interquartile mean" })}
          onChange={(center) => change({ center })}
        />
        <Choice
          label="Band"
          value={view.band === "interval" ? "" : (view.band ?? "")}
          options={labelled({
            "": "Interval",
            deviation: "Deviation",
            quartiles: "Quartiles",
            range: "Range",
            none: "None",
          })}
          onChange={(band) => change({ band })}
        />
      </div>
      <div>
        <Check label="Each run, faintly" checked={!!view.members} onChange={(members) => change({ members })} />
        <Check label="Unsmoothed line behind" checked={!view.no_raw} onChange={(raw) => change({ no_raw: !raw })} />
      </div>
    </>
  );
}

interface ScaleProps {
  axis: "X" | "Y";
  limits?: Limits;
  onChange(limits: Limits): Promise<void>;
}

function ScaleFields({ axis, limits = {}, onChange }: ScaleProps): JSX.Element {
  const positive = (end?: number): number | undefined => (end !== undefined && end > 0 ? end : undefined);
  return (
    <>
      <div class="fields top">
        <Quantity
          label={`${axis} from`}
          placeholder="Auto"
          value={limits.min}
          onChange={(min) => onChange({ ...limits, min })}
        />
        <Quantity
          label={`${axis} to`}
          placeholder="Auto"
          value={limits.max}
          onChange={(max) => onChange({ ...limits, max })}
        />
      </div>
      <Check
        label={`Logarithmic ${axis.toLowerCase()}`}
        checked={!!limits.log}
        onChange={(log) =>
          onChange(log ? { log, min: positive(limits.min), max: positive(limits.max) } : { ...limits, log })
        }
      />
    </>
  );
}

export function Axes({ analysis }: { analysis: Analysis }): JSX.Element {
  const { list, view, change, attempt } = analysis;
  const metrics = metricOptions(analysis);
  const [chosen, choose] = useState(RETURN);
  const metric = (metrics.find(({ value }) => value === chosen) ?? metrics[0])?.value ?? RETURN;
  const axes = [
    ...list.axes.map(({ id, label }) => ({ value: id, label })),
    ...list.metrics
      .filter(({ id }) => id !== RETURN)
      .map(({ id, label }) => ({ value: id, label, group: "Any column" })),
  ];
  const axis = view.axis || "(steps)";
  return (
    <>
      <Choice
        label="X axis"
        value={axis}
        options={including(axes, axis)}
        onChange={(axis) => change({ axis, zoom: undefined, x_scale: { log: view.x_scale?.log } })}
      />
      <ScaleFields axis="X" limits={view.x_scale} onChange={(x_scale) => attempt({ x_scale, zoom: undefined })} />
      {metrics.length > 1 && <Choice label="Y axis of" value={metric} options={metrics} onChange={choose} />}
      <ScaleFields
        axis="Y"
        limits={entry(view.y_scales, metric)}
        onChange={(limits) => attempt({ y_scales: withEntry(unzoomed(analysis).y_scales, metric, limits) })}
      />
      <Check
        label="Clip outliers"
        checked={!!view.clip_outliers}
        onChange={(clip_outliers) => change({ clip_outliers })}
      />
    </>
  );
}

/** The change that undoes every zoom, and keeps the limits that were typed. */
export function unzoomed({ list, view }: Analysis): { zoom: undefined; y_scales: Record<string, Limits> } {
  const typed = Object.entries(view.y_scales ?? {}).filter(([key]) => list.metrics.some(({ id }) => id === key));
  return { zoom: undefined, y_scales: Object.fromEntries(typed) };
}

export function References({ analysis }: { analysis: Analysis }): JSX.Element {
  const { list, view, change, attempt } = analysis;
  const references = view.references ?? [];
  const [{ on, task }, setPlace] = useState({ on: RETURN, task: "" });
  const [fault, setFault] = useState("");
  const places = [...metricOptions(analysis), { value: "", label: "X axis" }];
  const metric = (places.find(({ value }) => value === on) ?? places[0])?.value;
  const tasks = named(list.tasks.map((task) => entry(view.task_aliases, task) ?? task));

  async function add(form: HTMLFormElement): Promise<void> {
    const data = new FormData(form);
    try {
      const at = quantity(String(data.get("at")));
      const reference: Reference = { label: String(data.get("label")), at, vertical: metric === "", metric, task };
      await attempt({ references: [...references, reference] });
      for (const input of form.querySelectorAll("input")) input.value = "";
      setFault("");
    } catch (error) {
      setFault(refusal(error));
    }
  }

  return (
    <>
      <ul>
        {references.map(({ label, at, vertical, task }, i) => (
          <li key={i} class="entry entry-head">
            <span class="entry-name">
              {label} <span class="muted">{`${vertical ? "x" : "y"} = ${decimal(at)}${task ? `, ${task}` : ""}`}</span>
            </span>
            <Button
              look="quiet"
              icon="close"
              label={`Remove the line ${label || `at ${at}`}`}
              onClick={() => change({ references: references.toSpliced(i, 1) })}
            />
          </li>
        ))}
      </ul>
      <form
        class="stack tight"
        onSubmit={(event) => {
          event.preventDefault();
          void add(event.currentTarget);
        }}
      >
        <div class="fields">
          <label class="field hint">
            Label
            <input name="label" placeholder="Solved" autocomplete="off" />
          </label>
          <label class="field hint">
            At
            <input name="at" placeholder="475" autocomplete="off" />
          </label>
          <Choice label="On" value={metric ?? ""} options={places} onChange={(on) => setPlace({ on, task })} />
          <Choice
            label="Task"
            value={task}
            options={[{ value: "", label: "All" }, ...tasks]}
            onChange={(task) => setPlace({ on, task })}
          />
        </div>
        <p class="fault" aria-live="polite">
          {fault}
        </p>
        <Button submit icon="plus">
          Add line
        </Button>
      </form>
    </>
  );
}
