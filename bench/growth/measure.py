"""Runs each command at a usual size and at ten times it."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from process import Process, run


def main(rollscope: str, work: Path) -> None:
    def train(frames: int, sessions: int) -> Process:
        size = ("--frames", frames, "--sessions", sessions)
        return run(rollscope, "train", "ppo-cartpole", *size, "--out", work / f"{frames}-{sessions}", "--json")

    policy = run(rollscope, "train", "ppo-cartpole", "--out", work / "run", "--json").output["sessions"][0]["best"]

    def evaluate(episodes: int, policies: int = 1, threads: int = 2) -> Process:
        folder = work / f"policies-{policies}"
        folder.mkdir(exist_ok=True)
        for i in range(policies):
            (folder / f"{i}.safetensors").write_bytes(Path(policy).read_bytes())
        size = ("--episodes", episodes, "--backend", "cpu")
        return run("env", f"GOMAXPROCS={threads}", rollscope, "eval", folder, *size, "--json")

    def analyze(runs: int, rows: int) -> Process:
        folder = work / f"logs-{runs}-{rows}"
        folder.mkdir(exist_ok=True)
        for i in range(runs):
            lines = "".join(f"{step},{(step * (i + 7)) % 1009 / 8}\n" for step in range(rows))
            (folder / f"{('ppo', 'sac')[i % 2]}_Task{i // 2 % 5}-v0_seed{i // 10}.csv").write_text(
                "step,return\n" + lines
            )
        return run(rollscope, "analyze", folder, "--json")

    rows: dict[str, tuple[int, Callable[[int], Process]]] = {
        "Episodes": (10_000, evaluate),
        "Policies, of 256 episodes": (20, lambda n: evaluate(256, policies=n)),
        "Threads, with 5,000 episodes each": (2, lambda n: evaluate(5000 * n, threads=n)),
        "Frames of training": (50_000, lambda n: train(n, 1)),
        "Sessions, of 30,000 frames": (2, lambda n: train(30_000, n)),
        "Runs, of 5,000 rows": (200, lambda n: analyze(n, 5000)),
        "Rows, in 200 runs": (5000, lambda n: analyze(200, n)),
    }
    print("| Ten times the | From | CPU seconds | Growth | Peak memory, MiB |\n|---|---|---|---|---|")
    for name, (usual, measure) in rows.items():
        small, large = measure(usual), measure(10 * usual)
        times = f"{small.cpu:.2f} to {large.cpu:.1f} | {large.cpu / small.cpu:.1f}"
        print(f"| {name} | {usual:,} | {times} | {small.peak_kilobytes >> 10} to {large.peak_kilobytes >> 10} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], Path(temporary))
