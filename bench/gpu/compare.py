"""Times CartPole-v1 with a 4-64-64-2 policy on a GPU back end, beside this interpreter's JAX."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PEER = Path(__file__).parents[1] / "rollout" / "jax_peer.py"
REPEATS = 5


def run(*command: object) -> Any:
    return json.loads(subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout)


def untimed(result: Any) -> Any:
    timings = ("eval/sps", "eval/walltime", "eval/epoch_eval_time")
    return {name: value for name, value in result["metrics"].items() if name not in timings}


def compare(rollscope: str, backend: str, policy: str, episodes: int) -> None:
    def evaluate(on: str, times: int) -> Any:
        return run(rollscope, "eval", *[policy] * times, "--backend", on, "--episodes", episodes, "--json")

    # The first of the evaluations warms the device up, as JAX's first call does.
    ours = evaluate(backend, 1 + REPEATS)
    if ours["backend"] != backend:
        sys.exit(f"{ours['backend']} played in place of {backend}")
    # The sums behind the metrics are exact, so one episode that differed would show.
    expected = untimed(evaluate("cpu", 1)["results"][0])
    if any(untimed(result) != expected for result in ours["results"]):
        sys.exit(f"{backend} and cpu give different results")
    speed = statistics.median(result["metrics"]["eval/sps"] for result in ours["results"][1:])

    print(f"\n{episodes:,} episodes, mean return {expected['eval/episode_reward']:.1f}, the same as on cpu")
    print(f"  {speed / 1e6:9.1f} M steps/s  {backend} on {ours['device']}")
    for precision in ("highest", "default"):
        peer = run(sys.executable, PEER, policy, "--episodes", episodes, "--repeats", REPEATS, "--precision", precision)
        theirs = peer["steps_per_second"]
        name = f"JAX {peer['version']} on {peer['device']}, {precision} precision"
        print(f"  {theirs / 1e6:9.1f} M steps/s  {name}; {backend} is {speed / theirs:.2f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rollscope", required=True)
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--episodes", type=int, nargs="+", default=[4096, 1 << 20])
    args = parser.parse_args()

    devices = run(args.rollscope, "devices", "--backend", args.backend, "--json")["devices"]
    if not any(device["usable"] for device in devices):
        print(f"Nothing is timed, since {args.backend} cannot be used: {devices[0]['reason']}")
        return
    # Only the steps of live episodes count for Rollscope, so the policy must keep the pole up.
    with tempfile.TemporaryDirectory() as folder:
        trained = run(args.rollscope, "train", "ppo-cartpole", "--sessions", 1, "--out", Path(folder, "run"), "--json")
        for episodes in args.episodes:
            compare(args.rollscope, args.backend, trained["sessions"][0]["best"], episodes)


if __name__ == "__main__":
    main()
