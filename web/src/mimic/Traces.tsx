// Charts against an episode's time. They grow and carry a playhead at the rate of the screen, so they are drawn directly.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { roundStep } from "../lessons/scale";
import { Button } from "../ui/controls";
import { decimal, seconds } from "../ui/format";
import { Card } from "../ui/parts";
import { type Column, Table } from "../ui/Table";
import type { Episode, Frame } from "./take";
import type { Playback } from "./usePlayback";

interface Props {
  episode: Episode;
  playback: Playback;
}

type Row = Frame & { t: number };

interface TraceProps extends Props {
  title: string;
  label: string;
  /** The labels of the vertical axis, from the top. */
  ticks: string[];
  columns: Column<Row>[];
  above?: ComponentChildren;
  legend: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of a chart: its axes, the playhead, and the switch to a table. A click seeks, as the Time slider does. */
function Trace({ episode, playback, title, label, ticks, columns, above, legend, children }: TraceProps): JSX.Element {
  const [asTable, setAsTable] = useState(false);
  const { steps, frames, character } = episode;
  const step = character.world.control_dt;
  const table = useMemo(() => {
    const rows = asTable ? frames.map((frame, t) => ({ ...frame, t })).slice(1) : [];
    const time: Column<Row> = { name: "Time (s)", cell: ({ t }) => decimal(t * step) };
    return <Table label={title.toLowerCase()} rows={rows} columns={[time, ...columns]} />;
  }, [asTable && frames]);
  const toggle = (
    <Button look="quiet" icon={asTable ? "curve" : "table"} onClick={() => setAsTable(!asTable)}>
      {asTable ? "Chart" : "Table"}
    </Button>
  );
  function seek({ currentTarget, clientX }: MouseEvent): void {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    playback.setPlaying(false);
    playback.seek(Math.round((steps * (clientX - left)) / width));
  }
  return (
    <Card title={title} actions={toggle}>
      {above}
      {asTable && table}
      <div class="trace" hidden={asTable}>
        <div class="hint ticks" aria-hidden="true">
          {ticks.map((tick) => (
            <span key={tick}>{tick}</span>
          ))}
        </div>
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the Time slider does the same by keyboard */}
        <div class="area" role="img" aria-label={label} onClick={seek}>
          {children}
          <i class="playhead" style={{ left: `${(100 * playback.time) / steps}%` }} />
        </div>
        <div class="hint spread" aria-hidden="true">
          {[0, 0.5, 1].map((share) => (
            <span key={share}>{seconds(share * steps * step)}</span>
          ))}
        </div>
      </div>
      {!asTable && legend}
    </Card>
  );
}

const metric = ({ metrics }: Frame, i: number): number => metrics?.[i] ?? 0;

export function ErrorTrace({ children, ...props }: Props & { children: ComponentChildren }): JSX.Element {
  const { frames, shoves, steps } = props.episode;
  const { top, drawing } = useMemo(() => {
    const top = roundStep(
      Math.max(0.1, ...frames.flatMap((f) => [metric(f, 0), metric(f, 1)]).filter(Number.isFinite)),
    );
    const line = (i: number): string =>
      frames
        .map((f, t) => (Number.isFinite(metric(f, i)) ? `${t},${(1 - metric(f, i) / top).toFixed(4)} ` : ""))
        .join("");
    const drawing = (
      <svg viewBox={`0 0 ${steps} 1`} preserveAspectRatio="none" aria-hidden="true">
        <path class="fallen" d={frames.map((f, t) => (metric(f, 2) > 0 ? `M${t} 0h-1v1h1z` : "")).join("")} />
        <path class="rule" d={`M0 0H${steps}M0 0.5H${steps}M0 1H${steps}`} />
        <path class="shoved" d={shoves.map(({ frame }) => `M${frame} 0v1`).join("")} />
        <polyline class="drift" points={line(1)} />
        <polyline class="error" points={line(0)} />
      </svg>
    );
    return { top, drawing };
  }, [frames, shoves]);
  const keys = { error: "Pose error", drift: "Root drift", fallen: "Fallen", shoved: "Shove" };
  return (
    <Trace
      {...props}
      title="Error over time"
      label="Chart of the pose error and the root's drift against time"
      ticks={[`${decimal(top)} m`, decimal(top / 2), "0"]}
      columns={[
        { name: "Pose error (m)", kind: "number", cell: (row) => decimal(metric(row, 0)) },
        { name: "Root drift (m)", kind: "number", cell: (row) => decimal(metric(row, 1)) },
        { name: "Fallen", kind: "number", cell: (row) => (metric(row, 2) > 0 ? "yes" : "no") },
      ]}
      above={children}
      legend={
        <ul class="legend" aria-label="Legend">
          {Object.entries(keys).map(([key, name]) => (
            <li key={key} class="keyed">
              <span class={`key ${key}`} /> {name}
            </li>
          ))}
        </ul>
      }
    >
      {drawing}
    </Trace>
  );
}

/** Okabe-Ito's blue and vermilion, which fade into the card towards 0. The legend's ramp in mimic.css has the same. */
const [NEGATIVE, POSITIVE] = [
  [0, 114, 178],
  [213, 94, 0],
];

export function LatentTrace(props: Props): JSX.Element {
  const { frames, steps } = props.episode;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = frames[0]?.latent?.length ?? 1;
  const top = useMemo(
    () => frames.reduce((most, { latent }) => latent?.reduce((m, z) => Math.max(m, Math.abs(z) || 0), most) ?? most, 0),
    [frames],
  );
  useEffect(() => {
    const image = new ImageData(steps, size);
    for (const [t, { latent }] of frames.slice(1).entries()) {
      latent?.forEach((z, row) => {
        const at = 4 * (row * steps + t);
        image.data.set(z < 0 ? NEGATIVE : POSITIVE, at);
        image.data[at + 3] = (255 * Math.abs(z)) / top;
      });
    }
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [frames]);
  const bound = decimal(Number(top.toPrecision(2)));
  return (
    <Trace
      {...props}
      title="Latents"
      label={`Heat map of the encoder's ${size} latents against time`}
      ticks={["z1", `z${size}`]}
      columns={Array.from({ length: size }, (_, i) => ({
        name: `z${i + 1}`,
        kind: "number",
        cell: ({ latent }) => decimal(latent?.[i]),
      }))}
      legend={
        <p class="keyed hint">
          −{bound} <span class="ramp" /> {bound}
        </p>
      }
    >
      <canvas ref={canvas} width={steps} height={size} />
    </Trace>
  );
}
