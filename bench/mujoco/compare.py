"""Prints the speed of MuJoCo's tasks beside MuJoCo's, and the scores of the same policies on both sides."""

import statistics
import sys
import tempfile
from pathlib import Path

import gymnasium
import numpy as np
import peer
from process import Process, run
from replay import Array, Policy, returns

ROLLSCOPE, NAMED = sys.argv[1], sys.argv[2:]
CACHE = Path(".cache/mujoco")
PLAYGROUND = Path("../shared/data/mujoco/playground")
# For each task: the frames that its policy trains for, and episodes that take about two CPU seconds.
TASKS = {
    "HalfCheetah": (1_000_000, 4096),
    "Hopper": (2_000_000, 4096),
    "Walker2d": (2_000_000, 2048),
    "Ant": (2_000_000, 512),
    "Humanoid": (2_500_000, 256),
    "HumanoidStandup": (200_000, 128),
    "Swimmer": (1_000_000, 4096),
    "InvertedPendulum": (300_000, 8192),
    "InvertedDoublePendulum": (1_000_000, 4096),
    "Reacher": (1_000_000, 131_072),
    "Pusher": (1_000_000, 16_384),
}
CHOSEN = [task for task in TASKS if task in NAMED] or list(TASKS)


def trained(task: str) -> Path:
    folder = CACHE / task
    if not folder.exists():
        network = ("--set", "agent.net.hid_layers=[64,64]", "--set", "agent.net.hid_layers_activation=tanh")
        run(ROLLSCOPE, "train", f"ppo-{task.lower()}", *network, "--frames", TASKS[task][0], "--out", folder, "--json")
    return next(folder.glob("model/*/params_best.safetensors"))


def evaluate(policy: Path, episodes: int, *flags: object) -> Process:
    return run(ROLLSCOPE, "eval", policy, "--episodes", episodes, "--backend", "cpu", "--json", *flags)


def report(name: str, ours: list[float], theirs: list[float]) -> None:
    ratios = sorted(a / b for a, b in zip(ours, theirs, strict=True))
    print(
        f"{name}: {statistics.median(ours):,.0f} steps a CPU second against {statistics.median(theirs):,.0f}:"
        f" {statistics.median(ratios):.0f} times ({ratios[0]:.0f} to {ratios[-1]:.0f} by round)"
    )


def speed() -> None:
    for task in CHOSEN:
        policy, env = trained(task), gymnasium.make(f"{task}-v5")
        states, controls = peer.stretches(env, Policy(policy, env.action_space), 300)
        ours, theirs = [], []
        for _ in range(3):
            process = evaluate(policy, TASKS[task][1])
            result = process.output["results"][0]
            ours.append(result["steps"] / process.cpu)
            theirs.append(peer.rollout_rate(env.unwrapped.model, states, controls, env.unwrapped.frame_skip))
        report(f"{task}, with a return of {result['metrics']['eval/episode_reward']:,.0f}", ours, theirs)


def compare_scores(name: str, policy: Path, there: Array) -> None:
    episodes = 1024
    metrics = evaluate(policy, episodes).output["results"][0]["metrics"]
    here, deviation = metrics["eval/episode_reward"], metrics["eval/episode_reward_std"]
    error = deviation * np.sqrt(1 / episodes + 1 / len(there))
    print(f"{name}: {here:,.0f} here, {there.mean():,.0f} in Gymnasium; the difference's standard error is {error:.1f}")


def their_policy(task: str) -> tuple[Path, Array]:
    """A policy that Stable-Baselines3 has trained in Gymnasium, and its returns there."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecNormalize

    model_file = CACHE / f"sb3/{task}-v5/model.zip"
    returns_file = model_file.with_name("returns.npy")
    if not returns_file.exists():
        model_file.parent.mkdir(parents=True, exist_ok=True)
        envs = VecNormalize(make_vec_env(f"{task}-v5", 16, seed=0))
        model = PPO("MlpPolicy", envs, n_steps=128, batch_size=256, n_epochs=5, learning_rate=1e-3, seed=0)
        model.learn(100_000).save(model_file)
        envs.save(str(model_file.with_name("vecnormalize.pkl")))
        envs.training = False
        np.save(returns_file, evaluate_policy(model, envs, 64, return_episode_rewards=True)[0])
    return model_file, np.load(returns_file)


def scores() -> None:
    for task in (task for task in CHOSEN if task in ("HalfCheetah", "Hopper", "Walker2d", "Ant")):
        compare_scores(f"{task}, trained by Stable-Baselines3", *their_policy(task))
        policy, env = trained(task), gymnasium.make(f"{task}-v5")
        compare_scores(f"{task}, trained here", policy, returns(env, Policy(policy, env.action_space), 40))


def start() -> None:
    for task in CHOSEN:
        first = min(evaluate(trained(task), 16).wall for _ in range(3))
        print(f"{task}: 16 episodes take {first:.2f} s, from the start of the process to its exit")


def memory() -> None:
    for episodes in (10_000, 1_000_000):
        flags = ("--episodes", episodes, "--episode-length", 10, "--backend", "cpu", "--json")
        # A shell between keeps this Python's own size out of the figure.
        peak = """/usr/bin/time -f '{"peak": %M}' "$@" 2>&1 >/dev/null"""
        process = run("sh", "-c", peak, "sh", ROLLSCOPE, "eval", trained("Hopper"), *flags)
        print(f"Hopper, {episodes:,} episodes: {process.output['peak'] / 1024:.0f} MiB at the peak")


def robots() -> None:
    """Each robot starts from its keyframe, and its servos' targets wander about that pose."""
    sequences, steps, repeat = 1024, 100, 5
    for name in ("go1", "g1"):
        path = PLAYGROUND / name / "scene_mjx_feetonly_flat_terrain.xml"
        model, random = peer.robot(path), np.random.default_rng(0)
        states = np.tile(np.concatenate([model.key_qpos[0], model.key_qvel[0]]), (sequences, 1))
        controls = model.key_qpos[0, 7:] + random.uniform(-0.2, 0.2, (sequences, steps, model.nu))
        with tempfile.TemporaryDirectory() as folder:
            files = {flag: Path(folder, f"{flag}.npy") for flag in ("state", "control", "out")}
            np.save(files["state"], states.astype(np.float32))
            np.save(files["control"], controls.astype(np.float32))
            flags = [f"--{flag}={file}" for flag, file in files.items()]
            ours, theirs = [], []
            for _ in range(3):
                process = run(ROLLSCOPE, "simulate", path, *flags, "--action-repeat", repeat, "--backend=cpu", "--json")
                ours.append(sequences * steps / process.cpu)
                theirs.append(peer.rollout_rate(model, states[:32], controls[:32], repeat))
        report(name, ours, theirs)


def main() -> None:
    rows = (speed, scores, start, memory, robots)
    for row in [row for row in rows if row.__name__ in NAMED] or rows:
        row()
        sys.stdout.flush()


if __name__ == "__main__":
    main()
