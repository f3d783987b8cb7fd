// A network's policy and values over two of the state's axes, and its outputs at the state on show.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { brief } from "../scenes/trajectory";
import { decimal, percent } from "../ui/format";
import { Tabs } from "../ui/Tabs";
import type { Action, Axis, StateMap } from "./protocol";
import { type Sources, useDisplayed } from "./WorldView";

// Both stand out on a light and on a dark ground, over which the map is laid thinly.
const BLUE = [20, 130, 200];
const ORANGE = [225, 110, 10];
const [ARROW_COLUMNS, ARROW_ROWS] = [8, 6];

const layers = [
  { value: "policy", label: "Policy" },
  { value: "value", label: "Value" },
];

/** From −1 for the first action to 1 for the last. A cell fades as its policy gets less sure. */
function leaning(map: StateMap, cell: number, actions: Action[]): number {
  const [first, last] = [actions[0]?.value ?? -1, actions.at(-1)?.value ?? 1];
  const side = (2 * ((map.actions[cell] ?? 0) - first)) / (last - first) - 1;
  const chance = 1 / Math.max(2, actions.length);
  return (
    Math.max(-1, Math.min(1, side)) * Math.sqrt(Math.max(0, (map.confidence?.[cell] ?? 1) - chance) / (1 - chance))
  );
}

export function MapView({ sources, map }: { sources: Sources; map: StateMap }): JSX.Element {
  const [chosen, setLayer] = useState("policy");
  const layer = map.values ? chosen : "policy";
  const canvas = useRef<HTMLCanvasElement>(null);
  const actions = sources.visit.run?.started.actions ?? [];
  const { columns, rows, x, y, low, high } = map;

  useLayoutEffect(() => {
    const image = new ImageData(columns, rows);
    for (let cell = 0; cell < columns * rows; cell++) {
      const share = ((map.values?.[cell] ?? 0) - low) / (high - low || 1);
      const shade = layer === "policy" ? -leaning(map, cell, actions) : share;
      const pixel = (rows - 1 - Math.floor(cell / columns)) * columns + (cell % columns);
      image.data.set([...(shade < 0 ? ORANGE : BLUE), 150 * Math.min(1, Math.abs(shade))], 4 * pixel);
    }
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [map, layer]);

  // Arrows say what the colours say, for those who cannot tell them apart.
  const arrows = Array.from({ length: ARROW_COLUMNS * ARROW_ROWS }, (_, i) => {
    const [across, up] = [
      ((i % ARROW_COLUMNS) + 0.5) / ARROW_COLUMNS,
      (Math.floor(i / ARROW_COLUMNS) + 0.5) / ARROW_ROWS,
    ];
    const side = leaning(map, Math.floor(up * rows) * columns + Math.floor(across * columns), actions);
    const barb = 1.4 * Math.sign(side);
    return `M${100 * across - barb / 2} ${100 - 100 * up - 1.6 * Math.abs(Math.sign(side))}${side ? `l${barb} 1.6l${-barb} 1.6` : "h0"}`;
  });
  const ends = layer === "policy" ? [actions[0]?.label, actions.at(-1)?.label] : [brief(low), brief(high)];
  const caption = [layer === "policy" ? "The preferred action" : "The estimated value", map.slice]
    .filter(Boolean)
    .join(", ");
  const between = layer === "policy" && actions.length === 3 && ` Blank is “${actions[1]?.label}”.`;
  return (
    <>
      <div class="map-key hint">
        {map.values && <Tabs label="Map" options={layers} value={layer} onChange={setLayer} />}
        <p class="keyed">
          {ends[0]} <span class={`shades ${layer}-shades`} /> {ends[1]}
        </p>
      </div>
      <div class="map hint" role="img" aria-label={caption}>
        <Ruler axis={y} />
        <div class="sheet">
          <canvas ref={canvas} width={columns} height={rows} />
          <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
            <path d={arrows.join("")} />
          </svg>
          <Position {...{ sources, x, y }} />
        </div>
        <Ruler axis={x} />
      </div>
      <p class="hint map-caption">
        {caption}.{between} The dot is the agent.
      </p>
      <Outputs {...sources} />
    </>
  );
}

const Ruler = ({ axis }: { axis: Axis }): JSX.Element => (
  <p class="ruler">
    <span>{brief(axis.low)}</span>
    <span>{axis.label}</span>
    <span>{brief(axis.high)}</span>
  </p>
);

function Position({ sources, x, y }: { sources: Sources; x: Axis; y: Axis }): JSX.Element | null {
  const { trajectory, step } = useDisplayed(sources);
  const state = trajectory.states[Math.round(step)];
  if (!state) return null;
  const along = ({ index, low, high }: Axis): number =>
    100 * Math.max(0, Math.min(1, ((state[index] ?? 0) - low) / (high - low)));
  return <i class="position" style={{ transform: `translate(${along(x)}%, ${-along(y)}%)` }} />;
}

function Outputs(sources: Sources): JSX.Element | null {
  const { outputs = [] } = useDisplayed(sources, true);
  const kind = sources.playback.episode?.outputKind;
  if (!kind || kind === "none") return null;
  const best = Math.max(...outputs);
  return (
    <dl class="outputs hint" aria-label={kind === "value" ? "Each action's value now" : "Each action's chance now"}>
      {sources.visit.run?.started.actions.map(({ label }, i) => {
        const output = outputs[i];
        const filled = kind === "value" ? Number(output === best) : (output ?? 0);
        return (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {output === undefined
                ? "–"
                : kind === "value"
                  ? `Q ${output.toFixed(2).replace("-", "−")}`
                  : `${Math.round(100 * output)}%`}
              <i style={{ transform: `scaleX(${filled})` }} />
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

export function mapRows(map: StateMap, actions: Action[]): Record<string, string>[] {
  const middle = ({ low, high }: Axis, i: number, of: number): string => decimal(low + ((i + 0.5) / of) * (high - low));
  return map.actions.map((action, cell) => ({
    [map.x.label]: middle(map.x, cell % map.columns, map.columns),
    [map.y.label]: middle(map.y, Math.floor(cell / map.columns), map.rows),
    Action: actions.find(({ value }) => value === action)?.label ?? decimal(action),
    Chance: map.confidence ? percent(map.confidence[cell]) : "",
    Value: map.values ? decimal(map.values[cell]) : "",
  }));
}
