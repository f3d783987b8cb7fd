"""Copies of a built-in environment in the binary. cli/pipe_vector.go is the other end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import RollscopeError, UsageError
from ._process import Process

Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]


class Outcome(NamedTuple):
    """The fields of Go's vector.Outcome. The arrays are the caller's to keep."""

    observations: Floats
    rewards: NDArray[np.float64]
    metrics: Floats
    terminated: Bools
    truncated: Bools
    stepped: Bools
    blew_up: Bools
    final: Floats | None


class Copies:
    def __init__(self, env: str, count: int, autoreset: str, flags: Sequence[str]) -> None:
        self.count = count
        self._words = ["__vector", f"--num-envs={count}", f"--autoreset={autoreset}", *flags, "--", env]
        self._keeps_final = autoreset == "SameStep"
        self._start()
        self.metrics: list[str] = self.spaces["metrics"]
        self._width: int = self.spaces["observations"]
        self._action_shape = (count,) if self.spaces["choices"] else (count, len(self.spaces["action_low"]))

    def _start(self) -> None:
        self._process = Process(self._words)
        with self._process.exchange():
            self.spaces: dict[str, Any] = self._process.reply()
        self._running = False  # every copy has an episode

    @property
    def running(self) -> bool:
        return self._running and self._process.alive

    def reset(self, restart: Bools, seeds: Sequence[int | None]) -> Outcome:
        """A seed's low 32 bits are the seed of `rollscope eval`, and the next 32 the number of its first episode."""
        if not self.running and not restart.all():
            raise UsageError("the first reset must be of every copy")
        if not self._process.alive:
            self._start()
        starts = np.empty((self.count, 4), np.uint32)
        starts[:, 0], starts[:, 1] = restart, [seed is not None for seed in seeds]
        starts[:, 2:] = np.array([(seed or 0) % 2**64 for seed in seeds], "<u8").view("<u4").reshape(-1, 2)
        outcome = self._ask(b"r", starts)
        self._running = True
        return outcome

    def step(self, actions: ArrayLike) -> Outcome:
        actions = np.ascontiguousarray(actions, np.float32)
        if actions.shape != self._action_shape:
            raise UsageError(f"the actions must have the shape {self._action_shape}, not {actions.shape}")
        if not self.running:
            raise RollscopeError("call reset() before step(), and again after a step that was interrupted")
        return self._ask(b"s", actions)

    def close(self) -> None:
        self._process.close()

    def _ask(self, request: bytes, array: NDArray[Any]) -> Outcome:
        n, process, final = self.count, self._process, None
        observations, rewards = np.empty((n, self._width), np.float32), np.empty(n, np.float64)
        metrics, flags = np.empty((len(self.metrics), n), np.float32), np.empty((4, n), np.bool_)
        with process.exchange():
            process.send(request, array)
            process.reply()
            process.fill(observations, rewards, metrics, flags)
            if self._keeps_final and (ended := np.count_nonzero(flags[0] | flags[1])):
                final = np.empty((ended, self._width), np.float32)
                process.fill(final)
        return Outcome(observations, rewards, metrics, flags[0], flags[1], flags[2], flags[3], final)
