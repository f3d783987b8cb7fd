// The parts of a sweep that choose: parallel coordinates, whose brushes filter the runs of every section.
import type { JSX } from "preact";
import { Brushes } from "../../chart/Brushes";
import { Chart } from "../../chart/Chart";
import { cursor } from "../../chart/cursor";
import type { Figure } from "../../protocol/data";
import type { Brush } from "../../protocol/go/view";
import { Button, Check } from "../../ui/controls";
import { Notice } from "../../ui/parts";
import { type Analysis, entry, withEntry } from "../analysis";
import { Quantity } from "../fields";
import type { DrawnPlate } from "../useDrawing";

export function ParallelPlate({ plate, analysis }: { plate: DrawnPlate; analysis: Analysis }): JSX.Element | null {
  const { view, attempt } = analysis;
  const [figure] = plate.figures;
  if (!figure) return null;
  const brushOf = (id: string): Brush | undefined => entry(view.brushes, id);
  const onBrush = (id: string, brush?: Brush): Promise<void> =>
    attempt({ brushes: withEntry(view.brushes, id, brush) });
  return (
    <section class="card plate parallel" aria-label={plate.title}>
      <div class="plate-head">
        <h2>{plate.title}</h2>
        <p class="hint">Drag along an axis to keep only those trials. Click it to keep all again.</p>
      </div>
      <div class="chart-room">
        <Chart figure={figure} tooltip={() => <Trial figure={figure} />}>
          {(frame) => <Brushes {...{ figure, frame, brushOf, onBrush }} />}
        </Chart>
      </div>
      <details>
        <summary>Type the ranges</summary>
        <div class="fields top">
          {figure.parallel?.map(({ id, categories }, i) => (
            <TypedBrush
              key={id}
              name={figure.x_axis.categories?.[i] ?? id}
              categories={categories}
              brush={brushOf(id)}
              onBrush={(brush) => onBrush(id, brush)}
            />
          ))}
        </div>
      </details>
      <p class="hint about">{plate.about}</p>
    </section>
  );
}

function Trial({ figure }: { figure: Figure }): JSX.Element {
  const line = figure.lines[cursor.value?.line ?? 0];
  return (
    <>
      <p>
        <b>{line?.name}</b>
      </p>
      {line?.labels?.map((value, i) => (
        <p key={i}>
          {figure.x_axis.categories?.[i]}: <b>{value}</b>
        </p>
      ))}
    </>
  );
}

interface TypedBrushProps {
  name: string;
  categories?: string[];
  brush?: Brush;
  onBrush(brush?: Brush): Promise<void>;
}

function TypedBrush({ name, categories, brush = {}, onBrush }: TypedBrushProps): JSX.Element {
  const { min, max, values = [] } = brush;
  if (categories) {
    const tick = (category: string, on: boolean): void => {
      const kept = categories.filter((one) => (one === category ? on : values.includes(one)));
      void onBrush(kept.length > 0 ? { values: kept } : undefined);
    };
    return (
      <fieldset>
        <legend>Only where {name} is</legend>
        {categories.map((one) => (
          <Check key={one} label={one} checked={values.includes(one)} onChange={(on) => tick(one, on)} />
        ))}
      </fieldset>
    );
  }
  const set = (ends: Brush): Promise<void> => onBrush((ends.min ?? ends.max) === undefined ? undefined : ends);
  return (
    <>
      <Quantity label={`Lowest ${name}`} value={min} onChange={(min) => set({ min, max })} />
      <Quantity label={`Highest ${name}`} value={max} onChange={(max) => set({ min, max })} />
    </>
  );
}

/** Brushes hold in every section, so each says what they leave. */
export function BrushNotice({ analysis: { brushed, change } }: { analysis: Analysis }): JSX.Element | null {
  if (!brushed) return null;
  return (
    <Notice>
      <div class="spread">
        Only the trials with {brushed} are shown.
        <Button onClick={() => change({ brushes: undefined })}>Show all trials</Button>
      </div>
    </Notice>
  );
}
