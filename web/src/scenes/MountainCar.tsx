import type { JSX } from "preact";
import { degrees, type Moment, Push, type Scene, Wheel } from "./scene";

const WALL = -1.2;
const SCALE = 210; // drawing units for one of position
const HILL = 78; // and for one of height, which is sin 3x
const WHEEL = 7;

const height = (position: number): number => -HILL * Math.sin(3 * position);

const at = (position: number): string => `${position * SCALE} ${height(position)}`;

// It runs far past the track's ends, to fill a wide card.
const road = `M${Array.from({ length: 321 }, (_, i) => at(i / 40 - 4)).join("L")}`;

function draw(goal: number, push: (action: number) => number): Scene["Draw"] {
  return ({ state: [position = 0], action }: Moment): JSX.Element => {
    const tilt = Math.atan((-3 * HILL * Math.cos(3 * position)) / SCALE);
    return (
      <>
        <path class="ground" d={`${road}V5000H-5000z`} />
        <path class="track" d={road} />
        <path class="track dashed" d={`M${at(WALL - 0.1)}v-50`} />
        <g transform={`translate(${at(goal)})`}>
          <path class="track" d="M0 0V-48" />
          <path class="bob" d="M0 -48l24 8l-24 8z" />
        </g>
        <g transform={`translate(${at(position)}) rotate(${degrees(tilt)})`}>
          <path class="cart" d="M-23 -8v-10q0 -3 3 -3h5l5 -9h17l6 9h7q3 0 3 3v10z" />
          {[-13, 13].map((axle) => (
            <Wheel key={axle} x={axle} y={-WHEEL} radius={WHEEL} rolled={position * SCALE} />
          ))}
          <g transform="translate(0 -42)">{action !== undefined && <Push share={push(action)} />}</g>
        </g>
      </>
    );
  };
}

export const mountainCar: Scene = {
  name: "MountainCar",
  label: "A car that rocks out of a valley to a flag",
  about: "The engine is too weak to climb at once. The agent pays 1 for each step until it reaches the flag.",
  viewBox: "-290 -160 440 290",
  stepsPerSecond: 30,
  rest: [-Math.PI / 6, 0],
  angles: [],
  Draw: draw(0.5, (action) => action - 1),
};

export const mountainCarContinuous: Scene = {
  ...mountainCar,
  name: "MountainCarContinuous",
  about:
    "The engine is too weak to climb at once. The agent earns 100 at the flag, and pays for the force that it uses.",
  Draw: draw(0.45, (action) => Math.max(-1, Math.min(1, action))),
};
