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
import psutil

import rollscope

TURNS = 3
MOST_PROCESSES = 64  # of AsyncVectorEnv, which starts one for each copy


def cpu_seconds() -> float:
    """Of this process and its children, living or not."""
    own = psutil.Process()
    return float(sum(sum(process.cpu_times()[:4]) for process in [own, *own.children()]))


def cost(work: Callable[[], int]) -> tuple[float, float]:
    """The seconds and the CPU seconds of each of the units that the work says it did."""
    cpu, began = cpu_seconds(), time.perf_counter()
    units = work()
    return (time.perf_counter() - began) / units, (cpu_seconds() - cpu) / units


def least_costs(*works: Callable[[], int]) -> Any:
    """As [work][seconds, CPU seconds]."""
    return np.min([[cost(work) for work in works] for _ in range(TURNS)], axis=0)


def time_import() -> None:
    code = (
        "import time; wall, cpu = time.perf_counter(), time.process_time(); import rollscope; "
        "print(time.perf_counter() - wall, time.process_time() - cpu)"
    )
    turns = [subprocess.check_output([sys.executable, "-c", code]).split() for _ in range(TURNS)]
    print("import rollscope: {:.3f} s, {:.3f} CPU s".format(*np.array(turns).astype(float).min(axis=0)))


def stepper(envs: Any) -> Callable[[], int]:
    """Gives a function that steps with random actions for two seconds, and returns the steps of all copies."""
    actions = np.random.default_rng(0).uniform(-1, 1, (64, *envs.action_space.shape)).astype(np.float32)
    envs.reset(seed=0)
    for action in actions[:20]:  # until the bodies have landed
        envs.step(action)

    def step() -> int:
        until, steps = time.perf_counter() + 2, 0
        while time.perf_counter() < until:
            envs.step(actions[steps % len(actions)])
            steps += 1
        return int(steps * envs.num_envs)

    return step


def time_make_vec() -> None:
    for env, copies in ("HalfCheetah-v5", 2048), ("HalfCheetah-v5", 16), ("Ant-v5", 2048), ("Humanoid-v5", 2048):
        few = min(copies, MOST_PROCESSES)
        sides = [
            gymnasium.make_vec(env, few, vectorization_mode="async"),
            gymnasium.make_vec(env, few, vectorization_mode="sync"),
            rollscope.make_vec(env, copies),
        ]
        in_processes, sync, ours = 1 / least_costs(*map(stepper, sides))
        for envs in sides:
            envs.close()
        for i, unit in enumerate(["second", "CPU second"]):
            print(
                f"{env}, {copies} copies: {ours[i]:,.0f} steps a {unit}; Gymnasium with {few}, sync {sync[i]:,.0f} "
                f"and async {in_processes[i]:,.0f}: {ours[i] / max(sync[i], in_processes[i]):.1f} times"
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


def read_with_pandas(folder: Path, points: int) -> int:
    files = sorted(folder.rglob("*.csv"))
    table = pd.concat([pd.read_csv(file) for file in files], keys=[str(file.parent) for file in files], names=["run"])
    assert 10 * len(table) == points
    return 1


def read_with_rollscope(folder: Path, points: int) -> int:
    assert len(rollscope.load(folder).curves()) == points
    return 1


def time_load() -> None:
    for runs, rows in (200, 2_700), (4, 130_000):
        with tempfile.TemporaryDirectory() as name:
            folder, points = Path(name), 10 * sum(rows - run for run in range(runs))
            write_logs(folder, runs, rows)
            megabytes = sum(file.stat().st_size for file in folder.rglob("*.csv")) / 1e6
            ours, theirs = least_costs(
                *(partial(read, folder, points) for read in (read_with_rollscope, read_with_pandas))
            )
        for i, unit in enumerate(["s", "CPU s"]):
            print(
                f"curves() of {megabytes:.0f} MB in {runs} files: {ours[i]:.2f} {unit}; "
                f"pandas {theirs[i]:.2f}: {theirs[i] / ours[i]:.1f} times"
            )


if __name__ == "__main__":
    parts = {"import": time_import, "make_vec": time_make_vec, "load": time_load}
    for part in sys.argv[1:] or parts:
        parts[part]()
