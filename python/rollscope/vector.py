"""The built-in environments as Gymnasium's vector environments. `rollscope.make_vec` makes them."""

import operator
import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._copies import Bools, Copies, Floats, Outcome
from ._errors import UsageError

Infos = dict[str, Any]


class RollscopeVectorEnv(VectorEnv[Floats, ArrayLike, NDArray[Any]]):
    """Copies of a built-in environment, stepped together in the binary.

    The infos hold the terms of the reward, and `blew_up` in a step in which the simulation of a copy did.
    """

    def __init__(self, env: str, num_envs: int, autoreset_mode: AutoresetMode | str, flags: Sequence[str]) -> None:
        self.closed = True  # while there is nothing to close, in case this fails
        self.id, self.num_envs = env, operator.index(num_envs)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        self._copies = Copies(env, self.num_envs, self.autoreset_mode.value, flags)
        self.closed = False
        self._info_keys = [(name, "_" + name) for name in self._copies.metrics]
        self._over = np.zeros(self.num_envs, np.bool_)  # kept only if autoreset is disabled

        about = self._copies.spaces
        self.max_episode_steps: int = about["max_steps"]
        unbounded = np.full(about["observations"], np.inf)
        self.single_observation_space = _box(
            about["observation_low"] or -unbounded, about["observation_high"] or unbounded
        )
        self.single_action_space = (
            spaces.Discrete(about["choices"]) if about["choices"] else _box(about["action_low"], about["action_high"])
        )
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, Infos]:
        """Copy i gets `seed + i`, or `seed[i]`; None goes on to its next episode. `options` may hold a `reset_mask`."""
        self._check_open()
        others = dict(options or {})
        mask = np.asarray(others.pop("reset_mask", np.ones(self.num_envs, np.bool_)))
        if others:
            raise UsageError(f"the only option of reset is reset_mask, not {', '.join(others)}")
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise UsageError(f"reset_mask must be {self.num_envs} booleans, not {mask.dtype} of shape {mask.shape}")
        observations = self._copies.reset(mask, self._seeds(seed)).observations
        self._over &= ~mask
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[np.float64], Bools, Bools, Infos]:
        """Continuous actions are clipped to their bounds."""
        self._check_open()
        disabled = self.autoreset_mode is AutoresetMode.DISABLED
        if disabled and self._over.any():
            raise UsageError(f"copy {self._over.argmax()} has ended: reset it with options={{'reset_mask': ...}}")
        outcome = self._copies.step(actions)
        if disabled:
            self._over = outcome.terminated | outcome.truncated
        infos = self._infos(outcome) if outcome.final is None else self._infos_with_final(outcome, outcome.final)
        return outcome.observations, outcome.rewards, outcome.terminated, outcome.truncated, infos

    def close_extras(self, **kwargs: Any) -> None:
        self._copies.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id}, num_envs={self.num_envs})"

    def _check_open(self) -> None:
        if self.closed:
            raise UsageError("the environment is closed")

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        seeds: list[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = list(range(seed, int(seed) + self.num_envs))
        else:
            seeds = [None if one is None else operator.index(one) for one in seed]
        if len(seeds) != self.num_envs or any(one is not None and one < 0 for one in seeds):
            raise UsageError(f"the seed must be one number or {self.num_envs}, and none negative")
        if self._copies.running:
            return seeds
        return [secrets.randbits(64) if one is None else one for one in seeds]

    def _infos(self, outcome: Outcome) -> Infos:
        infos: Infos = {}
        for i, (key, mask_key) in enumerate(self._info_keys):
            infos[key], infos[mask_key] = outcome.metrics[i], outcome.stepped
        if np.count_nonzero(outcome.blew_up):
            infos["blew_up"] = infos["_blew_up"] = outcome.blew_up
        return infos

    def _infos_with_final(self, outcome: Outcome, final: Floats) -> Infos:
        """As in Gymnasium, the info of an episode's last step moves to `final_info`."""
        ended = outcome.terminated | outcome.truncated

        def only(copies: Bools) -> Infos:
            kept = {name: getattr(outcome, name) & copies for name in ("stepped", "blew_up")}
            return self._infos(outcome._replace(metrics=np.where(copies, outcome.metrics, 0), **kept))

        observations = np.full(self.num_envs, None, object)
        for copy, observation in zip(np.flatnonzero(ended), final, strict=True):
            observations[copy] = observation
        last = {"final_obs": observations, "_final_obs": ended, "final_info": only(ended), "_final_info": ended}
        return only(~ended) | last


def _box(low: ArrayLike, high: ArrayLike) -> spaces.Box:
    return spaces.Box(np.array(low, np.float32), np.array(high, np.float32))
