"""The built-in environments for Stable-Baselines3."""

import time
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from . import _simulators
from ._errors import UsageError
from .vector import RollscopeVectorEnv


def make_vec(env: str, num_envs: int = 1, *, seed: int | None = None, **keywords: Any) -> VecEnv:
    """`rollscope.make_vec` as a `VecEnv`, in place of `make_vec_env`. It reports episodes as `Monitor` does."""
    envs = _Adapter(_simulators.make_vec(env, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords))
    if seed is not None:
        envs.seed(seed)
    return envs


class _Adapter(VecEnv):
    def __init__(self, envs: RollscopeVectorEnv) -> None:
        self._envs, self._began = envs, time.time()
        self._returns, self._lengths = np.zeros(envs.num_envs), np.zeros(envs.num_envs, np.int64)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> NDArray[np.float32]:
        if any(self._options):
            raise UsageError("a built-in environment takes no options at a reset")
        observations, _ = self._envs.reset(seed=self._seeds)
        self._reset_seeds()
        self._returns[:], self._lengths[:] = 0, 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, batched = self._envs.step(self._actions)
        dones = terminated | truncated
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": cut} for cut in (truncated & ~terminated).tolist()]
        _deal(batched, infos)
        for copy in np.flatnonzero(dones):
            infos[copy]["terminal_observation"] = batched["final_obs"][copy]
            seconds = round(time.time() - self._began, 6)
            infos[copy]["episode"] = {"r": float(self._returns[copy]), "l": int(self._lengths[copy]), "t": seconds}
        self._returns[dones], self._lengths[dones] = 0, 0
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self._envs.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        own = {"observation_space": self.observation_space, "action_space": self.action_space}
        value = own[attr_name] if attr_name in own else getattr(self._envs, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"{attr_name} cannot be set: a built-in environment is compiled with its keywords")

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        raise AttributeError(f"a built-in environment has no method {method_name}")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]


def _deal(batched: dict[str, Any], infos: list[dict[str, Any]]) -> None:
    """Gives each copy's info its share of a vector environment's."""
    for key, values in batched.items():
        if key == "final_info":
            _deal(values, infos)
        elif key != "final_obs" and not key.startswith("_"):
            for info, value, given in zip(infos, values.tolist(), batched["_" + key].tolist(), strict=True):
                if given:
                    info[key] = value
