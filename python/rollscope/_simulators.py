"""The simulators, for those who bring their own learner or controller."""

from __future__ import annotations

import os
import tempfile
from typing import TYPE_CHECKING

from ._errors import UsageError
from ._flags import Path, flags, paths, settings
from ._process import Process

if TYPE_CHECKING:
    import numpy as np
    from gymnasium.vector import AutoresetMode
    from numpy.typing import ArrayLike, NDArray

    from .vector import RollscopeVectorEnv


def make_vec(
    env: str,
    num_envs: int = 1,
    *,
    autoreset_mode: AutoresetMode | str = "NextStep",
    backend: str = "auto",
    threads: int | None = None,
    render_mode: str | None = None,
    **env_args: object,
) -> RollscopeVectorEnv:
    """Makes copies of a built-in environment, as a `gymnasium.vector.VectorEnv`.

    Other keywords are the environment's own, such as `xml_file` or `max_episode_steps`; `rollscope envs ID` lists
    them. By default a step uses as many threads as it repays.
    """
    from .vector import RollscopeVectorEnv

    if render_mode is not None:
        raise UsageError(f"these environments do not render, so render_mode must be None, not {render_mode!r}")
    given = flags(training=True, backend=backend, threads=threads, env_arg=settings(env_args))
    return RollscopeVectorEnv(env, num_envs, autoreset_mode, given)


def simulate(
    model: Path, state: ArrayLike, control: ArrayLike, *, action_repeat: int = 1, backend: str = "auto"
) -> NDArray[np.float32]:
    """Plays controls through the physics of a model in MJCF, as `mujoco.rollout` does.

    `state` is [N, nq + nv] and `control` is [N, T, nu]. The result, [N, T, nq + nv], is the state after each control
    has been held for `action_repeat` steps. A sequence that blows up is NaN from there on.
    """
    import numpy as np

    with tempfile.TemporaryDirectory(prefix="rollscope-") as folder:
        files = {name: os.path.join(folder, name + ".npy") for name in ("state", "control", "out")}
        np.save(files["state"], np.asarray(state, np.float32))
        np.save(files["control"], np.asarray(control, np.float32))
        given = flags(action_repeat=action_repeat, backend=backend, **files)
        Process(["simulate", *given, "--", *paths(model)]).finish()
        states: NDArray[np.float32] = np.load(files["out"])
    return states
