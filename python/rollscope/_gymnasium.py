"""Plays callables in a Gymnasium environment, which gives them its observations as they are."""

import contextlib
import copy
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate

from ._environments import Env
from ._errors import UsageError

_STEPS_TO_REPEAT = 200
_LARGEST = float(np.finfo(np.float32).max)  # of returns, as the binary holds them


class GymnasiumPlayer:
    def __init__(self, env: Env, env_args: Mapping[str, Any], batch: int | None) -> None:
        self._envs = [_make(env, dict(env_args)) for _ in range(batch or 1)]
        if len({id(one.unwrapped) for one in self._envs}) < len(self._envs):
            raise UsageError("env must make a new environment each time that it is called")
        self._batched = bool(batch)
        self._observation_space, self._action_space = self._envs[0].observation_space, self._envs[0].action_space
        self._batched_actions = batch_space(self._action_space, len(self._envs))

    def describe(self) -> dict[str, Any]:
        """The time limit, or 0, and whether a seed and the same actions fail to give the same episode twice."""
        first, last = self._envs[0], self._envs[-1]
        limit = first.get_wrapper_attr("_max_episode_steps") if first.has_wrapper_attr("_max_episode_steps") else 0
        repeats = data_equivalence(self._trial(first), self._trial(last), exact=True)
        return {"max_steps": int(limit or 0), "unpaired": not repeats}

    def play(self, act: Callable[[Any], Any], request: Mapping[str, Any]) -> dict[str, Any]:
        seeds = request["reset_seeds"]
        observations = [env.reset(seed=seed)[0] for env, seed in zip(self._envs, seeds, strict=False)]
        observations += observations[-1:] * (len(self._envs) - len(seeds))  # so that a batch keeps its shape
        returns, lengths, live = [0.0] * len(seeds), [0] * len(seeds), list(range(len(seeds)))
        while live:
            actions = self._decide(act, observations)
            for i in live.copy():
                observations[i], reward, terminated, truncated, _ = self._envs[i].step(self._fit(actions[i]))
                returns[i] += float(reward)
                lengths[i] += 1
                if not abs(returns[i]) <= _LARGEST:
                    raise ValueError(f"the reward of step {lengths[i]} is {reward}")
                if terminated or truncated or lengths[i] == request["max_steps"]:
                    live.remove(i)
        return {"lengths": lengths, "sums": [returns]}

    def close(self) -> None:
        for env in self._envs:
            env.close()

    def _decide(self, act: Callable[[Any], Any], observations: list[Any]) -> list[Any]:
        if not self._batched:
            return [act(observations[0])]
        space, n = self._observation_space, len(observations)
        actions = act(concatenate(space, observations, create_empty_array(space, n)))
        if isinstance(self._action_space, Box | Discrete):
            actions = np.asarray(actions)  # a JAX array or a tensor is fetched once
        each = list(iterate(self._batched_actions, actions))
        if len(each) != n:
            raise ValueError(f"{len(each)} actions were given for {n} observations")
        return each

    def _fit(self, action: Any) -> Any:
        """Checks an action, and clips it as those of policy files are."""
        space = self._action_space
        if isinstance(space, Discrete):
            choice = int(action)
            if choice != action or not space.contains(choice):
                raise ValueError(f"{action!r} is not an action of {space}")
            return choice
        if isinstance(space, Box):
            array = np.asarray(action)
            if array.shape != space.shape or np.isnan(array).any():
                raise ValueError(f"{action!r} is not an action of {space}")
            return array.clip(space.low, space.high).astype(space.dtype)
        return action

    def _trial(self, env: gymnasium.Env[Any, Any]) -> tuple[Any, ...]:
        actions = copy.deepcopy(self._action_space)
        actions.seed(0)
        seen = [copy.deepcopy(env.reset(seed=0)[0])]
        with contextlib.suppress(Exception):  # it may refuse an action that no policy would take
            for _ in range(_STEPS_TO_REPEAT):
                observation, reward, terminated, truncated, _ = env.step(actions.sample())
                seen += [copy.deepcopy(observation), float(reward)]
                if terminated or truncated:
                    break
        return tuple(seen)


def _make(env: Env, keywords: dict[str, Any]) -> gymnasium.Env[Any, Any]:
    if isinstance(env, str):
        return gymnasium.make(env.removeprefix("python:"), **keywords)
    keywords.pop("max_episode_steps", None)  # each request has it
    made = env(**keywords)
    if not isinstance(made, gymnasium.Env):
        raise UsageError(f"env made {made!r}, which is not a gymnasium.Env")
    return made
