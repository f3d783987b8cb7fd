"""Tells the binary which environment to make, and in which Python."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import pickle
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._errors import UsageError
from ._flags import flags, settings
from ._process import Process

if TYPE_CHECKING:
    import gymnasium
    from gymnasium.envs.registration import EnvSpec

Env = str | Callable[..., "gymnasium.Env[Any, Any]"]

# The binary imports only modules that it is told to, so a function, or an ID that was registered here, reaches it as a
# module that registers it.
_MODULE = "rollscope_function"
_SOURCE = """\
import pickle

import gymnasium

spec = pickle.loads({spec!r})
gymnasium.registry[spec.id] = spec
"""


def name_of(env: Env) -> str:
    """The ID that results and policies carry."""
    if isinstance(env, str):
        return env
    if not callable(env):
        raise UsageError(f"env must be an ID or a function that makes an environment, not {env!r}")
    function = getattr(env, "func", env)  # of a partial
    name = re.sub(r"\W", "", getattr(function, "__name__", ""), flags=re.ASCII)
    return f"{_MODULE}:{name or 'function'}-v0"


def run_in(
    env: Env | None,
    env_args: Mapping[str, object] | None,
    command: str,
    arguments: Sequence[str],
    progress: bool | None,
    **options: object,
) -> tuple[dict[str, Any], str]:
    """Runs a command that takes --env, and returns its JSON and its last warning.

    Its Python is this one, and imports from where this does.
    """
    if "detach" in options:
        raise UsageError(f"this call waits for its result; `rollscope {command} --detach` leaves a job on a server")
    if env is not None and not isinstance(env, str) and options.get("server"):
        raise UsageError("a server runs no code of its clients: name one of the environments that its owner lists")
    variables = {}
    if token := options.pop("token", None):  # which other users could read among the arguments
        variables["ROLLSCOPE_TOKEN"] = str(token)
    with _reachable(env, here=not options.get("server")) as (env_id, folders):
        if options.get("resume") and env_id:  # the run names its environment, and needs only leave to import it
            module, colon, _ = env_id.removeprefix("python:").partition(":")
            options["import"], env_id = module if colon else options.get("import"), None
        if not options.get("python"):
            variables["ROLLSCOPE_PYTHON"] = sys.executable
            folders += [os.path.abspath(folder) for folder in sys.path]
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [*folders, os.environ.get("PYTHONPATH")]))
        given = flags(json=True, env=env_id, env_arg=settings(env_args), **options)
        process = Process([command, *given, "--", *arguments], progress, variables)
        return json.loads(process.finish()), process.last_warning


@contextlib.contextmanager
def _reachable(env: Env | None, here: bool) -> Iterator[tuple[str | None, list[str]]]:
    """Gives the ID by which another process makes the environment, and the folders that it must import from."""
    spec = _own_spec(env) if env is not None and here else None
    if spec is None:
        yield None if env is None else name_of(env), []
        return
    import cloudpickle  # which Gymnasium requires

    try:
        pickled = cloudpickle.dumps(spec)
    except (pickle.PicklingError, TypeError) as error:
        raise UsageError(f"{env!r} cannot be sent to other processes, for something that it uses: {error}") from error
    with tempfile.TemporaryDirectory(prefix="rollscope-") as folder:
        with open(os.path.join(folder, _MODULE + ".py"), "w", encoding="ascii") as module:
            module.write(_SOURCE.format(spec=pickled))
        yield f"{_MODULE}:{spec.id}", [folder]


def _own_spec(env: Env) -> EnvSpec | None:
    """The registration of an environment that a new Python would not know."""
    if not isinstance(env, str):
        from gymnasium.envs.registration import EnvSpec

        return EnvSpec(name_of(env).partition(":")[2], env, order_enforce=False, disable_env_checker=True)
    if "gymnasium" not in sys.modules:
        return None
    import gymnasium

    name = env.removeprefix("python:")
    # The registry does not say who made an entry, but Gymnasium makes all of its own in one file.
    return None if f'"{name}"' in inspect.getsource(gymnasium.envs) else gymnasium.registry.get(name)
