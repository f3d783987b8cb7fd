import type { JSX } from "preact";

// The environment's own measures: metres along the track, and radians from upright.
const TRACK_LIMIT = 2.4;
const ANGLE_LIMIT = (12 * Math.PI) / 180;
const POLE_LENGTH = 1;

const SCALE = 105; // drawing units per metre
const POLE = 1.25 * POLE_LENGTH * SCALE; // drawn a little long, so that a small lean shows
const GROUND = 215;
const WHEEL = 9;
const PIVOT = GROUND - WHEEL - 30;

export const CARTPOLE_STEPS_PER_SECOND = 50;

const degrees = (radians: number): number => (radians * 180) / Math.PI;

/** Draws a state of CartPole: position, velocity, angle and angular velocity. */
export function CartPole({ state }: { state: ArrayLike<number> }): JSX.Element {
  const x = (state[0] ?? 0) * SCALE;
  const fallen = Math.abs(state[2] ?? 0) > ANGLE_LIMIT || Math.abs(state[0] ?? 0) > TRACK_LIMIT;
  const reach = POLE + 14;
  const [wedgeX, wedgeY] = [reach * Math.sin(ANGLE_LIMIT), -reach * Math.cos(ANGLE_LIMIT)];
  return (
    <svg class="scene" viewBox="-310 0 620 270" role="img" aria-label="A cart balancing a pole" data-fallen={fallen}>
      <rect class="ground" x={-5000} y={GROUND} width={10000} height={5000} />
      <path class="track" d={`M-5000 ${GROUND}H5000`} />
      {[-2, -1, 0, 1, 2].map((metre) => (
        <path key={metre} class="track" d={`M${metre * SCALE} ${GROUND}v6`} />
      ))}
      <text y={GROUND + 26}>0</text>
      {[-TRACK_LIMIT, TRACK_LIMIT].map((limit) => (
        <g key={limit} transform={`translate(${limit * SCALE} ${GROUND})`}>
          <path class="track" d="M0 10V-70" stroke-dasharray="3 5" />
          <text y={26}>{`${limit < 0 ? "−" : "+"}${TRACK_LIMIT} m`}</text>
        </g>
      ))}
      <g transform={`translate(${x} ${PIVOT})`}>
        <path class="allowed" d={`M0 0L${-wedgeX} ${wedgeY}A${reach} ${reach} 0 0 1 ${wedgeX} ${wedgeY}z`} />
        <rect class="cart" x={-38} y={0} width={76} height={28} rx={6} />
        {[-22, 22].map((axle) => (
          <g key={axle} class="wheel" transform={`translate(${axle} 30) rotate(${degrees(x / WHEEL)})`}>
            <circle r={WHEEL - 1} />
            <path d="M-3 0h6" />
          </g>
        ))}
        <path class="pole" d={`M0 0V${-POLE}`} transform={`rotate(${degrees(state[2] ?? 0)})`} />
        <circle class="wheel" r={5} />
      </g>
    </svg>
  );
}
