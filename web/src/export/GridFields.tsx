import type { JSX } from "preact";
import { Button, Check } from "../ui/controls";
import { type Editing, withGrid, withLayout } from "./edit";
import { Size, Title } from "./fields";
import type { Item } from "./requests";

/** The titles and panels of one figure. `original` is that figure before any edit. */
export function GridFields({ original, ...editing }: Editing & { original: Item }): JSX.Element {
  const { view, onChange } = editing;
  const { id, panels = [] } = original;
  const { columns, order = [], hidden = [] } = view.grids?.[id] ?? {};
  const place = (panel: { id: string }): number => (order.includes(panel.id) ? order.indexOf(panel.id) : order.length);
  const listed = panels.toSorted((a, b) => place(a) - place(b));
  const shown = listed.filter((panel) => !hidden.includes(panel.id));
  const shared = (axis: "x" | "y"): boolean => panels.every((panel) => panel[axis] === panels[0]?.[axis]);
  const axes = ["x", "y"] as const;

  const swap = (i: number, j: number): void => {
    const ids = listed.map((_, k) => listed[k === i ? j : k === j ? i : k]?.id as string);
    onChange(withGrid(view, id, { order: ids.every((moved, k) => moved === panels[k]?.id) ? undefined : ids }));
  };

  return (
    <section class="stack tight" aria-label="This figure">
      <h3>This figure</h3>
      <Title label="Title" of={id} part="title" original={original.title} {...editing} />
      <Check
        label="Draw titles above figures"
        checked={view.export?.heading ?? false}
        onChange={(heading) => onChange(withLayout(view, { heading }))}
      />
      {axes.filter(shared).map((axis) => (
        <Title
          key={axis}
          label={`${axis.toUpperCase()} axis title`}
          of={id}
          part={axis}
          original={panels[0]?.[axis] ?? ""}
          {...editing}
        />
      ))}
      {panels.length > 1 && (
        <Size
          label="Columns"
          whole
          value={columns}
          min={1}
          max={12}
          onChange={(columns) => onChange(withGrid(view, id, { columns }))}
        />
      )}
      <ul class="export-panels" aria-label="Panels">
        {listed.map((panel, i) => {
          const name = panel.title || panel.x || `panel ${panels.indexOf(panel) + 1}`;
          const visible = shown.includes(panel);
          return (
            <li key={panel.id}>
              <input
                type="checkbox"
                aria-label={`Show ${name}`}
                checked={visible}
                disabled={visible && shown.length === 1}
                onChange={() =>
                  onChange(
                    withGrid(view, id, {
                      hidden: visible ? [...hidden, panel.id] : hidden.filter((h) => h !== panel.id),
                    }),
                  )
                }
              />
              <div class="stack tight">
                <Title bare label={`Title of ${name}`} of={panel.id} part="title" original={panel.title} {...editing} />
                {axes
                  .filter((axis) => !shared(axis))
                  .map((axis) => (
                    <Title
                      key={axis}
                      bare
                      label={`${axis.toUpperCase()} axis title of ${name}`}
                      of={panel.id}
                      part={axis}
                      original={panel[axis]}
                      {...editing}
                    />
                  ))}
              </div>
              <Button
                look="quiet"
                icon="up"
                label={`Move ${name} earlier`}
                disabled={i === 0}
                onClick={() => swap(i, i - 1)}
              />
              <Button
                look="quiet"
                icon="down"
                label={`Move ${name} later`}
                disabled={i === listed.length - 1}
                onClick={() => swap(i, i + 1)}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
