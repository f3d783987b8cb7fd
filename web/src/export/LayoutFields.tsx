import type { JSX } from "preact";
import { Check, Choice } from "../ui/controls";
import { Tabs } from "../ui/Tabs";
import { type Editing, withLayout } from "./edit";
import { Size } from "./fields";
import type { Layout } from "./requests";

export const USUAL_WIDTH = 5.5;

const widths = ["3.25", "5.5", "6.75"].map((value) => ({ value, label: `${value} in` }));

const legends = Object.entries({
  "": "Where there is room",
  below: "Below",
  above: "Above",
  right: "On the right",
  "top-left": "Inside, top left",
  "top-right": "Inside, top right",
  "bottom-left": "Inside, bottom left",
  "bottom-right": "Inside, bottom right",
  none: "None",
}).map(([value, label]) => ({ value, label }));

/** The settings that all figures share. Their defaults and limits are those of chart.Layout. */
export function LayoutFields({ view, onChange, bitmap }: Editing & { bitmap: boolean }): JSX.Element {
  const layout = view.export ?? {};
  const set = (change: Layout): void => onChange(withLayout(view, change));
  const size = (name: "width" | "height" | "font_size" | "line_weight" | "dpi") => ({
    value: layout[name],
    onChange: (value?: number) => set({ [name]: value }),
  });
  return (
    <section class="stack tight" aria-label="All figures">
      <h3>All figures</h3>
      <Tabs
        label="Column width"
        value={String(layout.width ?? USUAL_WIDTH)}
        options={widths}
        onChange={(width) => set({ width: Number(width) === USUAL_WIDTH ? undefined : Number(width) })}
      />
      <div class="fields">
        <Size label="Width (in)" usual={USUAL_WIDTH} min={1.5} max={20} {...size("width")} />
        <Size label="Panel height (in)" min={0.4} max={10} {...size("height")} />
        <Size label="Font size (pt)" usual={8} min={4} max={24} {...size("font_size")} />
        <Size label="Line weight (pt)" usual={1} min={0.2} max={6} {...size("line_weight")} />
        <Choice
          label="Typeface"
          value={layout.serif ? "serif" : "sans"}
          options={[
            { value: "sans", label: "Sans serif" },
            { value: "serif", label: "Serif" },
          ]}
          onChange={(face) => set({ serif: face === "serif" })}
        />
        <Choice
          label="Background"
          value={layout.dark ? "dark" : "light"}
          options={[
            { value: "light", label: "Light" },
            { value: "dark", label: "Dark" },
          ]}
          onChange={(theme) => set({ dark: theme === "dark" })}
        />
        <Choice
          label="Legend"
          value={layout.legend ?? ""}
          options={legends}
          onChange={(legend) => set({ legend: legend || undefined })}
        />
        <Check label="n in the legend" checked={!layout.no_legend_n} onChange={(on) => set({ no_legend_n: !on })} />
        {bitmap && <Size label="Resolution (dpi)" whole usual={300} min={72} max={1200} {...size("dpi")} />}
      </div>
    </section>
  );
}
