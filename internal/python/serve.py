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
import math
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
OUTCOME = struct.Struct("<fff")  # the reward, terminated and truncated, which the observation follows
MOST_CHOICES = 1 << 16  # Rollscope refuses far fewer

# Episodes are checked for this many steps, or this long, from seeds that no evaluation is likely to reach.
CHECK_STEPS, CHECK_SECONDS, CHECK_SEED = 300, 2.0, 2_000_000_000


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
        self.box_shape = self.observation_space.shape if isinstance(self.observation_space, spaces.Box) else None
        self.action_size, self.choices = int(np.prod(self.action_space.shape)), []
        if isinstance(self.action_space, spaces.Discrete):
            first, count = int(self.action_space.start), min(int(self.action_space.n), MOST_CHOICES)
            self.choices = list(np.arange(first, first + count, dtype=self.action_space.dtype))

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

    def encode(self, observation: Any, method: str) -> bytes:
        if type(observation) is not np.ndarray or observation.dtype != FLOAT or observation.shape != self.box_shape:
            observation = self.flatten(observation, method).astype(FLOAT)
        encoded: bytes = observation.tobytes()
        return encoded

    def join(self, parts: list[bytes], width: int, method: str) -> bytes:
        """Joins rows of so many numbers, if all are finite. For a few, NumPy's calls would cost more than their work."""
        rows = b"".join(parts)
        if len(rows) < 4096 and math.isfinite(sum(memoryview(rows).cast("f"))):
            return rows
        numbers = np.frombuffer(rows, FLOAT)
        if np.isfinite(numbers).all():
            return rows
        at = int(np.isfinite(numbers).argmin())
        status[PLACE] = at // width if status[PLACE] >= 0 else NOWHERE
        element = at % width - (width - self.size)
        what = "the reward" if element < 0 else f"number {element} of the observation"
        raise self.refuse(method, f"{numbers[at]} as {what}")

    def reset(self, numbers: Iterable[int], seeds: Iterable[int], places: Iterable[int]) -> bytes:
        parts = []
        for number, seed, place in zip(numbers, seeds, places):
            status[PLACE] = place
            if number not in self.envs:
                self.envs[number] = self.make()
            result = self.envs[number].reset(seed=seed)
            if not isinstance(result, tuple) or len(result) != 2:
                raise self.refuse("reset", "something other than an observation and its info")
            parts.append(self.encode(result[0], "reset"))
        return self.join(parts, self.size, "reset")

    def step(self, numbers: Iterable[int], actions: Iterable[Any], places: Iterable[int]) -> bytes:
        parts = []
        for number, action, place in zip(numbers, actions, places):
            status[PLACE] = place
            result = self.envs[number].step(action)
            try:
                observation, reward, terminated, truncated, _ = result
                reward = float(reward.item() if type(reward) is np.ndarray else reward)
                parts.append(OUTCOME.pack(reward, bool(terminated), bool(truncated)))
            except (ValueError, TypeError, OverflowError) as error:
                expected = "an observation, a reward, terminated, truncated and info"
                raise self.refuse("step", f"something other than {expected}: {error}") from None
            parts.append(self.encode(observation, "step"))
        return self.join(parts, OUTCOME.size // 4 + self.size, "step")

    def decode_actions(self, numbers: memoryview[float]) -> Iterable[Any]:
        """Gives them the types that the space itself samples."""
        if self.choices:
            return [self.choices[int(number)] for number in numbers]
        space = self.action_space
        actions = np.array(numbers if space.dtype.kind == "f" else np.rint(numbers), space.dtype)
        return list(actions.reshape(-1, *space.shape))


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
            ended = any(OUTCOME.unpack_from(outcome)[1:])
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
        about["discrete"], about["first_action"] = int(space.n), int(space.start)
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
    words = memoryview(payload).cast("I")
    count = len(words) // 2
    return groups[key].reset(words[:count], words[count:], range(count))


def step(key: int, payload: bytes) -> bytes:
    group, words = groups[key], memoryview(payload)
    count = len(payload) // 4 // (1 + group.action_size)
    return group.step(words[: 4 * count].cast("I"), group.decode_actions(words[4 * count :].cast("f")), range(count))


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

    FLOAT, missing = np.dtype("<f4"), ""
except ImportError as error:
    missing = str(error)
replies.write(GREETING)
replies.flush()
serve()
