import type { JSX } from "preact";
import { brief, type TrajectoryStep } from "./trajectory";

const PITCH = 60;
const COINS = 12; // the most that a machine shows beneath it

export const banditsBox = (arms: number): number[] => [0, -28, arms * PITCH, 150];

/** A row of slot machines. Each shows its last payout, above a coin for each recent win and a ring for each loss. */
export function Bandits({ arms, trajectory, step }: TrajectoryStep & { arms: number }): JSX.Element {
  const pulls = trajectory.actions.slice(0, Math.ceil(step));
  const phase = step - (pulls.length - 1); // of the newest pull, up to 1
  return (
    <>
      {Array.from({ length: arms }, (_, arm) => {
        const pulled = pulls.at(-1) === arm;
        const payouts = trajectory.rewards.filter((_, i) => pulls[i] === arm);
        const payout = payouts.at(-1);
        const knob = pulled ? 14 + 40 * Math.min(1, 3 * phase) : 14;

        return (
          <g key={arm} class={pulled ? "bandit pulled" : "bandit"} transform={`translate(${arm * PITCH + 27} 0)`}>
            <path class="lever" d={`M21 40h5V${knob}`} />
            <circle class="bob" cx={26} cy={knob} r={3.5} />
            <path class="cabinet" d="M-21 84V14q0 -14 21 -14t21 14V84z" />
            <rect class="window" x={-18} y={20} width={36} height={26} rx={4} />
            <text y={33} class="payout">
              {payout === undefined ? "?" : brief(Number(payout.toFixed(1)))}
            </text>
            <text y={65} class="arm">
              {arm + 1}
            </text>
            {pulled && <path class="force" d={`M0 ${-24 + 6 * phase}v10m-5 -5l5 5l5 -5`} />}
            {payouts.slice(-COINS).map((paid, i) => (
              <circle
                key={i}
                class={paid > 0 ? "bob" : "blank"}
                cx={10 * (i % 4) - 15}
                cy={93 + 10 * Math.floor(i / 4)}
                r={3.5}
              />
            ))}
          </g>
        );
      })}
    </>
  );
}
