"""The peers on LunarLander-v3. Each prints its steps, with the CPU and wall seconds that they took after its start-up."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium

ENV = "LunarLander-v3"


def timed(work: Callable[[], int]) -> None:
    cpu, wall = time.process_time(), time.perf_counter()
    steps = work()
    print(json.dumps({"steps": steps, "cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}))


def train(frames: str, out: str) -> None:
    """RL Zoo's settings, which are those of the preset ppo-lunarlander."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    settings: dict[str, Any] = {"n_steps": 1024, "batch_size": 64, "n_epochs": 4, "gamma": 0.999, "gae_lambda": 0.98}
    model = PPO("MlpPolicy", make_vec_env(ENV, n_envs=16, seed=0), ent_coef=0.01, seed=0, device="cpu", **settings)
    timed(lambda: int(model.learn(int(frames)).num_timesteps))
    model.save(out)


def evaluate(model_file: str, episodes: str, out: str) -> None:
    """Also writes each episode's seed and actions, since the cost of a step depends on the contacts in it."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.monitor import Monitor

    model, env = PPO.load(model_file, device="cpu"), Monitor(gymnasium.make(ENV))
    env.reset(seed=0)
    timed(lambda: sum(evaluate_policy(model, env, int(episodes), return_episode_rewards=True)[1]))

    def actions(seed: int) -> Iterator[int]:
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            action = int(model.predict(observation, deterministic=True)[0])
            observation, _, terminated, truncated, _ = env.step(action)
            over = terminated or truncated
            yield action

    Path(out).write_text(json.dumps([list(actions(seed)) for seed in range(int(episodes))]))


def bare(actions_file: str, repeats: str) -> None:
    """The environment alone, under actions that were chosen before."""
    env, episodes = gymnasium.make(ENV), json.loads(Path(actions_file).read_text())

    def play() -> int:
        for seed, actions in list(enumerate(episodes)) * int(repeats):
            env.reset(seed=seed)
            for action in actions:
                env.step(action)
        return sum(map(len, episodes)) * int(repeats)

    timed(play)


if __name__ == "__main__":
    peers: dict[str, Callable[..., None]] = {"train": train, "evaluate": evaluate, "bare": bare}
    peers[sys.argv[1]](*sys.argv[2:])
