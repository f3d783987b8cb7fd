"""Prints the speed of evaluating and training on LunarLander-v3, beside Stable-Baselines3's and the bare environment's.

Rollscope's CPU seconds are those of the whole command and its Python processes. The peers' leave out their start-up.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from process import run

SCALE = float(os.environ.get("SCALE", "1"))  # of every length, for a quick look
FRAMES = 16 * 1024 * max(1, round(8 * SCALE))
EPISODES, PEER_EPISODES = round(3000 * SCALE), round(100 * SCALE)
SEEDS = range(3)


def peer(*arguments: object) -> Any:
    return run(sys.executable, Path(__file__).with_name("peers.py"), *arguments).output


def train(rollscope: str, folder: Path) -> None:
    theirs = peer("train", FRAMES, folder / "model.zip")
    # Like the peer, it does not evaluate on the way.
    settings = ("--set", f"meta.eval_frequency={FRAMES}", "--set", "meta.rigorous_eval=2")
    ours = run(rollscope, "train", "ppo-lunarlander", "--frames", FRAMES, *settings, "--out", folder / "run", "--json")
    rate, peer_rate = FRAMES / ours.cpu, theirs["steps"] / theirs["cpu"]
    print(
        f"PPO, frames per CPU second: {rate:,.0f}, or {rate / peer_rate:.1f} times Stable-Baselines3's {peer_rate:,.0f}"
    )


def evaluate(rollscope: str, folder: Path) -> None:
    model, actions, cores = folder / "model.zip", folder / "actions.json", len(os.sched_getaffinity(0))
    if not model.exists():
        peer("train", FRAMES, model)
    theirs = peer("evaluate", model, PEER_EPISODES, actions)
    ours = run(rollscope, "eval", model, "--env", "LunarLander-v3", "--episodes", EPISODES, "--json")
    with ThreadPoolExecutor(cores) as pool:
        bare = list(pool.map(lambda _: peer("bare", actions, 4), range(cores)))
    result = ours.output["results"][0]
    rate, peer_rate = result["steps"] / ours.cpu, theirs["steps"] / theirs["cpu"]
    bare_rate = sum(one["steps"] for one in bare) / sum(one["cpu"] for one in bare)
    print(
        f"Evaluating, steps per CPU second: {rate:,.0f}, or {rate / peer_rate:.1f} times evaluate_policy's "
        f"{peer_rate:,.0f}, and {rate / bare_rate:.0%} of the bare environment's {bare_rate:,.0f}"
    )
    speed, bare_speed = result["metrics"]["eval/sps"], sum(one["steps"] / one["wall"] for one in bare)
    print(f"On {cores} cores, steps a second: {speed:,.0f}, or {speed / bare_speed:.0%} of the bare {bare_speed:,.0f}")


def learn(rollscope: str, folder: Path) -> None:
    for seed in SEEDS:
        training = run(rollscope, "train", "ppo-lunarlander", "--seed", seed, "--out", folder / str(seed), "--json")
        fresh = run(rollscope, "eval", training.output["sessions"][0]["best"], "--episodes", 200, "--json").output
        score = fresh["results"][0]["metrics"]["eval/episode_reward"]
        print(f"ppo-lunarlander, seed {seed}: {score:.0f} on 200 fresh episodes, in {training.cpu:.0f} CPU seconds")


def main() -> None:
    rollscope, *chosen = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for part in (train, evaluate, learn):
            if not chosen or part.__name__ in chosen:
                part(rollscope, Path(folder))


if __name__ == "__main__":
    main()
