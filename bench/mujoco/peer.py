"""MuJoCo's own physics, timed on given states and controls."""

import time
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from mujoco import rollout
from replay import Array, Policy


def full_states(states: Array) -> Array:
    """MuJoCo's state starts with the time."""
    return np.pad(states, [(0, 0), (1, 0)])


def rollout_rate(model: Any, states: Array, controls: Array, repeat: int) -> float:
    """Controls a CPU second, each held for some physics steps."""
    data, held = mujoco.MjData(model), np.repeat(controls, repeat, axis=1)
    began = time.process_time()
    rollout.rollout(model, data, full_states(states), held)
    return float(controls.shape[0] * controls.shape[1] / (time.process_time() - began))


def stretches(env: Any, policy: Policy, count: int, length: int = 10) -> tuple[Array, Array]:
    """Short stretches of the policy's episodes, so that MuJoCo is timed on the states that the policy visits."""
    states: list[Array] = []
    controls: list[list[Array]] = []
    observation, _ = env.reset(seed=0)
    while len(states) < count:
        start, ended = env.unwrapped.state_vector(), False
        actions: list[Array] = []
        while len(actions) < length and not ended:
            actions.append(policy(observation))
            observation, _, terminated, truncated, _ = env.step(actions[-1])
            ended = terminated or truncated
        if len(actions) == length:
            states.append(start)
            controls.append(actions)
        if ended:
            observation, _ = env.reset()
    return np.array(states), np.array(controls)


def robot(path: Path) -> Any:
    """The file as it is, but for its meshes, which are only drawn and whose files are absent."""
    spec = mujoco.MjSpec.from_file(str(path.resolve()))
    for mesh in spec.meshes:
        mesh.name, mesh.file = mesh.name or Path(mesh.file).stem, ""
        mesh.uservert = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
    return spec.compile()
