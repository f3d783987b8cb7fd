"""Times each job through each interface, on policies with random weights."""

import itertools
import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from process import run

import rollscope

BINARY = os.environ["ROLLSCOPE"]
# The observations, outputs and head of each environment. Untrained, a CartPole or a Hopper soon falls, and the others play on.
SPACES = {
    "CartPole-v1": (4, 2, "categorical"),
    "Pendulum-v1": (3, 2, "normal"),
    "Hopper-v5": (11, 6, "normal"),
    "HalfCheetah-v5": (17, 12, "normal"),
}


@dataclass
class Job:
    env: str
    units: int  # in each of two layers
    episodes: int
    checkpoints: int = 1

    def __str__(self) -> str:
        many = f"{self.checkpoints} × " if self.checkpoints > 1 else ""
        return f"{self.env}, {self.units}-{self.units}, {many}{self.episodes:,} episodes"

    def layers(self) -> list[tuple[int, int]]:
        observations, outputs, _ = SPACES[self.env]
        return list(itertools.pairwise([observations, self.units, self.units, outputs]))


JOBS = [
    Job("CartPole-v1", 64, 16),
    Job("CartPole-v1", 64, 1_000_000),
    Job("CartPole-v1", 256, 16, 500),
    Job("Pendulum-v1", 1024, 16),
    Job("Pendulum-v1", 1024, 1000),
    Job("Hopper-v5", 256, 16),
    Job("Hopper-v5", 256, 20_000),
    Job("Hopper-v5", 256, 16, 500),
    Job("HalfCheetah-v5", 256, 16),
    Job("HalfCheetah-v5", 256, 2000),
]


def policy_file(job: Job, seed: int) -> bytes:
    random, data = np.random.default_rng(seed), b""
    about = {"format": "rollscope-policy", "version": "1", "env": job.env, "activation": "tanh"}
    header: dict[str, object] = {"__metadata__": about | {"head": SPACES[job.env][2]}}
    for i, (inputs, outputs) in enumerate(job.layers()):
        for name, shape in {"weight": [outputs, inputs], "bias": [outputs]}.items():
            values = random.normal(0, inputs**-0.5, shape).astype("<f4").tobytes()
            offsets = [len(data), len(data) + len(values)]
            header[f"layers.{i}.{name}"] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
            data += values
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def measure(job: Job, folder: Path, server: str) -> str:
    for seed in range(job.checkpoints):
        (folder / f"{seed}.safetensors").write_bytes(policy_file(job, seed))
    command = (BINARY, "eval", folder, "--episodes", job.episodes, "--json")
    steps = sum(result["steps"] for result in run(*command).output["results"])
    seconds = [
        least_seconds(lambda: run(*command)),
        least_seconds(lambda: rollscope.evaluate(folder, episodes=job.episodes, progress=False)),
        least_seconds(lambda: run(*command, "--server", server)),
        run("env", "-C", "web", "node", ".cache/bench/compare.mjs", folder, job.episodes).output["seconds"],
    ]
    operations = steps * sum(2 * inputs * outputs for inputs, outputs in job.layers())
    cells = [job, f"{steps:,}", *(f"{s:.2f}" for s in seconds), f"{operations / seconds[0] / 1e9:.0f}"]
    return "| " + " | ".join(map(str, cells)) + " |"


def main(home: str, words: list[str]) -> None:
    os.environ["XDG_CONFIG_HOME"] = home
    serve = [BINARY, "serve", "--no-open", "--addr", "127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            address = server.stdout.readline().split()[-1]
            print("| Seconds | Steps | Command line | Python | Server | Page | GFLOP/s |\n" + "|---" * 7 + "|")
            for job in JOBS:
                if all(word in str(job) for word in words):
                    with tempfile.TemporaryDirectory() as folder:
                        print(measure(job, Path(folder), address), flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary, sys.argv[1:])
