"""Writes this folder's files with Stable-Baselines3 2.7.1, and the actions that it takes with them."""

import json
import zipfile
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import A2C, DQN, PPO, SAC, TD3
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

torch.set_num_threads(1)
expected: dict[str, Any] = {}


def save(
    name: str,
    algorithm: Any,
    env_id: str,
    normalise: bool = False,
    compiled: str = "",
    policy: dict[str, Any] | None = None,
    **options: Any,
) -> None:
    env = DummyVecEnv([lambda: gym.make(env_id)])
    if normalise:
        env = VecNormalize(env, clip_obs=1.5)
    model = algorithm("MlpPolicy", env, seed=0, policy_kwargs={"net_arch": [8, 8]} | (policy or {}), **options).learn(
        128
    )
    with torch.no_grad():  # so short a training leaves the actions nearly constant
        for weights in model.policy.parameters():
            weights.add_(0.4 * torch.randn_like(weights))
    plain = model.policy
    if compiled == "policy":
        model.policy = torch.compile(plain, backend="eager")
    elif compiled:
        setattr(plain, compiled, torch.compile(getattr(plain, compiled), backend="eager"))
    model.save(name)
    model.policy = plain
    with zipfile.ZipFile(name + ".zip") as whole:
        kept = {
            entry: whole.read(entry)
            for entry in whole.namelist()
            if "optimizer" not in entry and entry != "system_info.txt"
        }
    data = json.loads(kept["data"])  # pickled schedules hold the paths of the machine
    kept["data"] = json.dumps(
        {key: value for key, value in data.items() if key not in ("lr_schedule", "clip_range", "exploration_schedule")}
    ).encode()
    with zipfile.ZipFile(name + ".zip", "w", zipfile.ZIP_DEFLATED) as small:
        for entry, content in kept.items():
            small.writestr(entry, content)
    seen = np.random.default_rng(0).normal(size=(20, *env.observation_space.shape)).astype(np.float32).round(2)
    if normalise:
        env.save(name + "_vecnormalize.pkl")
    actions, _ = model.predict(env.normalize_obs(seen) if normalise else seen, deterministic=True)
    expected[name] = {
        "env": env_id,
        "observations": seen.astype(float).round(2).tolist(),
        "actions": actions.reshape(20).tolist(),
    }


save("a2c", A2C, "Acrobot-v1", policy={"activation_fn": torch.nn.ELU})
save("dqn", DQN, "CartPole-v1")
save("td3", TD3, "Pendulum-v1", policy={"activation_fn": torch.nn.LeakyReLU}, batch_size=8)
save("ppo", PPO, "Pendulum-v1", normalise=True, n_steps=64, n_epochs=1)
save("sde", SAC, "MountainCarContinuous-v0", use_sde=True, batch_size=8)
save("gelu", A2C, "CartPole-v1", policy={"activation_fn": torch.nn.GELU})
save("compiled", PPO, "CartPole-v1", compiled="policy", n_steps=64, n_epochs=1)
save("sac", SAC, "MountainCarContinuous-v0", normalise=True, compiled="actor", batch_size=8)
del expected["gelu"]
with open("expected.json", "w") as file:
    json.dump(expected, file)
