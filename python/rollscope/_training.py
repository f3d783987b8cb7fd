"""Training, as `rollscope train` does it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._environments import Env, run_in
from ._errors import RollscopeError
from ._flags import Path, paths, settings


@dataclass(frozen=True)
class Training:
    """A finished run. It stands for its folder wherever a path does, as in `load(run)` and `pick(run)`."""

    dir: str
    sessions: list[dict[str, Any]]
    """As `rollscope train --json` has them, each with the paths of its `best` and `last` snapshots."""

    def __fspath__(self) -> str:
        return self.dir


def train(
    spec: Path | None = None,
    *,
    env: Env | None = None,
    env_args: Mapping[str, object] | None = None,
    set: Mapping[str, object] | None = None,
    sessions: int | None = None,
    frames: float | None = None,
    seed: int | None = None,
    out: Path | None = None,
    resume: Path | None = None,
    server: str | None = None,
    progress: bool | None = None,
    **options: object,
) -> Training:
    """Trains a preset or a spec file, or goes on with the run in `resume`.

    `env` is an ID or a function that makes an environment, and `env_args` its keywords. `set` overrides settings, as
    in `{"agent.algorithm.gamma": 0.9}`. Other keywords are the command's other flags. An interrupt saves the run.
    """
    options.update(set=settings(set), sessions=sessions, frames=frames, seed=seed, server=server)
    options.update({flag: os.path.expanduser(path) for flag, path in (("out", out), ("resume", resume)) if path})
    printed, warning = run_in(env, env_args, "train", paths(spec) if spec else [], progress, **options)
    if printed.get("interrupted"):  # by someone else
        raise RollscopeError(warning)
    for session in printed["sessions"]:
        session["best_score"] = float(session["best_score"])  # which may be the word NaN
    return Training(printed["dir"], printed["sessions"])
