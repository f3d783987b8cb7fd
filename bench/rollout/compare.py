"""Runs Rollscope and JAX in turn on the same policy and cores, and prints their ratio."""

import statistics
import sys
import tempfile
from pathlib import Path

from process import run

ROUNDS = 5
EPISODES = 4096
PEER = Path(__file__).with_name("jax_peer.py")


def compare(rollscope: str, policy: str) -> None:
    rounds = []
    for _ in range(ROUNDS):
        peer = run(sys.executable, PEER, policy, "--episodes", EPISODES).output
        ours = [run(rollscope, "eval", policy, "--episodes", EPISODES, "--backend", "cpu", "--json") for _ in range(5)]
        results = [process.output["results"][0] for process in ours]
        if peer["score"] != 500 or any(result["steps"] != 500 * EPISODES for result in results):
            sys.exit("the policy must survive 500 steps in every episode")
        speed = statistics.median(result["metrics"]["eval/sps"] for result in results)
        per_cpu = 500 * EPISODES / statistics.median(process.cpu for process in ours)
        rounds.append((speed, peer["steps_per_second"], per_cpu, peer["steps_per_cpu_second"]))
    speed, peer_speed, per_cpu, peer_per_cpu = (statistics.median(column) / 1e6 for column in zip(*rounds))
    ratios = sorted(ours / theirs for ours, theirs, _, _ in rounds)
    print(f"{ours[0].output['device']}, beside JAX {peer['version']}")
    print(f"  million steps a second:     {speed:5.1f} against {peer_speed:.1f}")
    print(
        f"  million steps a CPU second: {per_cpu:5.1f} against {peer_per_cpu:.1f} (ours includes starting the process)"
    )
    print(f"  ratio: {statistics.median(ratios):.2f} (from {ratios[0]:.2f} to {ratios[-1]:.2f} in {ROUNDS} rounds)")


def main() -> None:
    rollscope = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        policy = run(rollscope, "train", "ppo-cartpole", "--out", folder, "--json").output["sessions"][0]["last"]
        compare(rollscope, policy)

        first = statistics.median(run(rollscope, "eval", policy, "--episodes", 100, "--json").wall for _ in range(21))
        print(f"100 episodes, from process start to exit: {first:.3f} s")
        for episodes in (10_000, 10_000_000):
            process = run(
                rollscope, "eval", policy, "--episodes", episodes, "--episode-length", 2, "--backend", "cpu", "--json"
            )
            print(f"peak memory for {episodes:,} episodes: {process.peak_kilobytes / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
