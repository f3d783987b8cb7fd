"""Runs one peer on a folder and prints its wall and CPU seconds, without its imports, and what it found."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def read_csv(folder: Path) -> float:
    frames = [pd.read_csv(file) for file in folder.rglob("*.csv")]
    return float(sum(frame.size for frame in frames))


def read_events(folder: Path) -> float:
    scalars = 0
    for run in folder.iterdir():
        accumulator = EventAccumulator(str(run), size_guidance={"scalars": 0})  # 0 keeps every point
        accumulator.Reload()
        scalars += sum(len(accumulator.Scalars(tag)) for tag in accumulator.Tags()["scalars"])
    return scalars


def bootstrap(folder: Path) -> float:
    """The stratified bootstrap of four aggregates, in blocks that fit the cache. Returns the IQM's lower end."""
    scores = np.loadtxt(folder / "scores.csv", delimiter=",", skiprows=1, usecols=3).reshape(5, 26)
    runs, tasks = scores.shape
    rng, cut, block = np.random.default_rng(0), scores.size // 4, 1000
    results = []
    for _ in range(50_000 // block):
        drawn = scores.ravel().take(rng.integers(runs, size=(block, runs, tasks)) * tasks + np.arange(tasks))
        means = drawn.mean(axis=1)
        pooled = np.sort(drawn.reshape(block, -1), axis=1)
        gap = 1 - np.minimum(pooled, 1).mean(axis=1)
        results.append([pooled[:, cut:-cut].mean(axis=1), np.median(means, axis=1), means.mean(axis=1), gap])
    return float(np.percentile(np.concatenate(results, axis=1), [2.5, 97.5], axis=1)[0, 0])


PEERS: dict[str, Callable[[Path], float]] = {"pandas": read_csv, "tensorboard": read_events, "numpy": bootstrap}

if __name__ == "__main__":
    wall, cpu = time.perf_counter(), time.process_time()
    found = PEERS[sys.argv[1]](Path(sys.argv[2]))
    print(json.dumps({"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu, "found": found}))
