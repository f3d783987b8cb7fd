import type { JSX } from "preact";
import { degrees, type Moment, type Scene, Twist } from "./scene";

const LINK = 66;

// Both angles are 0 hanging down and grow anticlockwise; the second is from the first link. Action 1 is no torque.
function Draw({ state: [shoulder = 0, elbow = 0], action = 1 }: Moment): JSX.Element {
  return (
    <>
      <rect class="allowed" x={-5000} y={-LINK - 5000} width={10000} height={5000} />
      <path class="track dashed" d={`M-1000 ${-LINK}H1000`} />
      <text x={180} y={-LINK - 9}>
        goal
      </text>
      <g transform={`rotate(${-degrees(shoulder)})`}>
        <path class="pole upper" d={`M0 0V${LINK}`} />
        <g transform={`translate(0 ${LINK})`}>
          <g transform={`rotate(${-degrees(elbow)})`}>
            <path class="pole" d={`M0 0V${LINK}`} />
            <circle class="bob" cy={LINK} r={8} />
          </g>
          <circle class="wheel" r={6} />
          <Twist share={action - 1} radius={19} />
        </g>
      </g>
      <circle class="wheel" r={6} />
    </>
  );
}

export const acrobot: Scene = {
  name: "Acrobot",
  label: "Two hanging links that swing their tip above a line",
  about: "Only the middle joint has a motor. The agent pays 1 for each step until the tip swings above the line.",
  viewBox: "-220 -145 440 290",
  stepsPerSecond: 15, // three times the real speed, or an episode would last 100 s
  rest: [0, 0, 0, 0],
  angles: [0, 1],
  Draw,
};
