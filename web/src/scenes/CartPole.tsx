import type { JSX } from "preact";
import { degrees, type Moment, type Scene, Wheel } from "./scene";

// The environment's own measures: metres along the track, and radians from upright.
const TRACK_LIMIT = 2.4;
const ANGLE_LIMIT = (12 * Math.PI) / 180;

const SCALE = 76; // drawing units per metre
const POLE = 165; // drawn long, so that a small lean shows
const GROUND = 245;
const WHEEL = 9;
const PIVOT = GROUND - WHEEL - 28;

// The push changes sides at almost every step, so an arrow for it would only flicker.
function Draw({ state: [position = 0, , angle = 0] }: Moment): JSX.Element {
  const x = position * SCALE;
  const fallen = Math.abs(angle) > ANGLE_LIMIT || Math.abs(position) > TRACK_LIMIT;
  const reach = POLE + 14;
  const [wedgeX, wedgeY] = [reach * Math.sin(ANGLE_LIMIT), -reach * Math.cos(ANGLE_LIMIT)];
  return (
    <>
      <rect class="ground" x={-5000} y={GROUND} width={10000} height={5000} />
      <path class="track" d={`M-5000 ${GROUND}H5000`} />
      {[-2, -1, 0, 1, 2].map((metre) => (
        <path key={metre} class="track" d={`M${metre * SCALE} ${GROUND}v6`} />
      ))}
      <text y={GROUND + 26}>0</text>
      {[-TRACK_LIMIT, TRACK_LIMIT].map((limit) => (
        <g key={limit} transform={`translate(${limit * SCALE} ${GROUND})`}>
          <path class="track dashed" d="M0 10V-70" />
          <text y={26}>{`${limit < 0 ? "−" : "+"}${TRACK_LIMIT} m`}</text>
        </g>
      ))}
      <g transform={`translate(${x} ${PIVOT})`}>
        <path class="allowed" d={`M0 0L${-wedgeX} ${wedgeY}A${reach} ${reach} 0 0 1 ${wedgeX} ${wedgeY}z`} />
        <rect class="cart" x={-36} y={0} width={72} height={27} rx={6} />
        {[-21, 21].map((axle) => (
          <Wheel key={axle} x={axle} y={28} radius={WHEEL} rolled={x} />
        ))}
        <path class={fallen ? "pole fallen" : "pole"} d={`M0 0V${-POLE}`} transform={`rotate(${degrees(angle)})`} />
        <circle class="wheel" r={5} />
      </g>
    </>
  );
}

export const cartPole: Scene = {
  name: "CartPole",
  label: "A cart balancing a pole",
  about: "The agent pushes the cart left or right. It earns 1 for each step that the pole stays within 12°.",
  viewBox: "-220 0 440 290",
  stepsPerSecond: 50,
  rest: [0, 0, 0, 0],
  angles: [],
  Draw,
};
