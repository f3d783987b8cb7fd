import type { JSX } from "preact";

const paths = {
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  folder: "M1.5 3.5h4.5l1.5 1.8h7v7.7h-13z",
  file: "M3.5 1.8h5.5l3.5 3.5v9h-9zM9 1.8v3.5h3.5",
  edit: "M2.5 13.5l.7-3.2 8-8 2.5 2.5-8 8zM9.5 4l2.5 2.5",
  bin: "M2.5 4h11M6 4V2.2h4V4M4 4l.6 9.8h6.8L12 4",
  warning: "M8 2 14.5 13.5h-13zM8 6.5v3M8 11.6v.1",
  curve: "M2 2v12h12M4.5 11.5c5 0 3-7 9-7",
  bars: "M2 14h12M4 11.5v-2M6.7 11.5v-6M9.3 11.5v-9M12 11.5v-4",
  table: "M2 3h12v10H2zM2 6.5h12M6.5 3v10",
  film: "M1.8 4h8.7v8H1.8zM10.5 7l3.7-2.2v6.4L10.5 9",
  restart: "M2.8 8a5.2 5.2 0 1 0 1.7-3.8L2.8 5.7M2.8 2.5v3.2H6",
  left: "M13.5 8h-11M6.5 4l-4 4 4 4",
  right: "M2.5 8h11M9.5 4l4 4-4 4",
  cube: "M8 1.8l5.5 3v6.4l-5.5 3-5.5-3V4.8zM2.5 4.8 8 7.8l5.5-3M8 7.8v6.4",
  light:
    "M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6M8 1.2v1M8 13.8v1M1.2 8h1M13.8 8h1M3.2 3.2l.7.7M12.1 12.1l.7.7M3.2 12.8l.7-.7M12.1 3.9l.7-.7",
  dark: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7",
  system: "M2 3h12v8H2zM6 13.5h4",
  close: "M3.5 3.5l9 9M12.5 3.5l-9 9",
  check: "M2.8 8.5l3.4 3.4 7-7.6",
  plus: "M8 3v10M3 8h10",
  up: "M3.5 10 8 5.5l4.5 4.5",
  down: "M3.5 6 8 10.5 12.5 6",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.3v-.8h-8v8h.8",
  link: "M6.5 9.5l3-3M7.2 4.3l1-1a3.1 3.1 0 0 1 4.5 4.5l-1 1M8.8 11.7l-1 1a3.1 3.1 0 0 1-4.5-4.5l1-1",
  share: "M8 10V2M5 4.8 8 2l3 2.8M3 8v5.5h10V8",
  expand: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  shrink: "M6 2.5V6H2.5M13.5 6H10V2.5M10 13.5V10h3.5M2.5 10H6v3.5",
  list: "M2 3h12v10H2zM6 3v10",
  sliders: "M2 5h6M11 5h3M2 11h3M8 11h6M9.5 3v4M6.5 9v4",
  help: "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7M6.2 6.4a1.8 1.8 0 1 1 2.7 1.6c-.6.3-.9.6-.9 1.2M8 11.4v.1",
  pin: "M6 2h4l-.4 4.2L12 9H4l2.4-2.8zM8 9v5",
  ban: "M8 2.2a5.8 5.8 0 1 0 0 11.6A5.8 5.8 0 0 0 8 2.2M4 4l8 8",
  target: "M8 2.2a5.8 5.8 0 1 0 0 11.6A5.8 5.8 0 0 0 8 2.2M8 7a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  projector: "M1.5 2.5h13M2.8 2.5v8h10.4v-8M8 10.5v1.7L5.5 14M8 12.2l2.5 1.8",
  widen: "M2 8h12M4.8 5.2 2 8l2.8 2.8M11.2 5.2 14 8l-2.8 2.8",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
