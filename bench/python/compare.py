"""Times the Python package beside what it replaces. Each figure is the best of some turns, taken in alternation."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pandas as pd

import rollscope

TURNS = 3
MOST_PROCESSES = 64  # of AsyncVectorEnv, which starts one for each copy


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best(*works: Callable[[], float], pick: Callable[..., float] = min) -> list[float]:
    turns = [[work() for work in works] for _ in range(TURNS)]
    return [pick(column) for column in zip(*turns, strict=True)]


def time_import() -> None:
    code = "import time; began = time.perf_counter(); import rollscope; print(time.perf_counter() - began)"
    (taken,) = best(lambda: float(subprocess.check_output([sys.executable, "-c", code])))
    print(f"import rollscope: {taken:.3f} s")


def stepper(envs: Any, settling: int) -> Callable[[], float]:
    """Gives a function that steps with random actions for a second, and returns the steps of all copies a second."""
    actions = np.random.default_rng(0).uniform(-1, 1, (64, *envs.action_space.shape)).astype(np.float32)
    envs.reset(seed=0)
    for step in range(settling):  # until the bodies have landed
        envs.step(actions[step % len(actions)])

    def rate() -> float:
        began, steps = time.perf_counter(), 0
        while (taken := time.perf_counter() - began) < 1:
            envs.step(actions[steps % len(actions)])
            steps += 1
        return float(steps * envs.num_envs / taken)

    return rate


def time_make_vec() -> None:
    for env, copies in ("HalfCheetah-v5", 2048), ("HalfCheetah-v5", 16), ("Ant-v5", 2048), ("Humanoid-v5", 2048):
        few = min(copies, MOST_PROCESSES)
        sides = [
            rollscope.make_vec(env, copies),
            gymnasium.make_vec(env, few, vectorization_mode="sync"),
            gymnasium.make_vec(env, few, vectorization_mode="async"),
        ]
        ours, sync, in_processes = best(*(stepper(envs, settling=20) for envs in sides), pick=max)
        for envs in sides:
            envs.close()
        print(
            f"{env}, {copies} copies: {ours:,.0f} steps a second; Gymnasium with {few}, sync {sync:,.0f} "
            f"and async {in_processes:,.0f}: {ours / max(sync, in_processes):.1f} times"
        )


def write_logs(folder: Path, runs: int, rows: int) -> None:
    """Each run is a progress.csv of Stable-Baselines3's, with ten metrics."""
    random = np.random.default_rng(0)
    losses = ["loss", "value_loss", "entropy_loss", "approx_kl", "clip_fraction", "explained_variance", "std", "lr"]
    names = ["rollout/ep_rew_mean", "rollout/ep_len_mean", *("train/" + name for name in losses)]
    table = pd.DataFrame(random.normal(size=(rows, len(names))).cumsum(axis=0), columns=names)
    table["time/total_timesteps"] = 2048 * np.arange(1, rows + 1)
    header, *lines = table.to_csv(index=False).splitlines(keepends=True)
    for run in range(runs):
        path = folder / f"algorithm{run % 4}" / f"seed{run // 4}" / "progress.csv"
        path.parent.mkdir(parents=True)
        path.write_text(header + "".join(lines[: rows - run]))  # so that none is a copy of another


def read_with_pandas(folder: Path) -> Any:
    files = sorted(folder.rglob("*.csv"))
    return pd.concat([pd.read_csv(file) for file in files], keys=[str(file.parent) for file in files], names=["run"])


def time_load() -> None:
    for runs, rows in (200, 2_700), (4, 130_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_logs(folder, runs, rows)
            megabytes = sum(file.stat().st_size for file in folder.rglob("*.csv")) / 1e6
            if len(rollscope.load(folder).curves()) != 10 * len(read_with_pandas(folder)):
                sys.exit("the two read different numbers of points")
            ours, theirs = best(
                partial(seconds, lambda: rollscope.load(folder).curves()),  # noqa: B023
                partial(seconds, partial(read_with_pandas, folder)),
            )
        print(f"{megabytes:.0f} MB in {runs} files: {ours:.2f} s; pandas {theirs:.2f} s: {theirs / ours:.1f} times")


if __name__ == "__main__":
    parts = {"import": time_import, "make_vec": time_make_vec, "load": time_load}
    for part in sys.argv[1:] or parts:
        parts[part]()
