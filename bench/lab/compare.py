"""Prints the speed of training beside Stable-Baselines3's, and what each preset reaches."""

import csv
import json
import statistics
import sys
import tempfile
from pathlib import Path

from process import run

ROUNDS = 3
SEEDS = range(5)
GOALS = {
    "reinforce-cartpole": 475,
    "a2c-cartpole": 475,
    "ppo-cartpole": 475,
    "dqn-cartpole": 475,
    "sarsa-cartpole": 195,
    "ppo-acrobot": -100,
    "dqn-acrobot": -100,
    "dqn-mountaincar": -130,
    "ppo-pendulum": -200,
    "sac-pendulum": -200,
}


def native_speed(rollscope: str, spec: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        run(rollscope, "train", spec, "--out", folder, "--json")
        with next(Path(folder).glob("info/*_session_df_train.csv")).open() as log:
            return float(list(csv.DictReader(log))[-1]["fps"])


def speed(rollscope: str) -> None:
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "spec.json")
        # Like the peer, it does not evaluate on the way.
        spec.write_text(
            json.dumps(run(rollscope, "spec", "ppo-cartpole", "--set", "meta.eval_frequency=100000").output)
        )
        for _ in range(ROUNDS):
            peer = run(sys.executable, Path(__file__).with_name("sb3_peer.py"), 20_000).output
            browser = run("npm", "--prefix", "web", "run", "-s", "bench:train", "--", spec).output
            rounds.append((peer["frames_per_second"], native_speed(rollscope, spec), browser["frames_per_second"]))
    print(f"Stable-Baselines3 {peer['version']}: {statistics.median(r[0] for r in rounds):,.0f} frames a second")
    for column, name in ((1, "natively"), (2, "in Chromium")):
        ratios = sorted(r[column] / r[0] for r in rounds)
        print(
            f"Rollscope {name}: {statistics.median(r[column] for r in rounds):,.0f}, "
            f"or {statistics.median(ratios):.1f} times as many (from {ratios[0]:.1f} to {ratios[-1]:.1f})"
        )


def learning(rollscope: str, preset: str) -> None:
    scores, seconds = [], []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            training = run(rollscope, "train", preset, "--seed", seed, "--out", folder, "--json")
            fresh = run(rollscope, "eval", training.output["sessions"][0]["best"], "--json").output["results"][0]
            scores.append(fresh["metrics"]["eval/episode_reward"])
            seconds.append(training.cpu)
    reached = sum(score >= GOALS[preset] for score in scores)
    returns = ", ".join(f"{score:.0f}" for score in scores)
    print(f"| `{preset}` | {GOALS[preset]} | {returns} | {reached} | {max(seconds):.1f} |", flush=True)


def main() -> None:
    rollscope, *chosen = sys.argv[1:]
    if not chosen or "speed" in chosen:
        speed(rollscope)
    presets = [preset for preset in GOALS if not chosen or preset in chosen]
    if presets:
        print("| Preset | Goal | Returns | Seeds that reach it | CPU seconds, at most |\n|---|---|---|---|---|")
    for preset in presets:
        learning(rollscope, preset)


if __name__ == "__main__":
    main()
