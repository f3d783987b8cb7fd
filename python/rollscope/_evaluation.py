"""Evaluating policies and picking the best, as `rollscope eval` does it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from ._environments import Env, run_in
from ._errors import RollscopeError, UsageError
from ._flags import Path, paths

if TYPE_CHECKING:
    from pandas import DataFrame


class Predictor(Protocol):
    """A model in the manner of Stable-Baselines3."""

    def predict(self, observation: Any, state: Any, episode_start: Any, deterministic: bool) -> tuple[Any, Any]: ...


Policy = Callable[[Any], Any] | Predictor
Policies = Path | Iterable[Path] | Policy | Mapping[str, Policy]


@dataclass(frozen=True)
class Result:
    """One policy's episodes."""

    policy: str
    env: str
    episodes: int
    mean_return: float
    std_return: float
    mean_length: float
    metrics: dict[str, float] = field(repr=False)
    returns: list[float] = field(repr=False)
    """By episode, if `per_episode` was set."""


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Results, best first. `mean_return`, `std_return`, `metrics` and `returns` are those of the first."""

    results: list[Result]
    report: dict[str, Any]
    """All that `rollscope eval --json` prints."""

    @property
    def mean_return(self) -> float:
        return self.results[0].mean_return

    @property
    def std_return(self) -> float:
        return self.results[0].std_return

    @property
    def metrics(self) -> dict[str, float]:
        return self.results[0].metrics

    @property
    def returns(self) -> list[float]:
        return self.results[0].returns

    def table(self) -> DataFrame:
        """A row for each policy, with its metrics."""
        import pandas as pd

        columns = ["policy", "env", "episodes", "mean_return", "std_return", "mean_length"]
        return pd.DataFrame([{name: getattr(r, name) for name in columns} | r.metrics for r in self.results])

    def __repr__(self) -> str:
        best, among = self.results[0], f", the best of {len(self.results)}" if len(self.results) > 1 else ""
        return (
            f"<Evaluation: {best.policy}{among}, has a mean return of {best.mean_return:.6g} "
            f"(std {best.std_return:.3g}) in {best.episodes} episodes>"
        )


@dataclass(frozen=True, repr=False)
class Verdict(Evaluation):
    """The best policy, and those that could be as good."""

    winner: str
    indistinguishable: list[str]
    score: float
    """The winner's on fresh episodes, which is the one to report."""
    standard_error: float

    def __repr__(self) -> str:
        return (
            f"<Verdict: {self.winner} wins, and scores {self.score:.6g} ± {self.standard_error:.3g} on fresh episodes; "
            f"{len(self.indistinguishable)} of the {len(self.results) - 1} others could be as good>"
        )


def evaluate(
    policies: Policies,
    *,
    env: Env | None = None,
    env_args: Mapping[str, object] | None = None,
    episodes: int = 1000,
    seed: int = 0,
    server: str | None = None,
    progress: bool | None = None,
    **options: object,
) -> Evaluation:
    """Plays policy files, those in folders, a callable, or a mapping of names to callables, all on the same episodes.

    `env` is an ID or a function that makes an environment, and `env_args` its keywords. Other keywords are the flags
    of `rollscope eval`, such as `per_episode=True`. `pick` describes callables.
    """
    options.update(episodes=episodes, seed=seed)
    report, _ = _play(policies, env, env_args, server, progress, options)
    return Evaluation(_results(report), report)


def pick(
    policies: Policies,
    *,
    env: Env | None = None,
    env_args: Mapping[str, object] | None = None,
    episodes: int = 1000,
    seed: int = 0,
    race: bool = True,
    server: str | None = None,
    progress: bool | None = None,
    **options: object,
) -> Verdict:
    """Finds the best of several policies, as `evaluate` takes them. A race drops clear losers early.

    A callable is given an observation and returns an action. Its `reset()`, if it has one, is called before each
    episode. With `batch=N` it is given those of N episodes that start together, and returns N actions.
    """
    options.update(episodes=episodes, seed=seed, race=race)
    report, warning = _play(policies, env, env_args, server, progress, options)
    results, verdict = _results(report), report.get("verdict")
    if verdict is None and len(results) == 1:
        raise UsageError(f"there is nothing to pick from but {results[0].policy}: evaluate scores one policy")
    if verdict is None:
        raise RollscopeError(warning)
    score, error = (float(verdict["fresh"][key]) for key in ("score", "standard_error"))
    return Verdict(results, report, verdict["winner"], verdict["indistinguishable"], score, error)


def _play(
    policies: Policies,
    env: Env | None,
    env_args: Mapping[str, object] | None,
    server: str | None,
    progress: bool | None,
    options: dict[str, Any],
) -> tuple[dict[str, Any], str]:
    """Returns what `rollscope eval --json` prints, and its last warning."""
    if isinstance(policies, Mapping):
        named: Mapping[str, Any] = policies
    elif callable(policies) or hasattr(policies, "predict"):
        named = {getattr(policies, "__name__", type(policies).__name__): policies}
    else:
        files = [policies] if isinstance(policies, str | os.PathLike) else list(policies)
        if not all(isinstance(file, str | os.PathLike) for file in files):
            raise UsageError("a list holds only paths; give callables and models as a mapping of names to them")
        report, warning = run_in(env, env_args, "eval", paths(files), progress, server=server, **options)
        if report["results"][0]["episodes"] < options["episodes"]:  # a few episodes must not pass for the answer
            raise RollscopeError(warning)
        return report, warning
    if server or env is None:
        raise UsageError("callables need env, and play in this process, so not on a server")
    from ._callables import hold_contest

    return hold_contest(named, env, env_args or {}, progress, options), ""


def _results(report: dict[str, Any]) -> list[Result]:
    results = []
    for one in report["results"]:
        metrics = {name: float(value) for name, value in one["metrics"].items()}
        mean, std = metrics["eval/episode_reward"], metrics["eval/episode_reward_std"]
        length, returns = metrics["eval/avg_episode_length"], [float(value) for value in one.get("returns", [])]
        results.append(Result(one["policy"], one["env"], one["episodes"], mean, std, length, metrics, returns))
    return results
