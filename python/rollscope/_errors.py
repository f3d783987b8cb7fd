"""What the package raises and warns of."""

import sys
import warnings


class RollscopeError(RuntimeError):
    """The work gave no result."""


class UsageError(RollscopeError, ValueError):
    """An argument was wrong."""


class RollscopeWarning(UserWarning):
    """What the command line prints as a warning."""


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in (__package__, "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RollscopeWarning, stacklevel=level)
