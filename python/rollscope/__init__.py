"""Rollscope from Python: analyse training logs, train, evaluate and pick policies, and step the simulators.

The work is done by the `rollscope` binary, which the package carries. docs/guides/python.md is the guide.
"""

from ._errors import RollscopeError, RollscopeWarning, UsageError
from ._evaluation import Evaluation, Result, Verdict, evaluate, pick
from ._runs import Figure, Page, Runs, load
from ._simulators import make_vec, simulate
from ._training import Training, train

__all__ = [
    "Evaluation",
    "Figure",
    "Page",
    "Result",
    "RollscopeError",
    "RollscopeWarning",
    "Runs",
    "Training",
    "UsageError",
    "Verdict",
    "evaluate",
    "load",
    "make_vec",
    "pick",
    "simulate",
    "train",
]
