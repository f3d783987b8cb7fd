"""Steps batches of Gymnasium environments for Rollscope, whose binary carries this file. wire.go describes the messages.

It needs only Gymnasium, and so NumPy. The working folder is not on the path until a module that the user named is imported.
"""

from __future__ import annotations

import contextlib
import copy
import faulthandler
import gc
import io
import json
import mmap
import os
import signal
import struct
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

GREETING = b"\nrollscope-python 1\n"
REQUEST = struct.Struct("<III")  # operation, group, bytes that follow
REPLY = struct.Struct("<IiI")  # kind, place in the batch, bytes that follow
DONE, FAILED, PRINTED, UNKNOWN = range(4)
# The words of the status file, which tell Rollscope where this process hangs or dies. A fatal traceback follows them.
PLACE, SERIAL, STATUS_BYTES = 0, 1, 8
IDLE, NOWHERE = -2, -1
OUTCOME_FIELDS = 3  # the reward, terminated and truncated

# An episode is checked for this many steps, or this long, from seeds that no evaluation is likely to reach.
CHECK_STEPS, CHECK_SECONDS, CHECK_SEED = 200, 0.3, 2_000_000_000


class UnknownError(Exception):
    """This Python does not have the environment."""


class ContractError(Exception):
    """An environment did what Gymnasium does not allow, or has spaces that Rollscope cannot use."""


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the two pipes for messages. Whatever anything prints goes to standard error instead, and whatever it reads is empty."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def open_status(path: str) -> memoryview:
    file = os.open(path, os.O_RDWR)
    os.lseek(file, STATUS_BYTES, os.SEEK_SET)
    faulthandler.enable(file)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, file, chain=True)
    return memoryview(mmap.mmap(file, STATUS_BYTES)).cast("i")


def send(kind: int, payload: bytes = b"") -> None:
    place = status[PLACE]
    if kind != PRINTED:
        status[PLACE] = IDLE
    replies.write(REPLY.pack(kind, place, len(payload)) + payload)
    replies.flush()


def foreign(frames: Iterable[traceback.FrameSummary]) -> str:
    """Formats the frames that are not this file's, nor those of Python's importer."""
    return "".join(
        traceback.format_list(
            [frame for frame in frames if not frame.filename.startswith(("<rollscope", "<string", "<frozen"))]
        )
    )


class WatchedOutput(io.TextIOWrapper):
    """Standard output, which tells of the first print in an episode."""

    told = False

    def write(self, text: str, /) -> int:
        if not self.told and status[PLACE] >= 0:
            self.told = True
            send(PRINTED, encode_text(foreign(traceback.extract_stack())))
        return super().write(text)


def encode_text(text: str) -> bytes:
    return text.rstrip().encode(errors="backslashreplace")


def find(ask: dict[str, Any]) -> Any:
    """Imports the modules that the user named, and gives the environment's spec."""
    if missing:
        raise UnknownError(missing)
    for module in ask["modules"] or []:
        if os.getcwd() not in sys.path:
            sys.path.insert(0, os.getcwd())
        __import__(module)
    registration = gymnasium.envs.registration
    try:
        namespace, name, version = registration.parse_env_id(ask["name"])
        if version is None:
            version = registration.find_highest_version(namespace, name)
        return gymnasium.spec(registration.get_env_id(namespace, name, version))
    except gymnasium.error.Error as error:
        raise UnknownError(error) from error


def time_limit(env: Any) -> int:
    """The shortest limit of any wrapper, or 0."""
    limits = [env.spec.max_episode_steps if env.spec else None]
    while isinstance(env, gymnasium.Wrapper):
        if isinstance(env, gymnasium.wrappers.TimeLimit):
            limits.append(env._max_episode_steps)
        env = env.env
    return int(min(filter(None, limits), default=0))


class Group:
    """Copies of one environment."""

    def __init__(self, ask: dict[str, Any]) -> None:
        self.spec = find(ask)
        self.keywords = {"disable_env_checker": True, **(ask["args"] or {})}
        if self.spec.max_episode_steps and ask["max_steps"]:
            self.keywords["max_episode_steps"] = ask["max_steps"]
        if ask["render"]:
            self.keywords["render_mode"] = "rgb_array"
        self.envs = {0: self.make()}
        self.observation_space, self.action_space = self.envs[0].observation_space, self.envs[0].action_space
        if not self.observation_space.is_np_flattenable:
            raise ContractError(f"its observations are {self.observation_space}, which has no fixed size")
        if not isinstance(self.action_space, (spaces.Box, spaces.Discrete)):
            raise ContractError(f"its actions are {self.action_space}, and only Box and Discrete are supported")
        self.size = int(spaces.flatdim(self.observation_space))
        self.flat_shape = (
            (self.size,)
            if isinstance(self.observation_space, spaces.Box) and self.observation_space.shape == (self.size,)
            else ()
        )

    def make(self) -> Any:
        return gymnasium.make(self.spec.id, **self.keywords)

    def close(self) -> None:
        for env in self.envs.values():
            status[SERIAL] ^= 1
            env.close()

    def refuse(self, method: str, problem: str) -> ContractError:
        code = getattr(getattr(self.envs[0].unwrapped, method), "__code__", None)
        where = f'\n  File "{code.co_filename}", line {code.co_firstlineno}, in {method}' if code else ""
        return ContractError(f"{method}() returned {problem}{where}")

    def flatten(self, observation: Any, method: str) -> Any:
        space = self.observation_space
        try:
            if isinstance(space, spaces.Box) and np.squeeze(observation).shape != tuple(
                n for n in space.shape if n != 1
            ):
                raise ValueError(f"its shape is {np.shape(observation)}, not {space.shape}")
            if isinstance(space, spaces.Discrete) and not space.start <= observation < space.start + space.n:
                raise ValueError(f"it is {observation}")
            flat = (
                np.ravel(observation).astype(np.float32)
                if isinstance(space, spaces.Box)
                else np.asarray(spaces.flatten(space, observation))
            )
            if flat.shape != (self.size,):
                raise ValueError(f"it has {flat.size} numbers, not {self.size}")
        except (ValueError, TypeError, LookupError) as error:
            raise self.refuse(method, f"an observation that does not fit {str(space)[:200]}: {error}") from None
        return flat

    def finite(self, rows: Any, method: str) -> bytes:
        if not np.isfinite(rows).all():
            place, column = np.argwhere(~np.isfinite(rows))[0]
            status[PLACE] = int(place) if status[PLACE] >= 0 else NOWHERE
            element = column - (rows.shape[1] - self.size)
            what = "the reward" if element < 0 else f"number {element} of the observation"
            raise self.refuse(method, f"{rows[place, column]} as {what}")
        return bytes(rows.data)

    def reset(self, numbers: list[int], seeds: list[int], places: Iterable[int]) -> bytes:
        rows = np.empty((len(numbers), self.size), np.float32)
        for row, number, seed, place in zip(rows, numbers, seeds, places):
            status[PLACE] = place
            if number not in self.envs:
                self.envs[number] = self.make()
            result = self.envs[number].reset(seed=seed)
            if not isinstance(result, tuple) or len(result) != 2:
                raise self.refuse("reset", "something other than an observation and its info")
            row[:] = self.flatten(result[0], "reset")
        return self.finite(rows, "reset")

    def step(self, numbers: list[int], actions: Iterable[Any], places: Iterable[int]) -> bytes:
        rows = np.empty((len(numbers), OUTCOME_FIELDS + self.size), np.float32)
        envs, flat_shape, array = self.envs, self.flat_shape or None, np.ndarray
        outcomes: list[Any] = []
        for row, number, action, place in zip(rows[:, OUTCOME_FIELDS:], numbers, actions, places):
            status[PLACE] = place
            result = envs[number].step(action)
            try:
                observation, reward, terminated, truncated, _ = result
                outcomes += (
                    float(reward.item() if type(reward) is array else reward),
                    bool(terminated),
                    bool(truncated),
                )
            except (ValueError, TypeError) as error:
                raise self.refuse(
                    "step", f"something other than an observation, a reward, terminated, truncated and info: {error}"
                ) from None
            row[:] = (
                observation
                if type(observation) is array and observation.shape == flat_shape
                else self.flatten(observation, "step")
            )
        rows[:, :OUTCOME_FIELDS].flat = outcomes
        return self.finite(rows, "step")

    def decode_actions(self, numbers: Any) -> Any:
        space = self.action_space
        if isinstance(space, spaces.Discrete):
            return numbers.astype(space.dtype) + space.start
        if space.dtype.kind != "f":
            numbers = np.rint(numbers)
        return numbers.astype(space.dtype).reshape(-1, *space.shape)


def play(group: Group, number: int, disturber: int | None = None) -> Iterator[bytes]:
    """Gives what a copy does under fixed seeds and actions, episode after episode. Another copy may play others in between."""
    actions, unseen = copy.deepcopy(group.action_space), [NOWHERE]
    actions.seed(0)
    seed, ended = CHECK_SEED, True
    others = play_others(group, disturber) if disturber is not None else iter(())
    # A policy may never meet an error that these actions do. If one does, its episode is named.
    with contextlib.suppress(Exception, SystemExit):
        while True:
            status[SERIAL] ^= 1
            if ended:
                seed += 1
                yield group.reset([number], [seed], unseen)
            next(others, None)
            outcome = group.step([number], [actions.sample()], unseen)
            ended = any(struct.unpack_from("<4xff", outcome))
            yield outcome


def play_others(group: Group, number: int) -> Iterator[None]:
    env, seed = group.envs[number], CHECK_SEED
    with contextlib.suppress(Exception, SystemExit):
        while True:
            seed, ended = seed - 1, False
            env.reset(seed=seed)
            while not ended:
                ended = any(env.step(env.action_space.sample())[2:4])
                yield


def check_repeats(group: Group) -> tuple[bool, float]:
    """Whether episodes repeat: in another copy, while a third is stepped, and after other episodes. Also the seconds of a step."""
    first, until = [], time.perf_counter() + CHECK_SECONDS
    for outcome in play(group, 0):
        first.append(outcome)
        if len(first) >= CHECK_STEPS or (len(first) > 3 and time.perf_counter() > until):
            break

    def agrees(again: Iterator[bytes]) -> bool:
        # All are played, even after a difference, since they are timed.
        return sum(before != after for before, after in zip(first, again)) == 0

    elsewhere = agrees(play(group, 1, disturber=0))
    began = time.perf_counter()
    later = agrees(play(group, 0))
    return elsewhere and later, (time.perf_counter() - began) / max(1, len(first))


def describe(_: int, payload: bytes) -> bytes:
    group = Group(json.loads(payload))
    with contextlib.closing(group), open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        began = time.perf_counter()
        group.envs[1] = group.make()
        about: dict[str, Any] = {
            "make_seconds": time.perf_counter() - began,
            "observations": group.size,
            "max_steps": time_limit(group.envs[0]),
        }
        repeats, about["step_seconds"] = check_repeats(group)
    about["unpaired"], space = not repeats, group.action_space
    if isinstance(space, spaces.Discrete):
        about["discrete"] = int(space.n)
    else:
        most = float(np.finfo(np.float32).max)
        about["low"], about["high"] = (
            np.clip(bound.astype(float).ravel(), -most, most).tolist() for bound in (space.low, space.high)
        )
    return json.dumps(about).encode()


def check(_: int, payload: bytes) -> bytes:
    find(json.loads(payload))
    return b""


def open_group(key: int, payload: bytes) -> bytes:
    groups[key] = Group(json.loads(payload))
    gc.freeze()  # so that collections pass over the modules
    return b""


def close_group(key: int, _: bytes) -> bytes:
    gc.unfreeze()
    if key in groups:
        groups.pop(key).close()
    return b""


def reset(key: int, payload: bytes) -> bytes:
    numbers, seeds = np.frombuffer(payload, "<u4").reshape(2, -1).tolist()
    return groups[key].reset(numbers, seeds, range(len(numbers)))


def step(key: int, payload: bytes) -> bytes:
    group = groups[key]
    count = (
        len(payload)
        // 4
        // (1 + (1 if isinstance(group.action_space, spaces.Discrete) else group.action_space.low.size))
    )
    actions = group.decode_actions(np.frombuffer(payload, "<f4", offset=4 * count))
    return group.step(np.frombuffer(payload, "<u4", count).tolist(), actions, range(count))


def render(key: int, _: bytes) -> bytes:
    group = groups[key]
    status[PLACE], env = 0, group.envs[0]
    frame = np.asarray(env.render())
    if frame.ndim != 3 or frame.shape[2] not in (3, 4) or frame.dtype.kind not in "ui":
        raise group.refuse("render", f"no picture of bytes, but {frame.dtype} of shape {frame.shape}")
    header = struct.pack("<IIf", frame.shape[1], frame.shape[0], env.metadata.get("render_fps") or 30)
    return header + frame[:, :, :3].astype(np.uint8).tobytes()


OPERATIONS: list[Callable[[int, bytes], bytes]] = [check, describe, open_group, close_group, reset, step, render]


def explain(error: BaseException) -> str:
    if isinstance(error, ContractError):
        return str(error)
    explained = traceback.TracebackException.from_exception(error)
    explained.stack[:] = [
        frame for frame in explained.stack if not frame.filename.startswith(("<rollscope", "<frozen"))
    ]
    return "\n" + "".join(explained.format())


def serve() -> None:
    while header := requests.read(REQUEST.size):
        operation, key, size = REQUEST.unpack(header)
        payload = requests.read(size)
        status[PLACE], status[SERIAL] = NOWHERE, (status[SERIAL] + 2) % 2**30
        try:
            kind, answer = DONE, OPERATIONS[operation](key, payload)
        except UnknownError as error:
            kind, answer = UNKNOWN, encode_text(str(error))
        except BaseException as error:  # noqa: BLE001 (all are reported, also sys.exit)
            kind, answer = FAILED, encode_text(explain(error))
        send(kind, answer)
    for group in groups.values():
        group.close()


requests, replies = take_standard_streams()
status = open_status(sys.argv.pop())
status[PLACE] = NOWHERE
groups: dict[int, Group] = {}
sys.stdout = WatchedOutput(os.fdopen(1, "wb", closefd=False), errors="backslashreplace", line_buffering=True)
try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces

    missing = ""
except ImportError as error:
    missing = str(error)
replies.write(GREETING)
replies.flush()
serve()
