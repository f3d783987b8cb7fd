import type { JSX } from "preact";
import { lessons } from "./catalogue";

/** An emblem for each lesson, in a box of 96 by 56: its ground, its subject, and what is set against that. */
const emblems: Record<string, [string, string, string]> = {
  bandits: ["M10 48h76", "M20 44V30M34 44V22M62 44V34M76 44V27", "M48 44V10"],
  values: [
    "M18 8h60v40H18zM38 8v40M58 8v40M18 28h60",
    "M24 38h8l-3-3m3 3l-3 3M48 42v-8l-3 3m3-3l3 3M44 18h8l-3-3m3 3l-3 3",
    "M65 24V12l8 3l-8 4",
  ],
  prediction: ["M10 48h76", "M12 44C34 42 40 16 84 13", "M12 44l8-18l8 6l8-14l9 13l9-9l9 11l9-13l12 8"],
  cliff: ["M10 44h12l4 7l4-7l5 7l4-7l5 7l4-7l4 7l5-7l4 7l5-7l4 7l4-7h12", "M14 40V10h68v30", "M22 38v-6h52v6"],
  sparse: ["M8 22C22 22 24 48 42 48S66 20 88 20", "M28 33q13 15 27 0m-6 0h6v6M34 33h-6v6", "M80 20V5l9 4l-9 4"],
  baseline: ["M10 28h76", "M20 28V16M34 28v9M62 28V20M76 28v13", "M48 28V8"],
  dqn: [
    "M14 12h26v8H14zM14 24h26v8H14zM14 36h26v8H14z",
    "M46 28h12l-4-4m4 4l-4 4",
    "M66 14l16 7l-16 7l16 7l-16 7M66 14l16 21M66 42l16-21",
  ],
  clipping: ["M10 48h76M54 8v40", "M14 44L54 20h30", "M60 16l4-2.4M70 10l4-2.4"],
  seeds: [
    "M10 48h76",
    "M12 44C36 44 34 12 84 10M12 44C50 44 52 26 84 22",
    "M12 44C40 44 44 20 84 16M12 44C56 44 62 34 84 31",
  ],
  checkpoints: ["M10 48h76", "M12 44l12-8l9 2l10-16l9-9l9 15l9-7l14 12", "M52 7a6 6 0 1 0 .01 0"],
  humanoid: [
    "M10 50h76M20 44C24 0 72 0 76 44",
    "M44 32l2-12l10-4l6 6M46 20l-9-7l-6 3M44 32l-9-2M44 32l10-1",
    "M43 35a3.5 3.5 0 1 0 .01 0",
  ],
  rewards: [
    "M10 50h76",
    "M26 26h36l8-7M28 26l-6 10l-9 4M32 26l3 11l-5 12M58 26l-4 11l3 12M61 26l9 8l8 7",
    "M80 8a5 5 0 1 0 .01 0",
  ],
  sandbox: ["M16 14h64M16 28h64M16 42h64", "M34 9v10M44 37v10", "M64 23v10"],
};

export function Contents(): JSX.Element {
  return (
    <main class="lesson contents">
      <div class="heading">
        <h1>Watch a policy learn</h1>
        <p>
          Each lesson trains a real agent in this browser. Press Play, change one thing, and see what follows. Nothing
          is installed, and nothing leaves your machine.
        </p>
      </div>
      <ul class="shelf">
        {lessons.map(({ id, number, title, summary }) => (
          <li key={id}>
            <a href={`#${id}`}>
              <svg class="emblem" viewBox="0 0 96 56" aria-hidden="true">
                {emblems[id]?.map((d) => (
                  <path key={d} d={d} />
                ))}
              </svg>
              <h2>
                <span class="muted">{number}</span> {title}
              </h2>
              <p class="muted">{summary}</p>
            </a>
          </li>
        ))}
      </ul>
      <p class="muted">
        Teaching a class? In any lesson, <b>Make a lesson</b> turns your set-up into a link, a QR code and a frame for a
        course page. Then paste what the students hand in under <a href="#class">Class results</a>.
      </p>
    </main>
  );
}
