"""Plays a policy file of Rollscope's in Gymnasium itself, with NumPy alone."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "": lambda x: x,
    "tanh": np.tanh,
    "relu": lambda x: np.maximum(x, 0),
    "elu": lambda x: np.where(x > 0, x, np.expm1(np.minimum(x, 0))),
    "silu": lambda x: x * (1 + np.tanh(x / 2)) / 2,
}


class Policy:
    """The greedy policy of a file with continuous actions, as docs/reference/policies.md defines it."""

    def __init__(self, path: str | Path, space: Any) -> None:
        content = Path(path).read_bytes()
        start = 8 + int.from_bytes(content[:8], "little")
        header = json.loads(content[8:start])
        self.space, self.metadata = space, header.pop("__metadata__")
        self.tensors = {
            name: np.frombuffer(content[start:][slice(*entry["data_offsets"])], "<f4").reshape(entry["shape"])
            for name, entry in header.items()
            if entry["dtype"] == "F32"
        }
        self.layers = sum(name.endswith(".weight") for name in self.tensors)

    def __call__(self, observation: Array) -> Array:
        x = (observation - self.tensors.get("normaliser.mean", 0)) / self.tensors.get("normaliser.std", 1)
        if clip := float(self.metadata.get("normaliser_clip", 0)):
            x = np.clip(x, -clip, clip)
        for i in range(self.layers):
            activation = self.metadata.get("activation" if i < self.layers - 1 else "output_activation", "")
            x = ACTIVATIONS[activation](self.tensors[f"layers.{i}.weight"] @ x + self.tensors[f"layers.{i}.bias"])
        action, low, high = x[: len(x) // 2], self.space.low, self.space.high
        if self.metadata["head"] == "tanh_normal":
            action = np.tanh(action)
        if self.metadata.get("rescale") == "true":
            action = low + (action + 1) / 2 * (high - low)
        return np.asarray(np.clip(action, low, high))


def returns(env: Any, act: Callable[[Array], Array], episodes: int) -> Array:
    totals = np.zeros(episodes)
    for episode in range(episodes):
        observation, _ = env.reset(seed=episode)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, reward, terminated, truncated, _ = env.step(act(observation))
            totals[episode] += reward
    return totals
