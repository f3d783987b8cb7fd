import type { JSX } from "preact";
import { degrees, type Moment, type Scene, Twist } from "./scene";

const MAX_TORQUE = 2;
const ROD = 108;

// The angle is 0 upright, and grows anticlockwise.
function Draw({ state: [angle = 0], action = 0 }: Moment): JSX.Element {
  return (
    <>
      <circle class="track dashed" r={ROD} />
      <circle class="allowed" cy={-ROD} r={24} />
      <text x={52} y={-ROD - 10}>
        goal
      </text>
      <g transform={`rotate(${-degrees(angle)})`}>
        <path class="pole" d={`M0 0V${-ROD}`} />
        <circle class="bob" cy={-ROD} r={13} />
      </g>
      <circle class="cart" r={15} />
      <circle class="wheel" r={5} />
      <Twist share={Math.max(-1, Math.min(1, action / MAX_TORQUE))} radius={30} />
    </>
  );
}

export const pendulum: Scene = {
  name: "Pendulum",
  label: "A pendulum that a motor swings upright",
  about: "The motor is too weak to lift the rod at once. The agent pays for the angle from upright, speed and torque.",
  viewBox: "-220 -145 440 290",
  stepsPerSecond: 20,
  rest: [Math.PI, 0],
  angles: [0],
  Draw,
};
