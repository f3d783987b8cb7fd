"""Prints the frames that Stable-Baselines3 trains in a CPU second, for each case of a JSON list."""

import json
import sys
import time
from typing import Any

import stable_baselines3
import torch
from stable_baselines3.common.env_util import make_vec_env


def rate(algorithm: str, task: str, copies: int, frames: int, settings: dict[str, Any]) -> float:
    envs = make_vec_env(task, n_envs=copies, seed=0)
    model = getattr(stable_baselines3, algorithm)("MlpPolicy", envs, seed=0, device="cpu", **settings)
    if algorithm == "SAC":  # so that every frame that is timed has an update
        model.learn(model.learning_starts)
    began = time.process_time()
    model.learn(frames, reset_num_timesteps=False)
    return frames / (time.process_time() - began)


if __name__ == "__main__":
    torch.set_num_threads(1)
    print(json.dumps({"rates": [rate(*case) for case in json.loads(sys.argv[1])]}))
