import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { count, duration, rate } from "./format";
import { Icon, type IconName } from "./Icon";

interface CardProps {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, note, actions, children }: CardProps): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {note && <p class="hint">{note}</p>}
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

const narrow = matchMedia("(max-width: 50rem)");

/** A card of settings that folds. On a narrow screen, where it lies above the results, it starts folded. */
export function Panel({ title, children }: Pick<CardProps, "title" | "children">): JSX.Element {
  const [open] = useState(!narrow.matches);
  return (
    <details class="panel" open={open}>
      <summary>{title}</summary>
      <div class="stack tight">{children}</div>
    </details>
  );
}

/** Stands where a result will be, and says how to get one. */
export function Invitation(props: { icon: IconName; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="invitation">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Notice({ error, children }: { error?: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <div class="notice" role={error ? "alert" : "status"}>
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

/** A row of headline numbers. */
export function Figures({ items }: { items: { name: string; value: string; detail?: string }[] }): JSX.Element {
  return (
    <dl class="figures">
      {items.map(({ name, value, detail }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value}
            {detail && <small>{detail}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export interface Work {
  done: number;
  total: number;
  /** Absent while nothing is moving. */
  perSecond?: number;
}

/** Without a unit, work is counted in per cent. */
export function Meter({ label, unit, work }: { label: string; unit?: string; work: Work }): JSX.Element {
  const { done, total, perSecond } = work;
  const amount = unit ? `${count(done)} of ${count(total)} ${unit}` : `${count((100 * done) / total)}%`;
  const pace = perSecond && unit ? `${rate(perSecond)} ${unit}/s · ` : "";
  return (
    <div class="meter">
      <progress aria-label={label} value={done} max={total || 1} />
      <p class="hint spread">
        <span>{total > 0 ? amount : "Starting…"}</span>
        {!!perSecond && <span>{`${pace}${duration(Math.ceil((total - done) / perSecond))} left`}</span>}
      </p>
    </div>
  );
}
