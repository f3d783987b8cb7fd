// Charts against an episode's time, with a playhead.
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { curve, figureOf } from "../chart/figure";
import type { Figure } from "../protocol/data";
import { decimal } from "../ui/format";
import { Plot } from "../ui/Plot";
import { Swatch } from "../ui/Swatch";
import { type Column, Table } from "../ui/Table";
import { themeColour } from "../ui/theme";
import type { Episode, Frame } from "./trajectory";
import type { Playback } from "./usePlayback";

interface Props {
  episode: Episode;
  playback: Playback;
}

type Row = Frame & { t: number };

interface TraceProps extends Props {
  figure: Figure;
  columns: Column<Row>[];
  above?: ComponentChildren;
  children: ComponentChildren;
}

/** A click seeks, as the Time slider does. */
function Trace({ episode, playback, columns, ...plot }: TraceProps): JSX.Element {
  const step = episode.stepSeconds;
  const table = useMemo(() => {
    const rows = episode.frames.map((frame, t) => ({ ...frame, t })).slice(1);
    const time: Column<Row> = { name: "Time (s)", cell: ({ t }) => decimal(t * step) };
    return <Table label={plot.figure.title.toLowerCase()} rows={rows} columns={[time, ...columns]} />;
  }, [episode.frames]);
  function seek(time: number): void {
    playback.setPlaying(false);
    playback.seek(Math.round(time / step));
  }
  const whole = { min: 0, max: episode.steps * step };
  return <Plot {...plot} link="episode" xRange={whole} table={table} playhead={playback.time * step} onPick={seek} />;
}

const metric = ({ metrics }: Frame, i: number): number => metrics?.[i] ?? 0;

/** In metres: the axis of errors reaches at least so far, so that a small one looks small. */
const LEAST_TOP = 0.1;

function errorFigure(episode: Episode): Figure {
  const { frames, shoves } = episode;
  const step = episode.stepSeconds;
  const x = frames.map((_, t) => t * step);
  const lines = [
    curve({ name: "Pose error", color: "var(--accent)", x, y: frames.map((frame) => metric(frame, 0)) }),
    curve({ name: "Root drift", color: "var(--good)", dash: 1, x, y: frames.map((frame) => metric(frame, 1)) }),
  ];
  const small = !lines.some(({ y }) => y.some((error) => error > LEAST_TOP));
  return figureOf({
    title: "Error over time",
    x_label: "time (s)",
    y_label: "error (m)",
    y_axis: { min: 0, max: small ? LEAST_TOP : undefined },
    lines,
    rules: shoves.map(({ frame }) => ({ at: frame * step, vertical: true })),
    backdrop(context, { x, y }) {
      const width = x.pixel(step) - x.pixel(0);
      context.beginPath();
      for (const [t, frame] of frames.entries()) {
        if (metric(frame, 2) > 0) context.rect(x.pixel(t * step) - width, y.to, width, y.from - y.to);
      }
      Object.assign(context, { fillStyle: themeColour("bad"), globalAlpha: 0.22 });
      context.fill();
    },
  });
}

export function ErrorTrace({ children, ...props }: Props & { children: ComponentChildren }): JSX.Element {
  const { episode } = props;
  const figure = useMemo(() => errorFigure(episode), [episode.frames, episode.shoves]);
  return (
    <Trace
      {...props}
      figure={figure}
      columns={[
        { name: "Pose error (m)", kind: "number", cell: (row) => decimal(metric(row, 0)) },
        { name: "Root drift (m)", kind: "number", cell: (row) => decimal(metric(row, 1)) },
        { name: "Fallen", kind: "number", cell: (row) => (metric(row, 2) > 0 ? "yes" : "no") },
      ]}
      above={children}
    >
      <ul class="legend" aria-label="Legend">
        {figure.lines.map((line) => (
          <li key={line.name} class="keyed">
            <Swatch {...line} /> {line.name}
          </li>
        ))}
        <li class="keyed">
          <span class="key fallen" /> Fallen
        </li>
        <li class="keyed">
          <span class="key shoved" /> Shove
        </li>
      </ul>
    </Trace>
  );
}

/** Okabe-Ito's blue and vermilion, which fade into the card towards 0. The legend's ramp in mimic.css has the same. */
const [NEGATIVE, POSITIVE] = [
  [0, 114, 178],
  [213, 94, 0],
];

/** A heat map of `size` latents, whose strongest colour stands for `top`. */
function latentFigure({ frames, steps }: Episode, size: number, top: number): Figure {
  const image = new ImageData(steps, size);
  for (const [t, { latent }] of frames.slice(1).entries()) {
    latent?.forEach((z, i) => {
      const at = 4 * ((size - 1 - i) * steps + t);
      image.data.set(z < 0 ? NEGATIVE : POSITIVE, at);
      image.data[at + 3] = (255 * Math.abs(z)) / top;
    });
  }
  const map = Object.assign(document.createElement("canvas"), { width: steps, height: size });
  map.getContext("2d")?.putImageData(image, 0, 0);
  return figureOf({
    title: "Latents",
    x_label: "time (s)",
    y_label: "latent",
    y_axis: { min: 0.5, max: size + 0.5 },
    backdrop(context, { x, y }) {
      context.imageSmoothingEnabled = false;
      context.drawImage(map, x.from, y.to, x.to - x.from, y.from - y.to);
    },
  });
}

export function LatentTrace(props: Props): JSX.Element {
  const { frames } = props.episode;
  const size = frames[0]?.latent?.length ?? 1;
  const top = useMemo(
    () => frames.reduce((most, { latent }) => latent?.reduce((m, z) => Math.max(m, Math.abs(z) || 0), most) ?? most, 0),
    [frames],
  );
  const figure = useMemo(() => latentFigure(props.episode, size, top), [frames]);
  const bound = decimal(Number(top.toPrecision(2)));
  return (
    <Trace
      {...props}
      figure={figure}
      columns={Array.from({ length: size }, (_, i) => ({
        name: `z${i + 1}`,
        kind: "number",
        cell: ({ latent }) => decimal(latent?.[i]),
      }))}
    >
      <p class="keyed hint">
        −{bound} <span class="ramp" /> {bound}
      </p>
    </Trace>
  );
}
