"""Trains Stable-Baselines3's PPO on CartPole-v1 with the settings of the preset ppo-cartpole, and prints its speed."""

import json
import sys
import time

import stable_baselines3
import torch
from stable_baselines3.common.env_util import make_vec_env

SCHEDULE_FRAMES = 100_000


def main() -> None:
    frames = int(sys.argv[1])
    torch.set_num_threads(1)

    def left(remaining: float) -> float:
        return max(0.0, 1 - (1 - remaining) * frames / SCHEDULE_FRAMES)

    model = stable_baselines3.PPO(
        "MlpPolicy",
        make_vec_env("CartPole-v1", n_envs=8, seed=0),
        n_steps=32,
        batch_size=256,
        n_epochs=20,
        gamma=0.98,
        gae_lambda=0.8,
        learning_rate=lambda remaining: 1e-3 * left(remaining),
        clip_range=lambda remaining: 0.2 * left(remaining),
        seed=0,
        device="cpu",
    )
    began = time.perf_counter()
    model.learn(frames)
    speed = model.num_timesteps / (time.perf_counter() - began)
    print(json.dumps({"version": stable_baselines3.__version__, "frames_per_second": speed}))


if __name__ == "__main__":
    main()
