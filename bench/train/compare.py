"""Prints the speed of training on MuJoCo's tasks beside Stable-Baselines3's, and what the presets reach."""

import csv
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymnasium.envs.registration import make
from process import Process, run
from replay import Policy, returns

ROLLSCOPE, *CHOSEN = sys.argv[1:]
SEEDS = [int(seed) for seed in os.environ.get("SEEDS", "0 1 2 3 4").split()]
GOALS = {
    "ppo-halfcheetah": 5000,
    "ppo-hopper": 2400,
    "ppo-walker2d": 3500,
    "ppo-ant": 4000,
    "ppo-humanoid": 5000,
    "sac-halfcheetah": 4000,
}
# The peer's names for the settings of PPO, by the number of copies. Both gather 2,048 frames for each update.
SHARED = {16: {"n_steps": 128, "batch_size": 64, "n_epochs": 10}, 64: {"n_steps": 32, "batch_size": 512, "n_epochs": 4}}
SAC_AS_THE_PEER = ["env.num_envs=1", "agent.algorithm.training_iter=1", "agent.algorithm.training_start_step=100"]


@dataclass
class Trained:
    process: Process
    logs: dict[str, list[dict[str, str]]]
    best: bytes

    @property
    def seconds(self) -> float:
        """By the wall clock, without compiling, the last evaluation and the graphs."""
        return float(self.logs["train"][-1]["wall_t"])


def flags(settings: Sequence[str]) -> list[str]:
    return [f"--set={setting}" for setting in settings]


def train(preset: str, *more: object, cores: int = 1) -> Trained:
    with tempfile.TemporaryDirectory() as folder:
        process = run("env", f"GOMAXPROCS={cores}", ROLLSCOPE, "train", preset, *more, "--out", folder, "--json")
        logs = {
            kind: list(csv.DictReader(next(Path(folder).glob(f"info/*_s0_session_df_{kind}.csv")).read_text().split()))
            for kind in ("train", "eval")
        }
        return Trained(process, logs, Path(process.output["sessions"][0]["best"]).read_bytes())


def timed(preset: str, frames: int, settings: Sequence[str], cores: int = 1) -> Trained:
    unwatched = ["meta.eval_frequency=1e9", "meta.log_frequency=1e9", "meta.rigorous_eval=2"]
    return train(preset, "--frames", frames, *flags([*unwatched, *settings]), cores=cores)


def own_rate(preset: str, few: int, many: int, settings: Sequence[str]) -> float:
    """Frames in a CPU second. Like the peer's figure it leaves out the start, as the difference of two lengths."""
    return (many - few) / (timed(preset, many, settings).process.cpu - timed(preset, few, settings).process.cpu)


def peer_rates(*cases: Sequence[Any]) -> list[float]:
    return list(run(sys.executable, Path(__file__).with_name("sb3_peer.py"), json.dumps(cases)).output["rates"])


def speed() -> None:
    print("| The same settings | Stable-Baselines3 | Rollscope | Ratio |\n|---|---|---|---|")
    cases = [("PPO", f"{task}-v5", copies, 8192, SHARED[copies]) for task in ("Hopper", "Ant") for copies in SHARED]
    *rates, sac = peer_rates(*cases, ("SAC", "HalfCheetah-v5", 1, 300, {}))
    for (_, task, copies, _, shared), peer in zip(cases, rates, strict=True):
        settings = [
            f"env.name={task}",
            f"env.num_envs={copies}",
            "env.normalize_obs=false",
            "env.normalize_reward=false",
            f"agent.algorithm.num_steps={shared['n_steps']}",
            f"agent.algorithm.minibatch_size={shared['batch_size']}",
            f"agent.algorithm.training_epoch={shared['n_epochs']}",
            "agent.algorithm.entropy_coef_spec=null",
            "agent.net.hid_layers=[64,64]",
            "agent.net.hid_layers_activation=tanh",
            "agent.net.log_std_init=0",
            "agent.net.clip_grad_val=0.5",
            "agent.net.optim_spec.lr=0.0003",
            "agent.net.lr_scheduler_spec=null",
        ]
        own = own_rate("ppo-hopper", 2048, 2048 * 200, settings)
        print(f"| PPO, {task}, {copies} copies | {peer:,.0f} | {own:,.0f} | {own / peer:.1f} |", flush=True)
    own = own_rate("sac-halfcheetah", 200, 1400, SAC_AS_THE_PEER)
    print(f"| SAC, HalfCheetah-v5 | {sac:,.0f} | {own:,.0f} | {own / sac:.1f} |\n", flush=True)


def cores() -> None:
    for preset, frames, settings in (("ppo-halfcheetah", 8192 * 40, []), ("sac-halfcheetah", 500, SAC_AS_THE_PEER)):
        rounds = [[timed(preset, frames, settings, cores=n) for n in (1, 2)] for _ in range(3)]
        gain = statistics.median(one.seconds / two.seconds for one, two in rounds)
        same = len({trained.best for pair in rounds for trained in pair}) == 1
        print(f"{preset}: two cores are {gain:.2f} times one, with {'identical' if same else 'DIFFERENT'} weights")


def copies() -> None:
    def cpu(copies: int, steps: int) -> float:
        return timed("ppo-halfcheetah", copies * steps, [f"env.num_envs={copies}"]).process.cpu

    few, many = (cpu(copies, 96) - cpu(copies, 32) for copies in (1600, 16_000))
    print(f"64 steps of 16,000 copies take {many / few:.1f} times as long as those of 1,600")


def chromium() -> None:
    evaluations = train("ppo-halfcheetah", "--frames", 1_000_000).logs["eval"]
    frames = next(int(row["frame"]) for row in evaluations if float(row["total_reward"]) > 2000)
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "spec.json")
        spec.write_text(json.dumps(run(ROLLSCOPE, "spec", "ppo-halfcheetah", f"--set=env.max_frame={frames}").output))
        page = run("npm", "--prefix", "web", "run", "-s", "bench:train", "--", spec).output
    print(
        f"In Chromium, HalfCheetah passes 2,000 at frame {frames:,}, after {page['seconds']:.1f} s. "
        f"The page's longest task took {page['longest_task_ms']:.0f} ms"
    )


def learning(preset: str) -> None:
    runs = [train(preset, "--seed", seed) for seed in SEEDS]
    scores: list[float] = []
    task = runs[0].process.output["sessions"][0]["env"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "best.safetensors")
        for trained in reversed(runs):  # which leaves the first seed's
            file.write_bytes(trained.best)
            fresh = run(ROLLSCOPE, "eval", file, "--episodes", 64, "--json").output["results"][0]
            scores.insert(0, fresh["metrics"]["eval/episode_reward"])
        env = make(task)
        replayed = returns(env, Policy(file, env.action_space), 10).mean()
    unit = 1e6 / peer_rates(("PPO", task, 1, 4096, {}))[0]
    cpu, peak = max(r.process.cpu for r in runs), max(r.process.peak_kilobytes for r in runs) / 1024
    print(
        f"| `{preset}` | {GOALS.get(preset, '')} | {'; '.join(f'{score:,.0f}' for score in scores)} | {replayed:,.0f} "
        f"| {cpu:.0f} | {cpu / unit:.3f} | {peak:.0f} |",
        flush=True,
    )


def main() -> None:
    parts = {part.__name__: part for part in (speed, cores, copies, chromium)}
    chosen = CHOSEN or [*parts, *GOALS]
    for name in chosen:
        parts.get(name, lambda: None)()
    if presets := [name for name in chosen if name not in parts]:
        print("| Preset | Goal | Returns | The first, in Gymnasium | CPU seconds | Units | MiB |\n" + "|---" * 7 + "|")
    for preset in presets:
        learning(preset)


if __name__ == "__main__":
    main()
