"""Plays policies that are Python objects, in this process, for a contest that cli/pipe_callables.go holds and judges."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._copies import Copies, Floats
from ._environments import Env, name_of
from ._errors import RollscopeError, UsageError
from ._flags import flags, settings
from ._process import Process

if TYPE_CHECKING:
    from ._gymnasium import GymnasiumPlayer

Act = Callable[[Any], Any]


def hold_contest(
    policies: Mapping[str, Any],
    env: Env,
    env_args: Mapping[str, object],
    progress: bool | None,
    options: dict[str, Any],
) -> dict[str, Any]:
    """Returns what `rollscope eval --json` would print."""
    if not policies:
        raise UsageError("there is no policy to evaluate")
    for name, policy in policies.items():
        if not callable(policy) and not hasattr(policy, "predict"):
            raise UsageError(f"the policy {name!r} is not callable; name files in a list, apart from callables")
    names, batch, stochastic = list(policies), options.pop("batch", None), options.pop("stochastic", False)
    limit = options.pop("episode_length", None)
    if limit is not None:
        env_args = {**env_args, "max_episode_steps": limit}

    given = flags(env=name_of(env), env_arg=settings(env_args), batch=1 if batch is None else batch, **options)
    judge = Process(["__callables", *given, "--", *map(str, names)], progress)
    with contextlib.closing(judge), judge.exchange(), contextlib.ExitStack() as stack:
        player: BuiltInPlayer | GymnasiumPlayer
        if judge.reply()["built_in"]:
            player = stack.enter_context(contextlib.closing(BuiltInPlayer(name_of(env), env_args, batch)))
        else:
            from . import _gymnasium

            player = stack.enter_context(contextlib.closing(_gymnasium.GymnasiumPlayer(env, env_args, batch)))
            judge.send_line(player.describe())
        while "results" not in (request := judge.reply()):
            name = names[request["policy"]]
            try:
                episodes = player.play(_begin(policies[name], batch or 1, stochastic), request)
            except Exception as error:
                first, count = request["first"], len(request["reset_seeds"])
                where = f"episode {first}" if count == 1 else f"episodes {first} to {first + count - 1}"
                raise RollscopeError(f"{name}, in {where} of seed {request['seed']}: {error!r}") from error
            judge.send_line(episodes)
    report: dict[str, Any] = request
    return report


def _begin(policy: Any, episodes: int, stochastic: bool) -> Act:
    """Gives what acts in some episodes that start now."""
    # Stable-Baselines3's policies are callable too, but only predict prepares an observation.
    if callable(policy) and not (hasattr(policy, "predict") and hasattr(policy, "observation_space")):
        if hasattr(policy, "reset"):
            policy.reset()
        act: Act = policy
        return act
    state, starting = None, np.ones(episodes, np.bool_)

    def predict(observation: Any) -> Any:
        nonlocal state, starting
        action, state = policy.predict(observation, state=state, episode_start=starting, deterministic=not stochastic)
        starting = np.zeros(episodes, np.bool_)
        return action

    return predict


class BuiltInPlayer:
    """Plays the very episodes that a policy file meets in a built-in environment."""

    def __init__(self, env: str, env_args: Mapping[str, object], batch: int | None) -> None:
        self._env, self._flags, self._batch = env, flags(env_arg=settings(env_args)), batch
        self._copies: dict[int, Copies] = {}  # by their number, since a race's first rounds fill little of a batch

    def play(self, act: Act, request: Mapping[str, Any]) -> dict[str, Any]:
        n = len(request["reset_seeds"])
        if n not in self._copies:
            self._copies[n] = Copies(self._env, n, "Disabled", self._flags)
        copies = self._copies[n]
        seeds = [request["seed"] + ((request["first"] + copy) << 32) for copy in range(n)]
        outcome = copies.reset(np.ones(n, np.bool_), seeds)
        sums = np.zeros((1 + len(copies.metrics), n), np.float32)  # as the binary sums, so that the bits agree
        lengths, live, blew_up = np.zeros(n, np.int64), np.ones(n, np.bool_), 0
        while live.any():  # a copy whose episode has ended stands still, and gains nothing
            outcome = copies.step(self._actions(act, outcome.observations))
            sums[0] += outcome.rewards
            sums[1:] += outcome.metrics
            lengths += live
            blew_up += int(np.count_nonzero(outcome.blew_up & live))
            live &= ~(outcome.terminated | outcome.truncated)
        return {"lengths": lengths.tolist(), "sums": sums.tolist(), "blew_up": blew_up}

    def _actions(self, act: Act, observations: Floats) -> Any:
        """A policy always sees a whole batch, which fewer episodes fill with their repeats."""
        if not self._batch:
            return np.asarray(act(observations[0]))[None]
        n, width = observations.shape
        if n == self._batch:
            return act(observations)
        actions = np.asarray(act(np.resize(observations, (self._batch, width))))
        if actions.shape[:1] != (self._batch,):
            raise UsageError(f"the actions must have a row for each of {self._batch} observations, not {actions.shape}")
        return actions[:n]

    def close(self) -> None:
        for copies in self._copies.values():
            copies.close()
