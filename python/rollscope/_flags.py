"""Turns keywords into the command line's flags."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

Path = str | os.PathLike[str]


def flags(**keywords: object) -> list[str]:
    """`group_by=["a", "b"]` repeats --group-by, and `set={"k": 1}` is --set k=1. None and False give no flag."""
    words = []
    for keyword, value in keywords.items():
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Mapping):
            words += [f"{flag}={key}={_text(item)}" for key, item in value.items()]
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words += [f"{flag}={_text(item)}" for item in value]
        elif value is not None and value is not False:
            words.append(f"{flag}={_text(value)}")
    return words


def settings(values: Mapping[str, object] | None) -> dict[str, str]:
    """The values of a flag that reads them as JSON, so that the text "1" stays text."""
    return {key: json.dumps(value, default=_plain) for key, value in (values or {}).items()}


def paths(given: Path | Iterable[Path]) -> list[str]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [os.path.expanduser(path) for path in several]


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float) and value.is_integer():  # as in frames=1e6
        return str(int(value))
    return str(value)


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    raise TypeError(f"{value!r} cannot be stored with a policy: give numbers, text, booleans, lists and dicts")
