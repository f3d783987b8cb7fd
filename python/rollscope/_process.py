"""Runs the binary. cli/pipe.go is the other end."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import struct
import subprocess
import sys
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from ._errors import RollscopeError, UsageError, warn
from ._progress import Progress

_FRAME = struct.Struct("<QQ")
_RESULTS = 1  # the channel; the other has messages and bars
_WRONG_CALL = 2  # the exit status
_PIPE_BYTES = 1 << 20
_RESUME = re.compile(r'rollscope train --resume ("(?:\\.|[^"])*").*')


def binary() -> str:
    """$ROLLSCOPE, or else the wheel's binary, or else that of the checkout in which the package lies."""
    if chosen := os.environ.get("ROLLSCOPE"):
        return chosen
    package, name = os.path.dirname(__file__), "rollscope.exe" if sys.platform == "win32" else "rollscope"
    for folder in (package, os.path.dirname(os.path.dirname(package))):
        if os.path.isfile(path := os.path.join(folder, "bin", name)):
            return path
    raise RollscopeError("the rollscope binary is missing: install a wheel, or run `make build` in the checkout")


class _Results(io.RawIOBase):
    """The results among a process's frames. Reading them also passes on the warnings and bars between them."""

    def __init__(self, frames: io.BufferedReader, progress: Progress) -> None:
        self.error = self.last_warning = ""
        self._frames, self._progress = frames, progress
        self._left = 0  # of the frame

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._left:
            header = self._frames.read(_FRAME.size)
            if len(header) < _FRAME.size:
                return 0
            channel, size = _FRAME.unpack(header)
            if channel == _RESULTS:
                self._left = size
            else:
                self._pass_on(self._frames.read(size).decode(errors="replace"))
        count = self._frames.readinto(memoryview(buffer)[: self._left])
        self._left -= count
        return count

    def _pass_on(self, text: str) -> None:
        kind, _, message = text.rstrip().partition(": ")
        if kind == "warning":
            self._progress.clear()
            self.last_warning = _RESUME.sub(r"rollscope.train(resume=\1), with env again if it was given", message)
            warn(self.last_warning)
        elif kind == "rollscope":
            self.error = message
        else:
            self._progress.show(text)


def _end(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    with contextlib.suppress(BrokenPipeError), child:
        pass  # leaving closes the pipes, and waits


class Process:
    """A running command. It ends when it is closed or forgotten, and when Python does."""

    def __init__(
        self,
        words: Sequence[str],
        progress: bool | None = None,
        variables: Mapping[str, str] | None = None,
        folder: str | None = None,
    ) -> None:
        # In a group of its own, it does not hear an interrupt that is meant for other work in the notebook.
        self._child = subprocess.Popen(
            [binary(), "__pipe", *words],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(variables or {})},
            cwd=folder,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.close = weakref.finalize(self, _end, self._child)
        self._requests = cast(io.BufferedWriter, self._child.stdin)
        frames = cast(io.BufferedReader, self._child.stdout)
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(PermissionError):  # a user has only so much room for pipes
                for pipe in (self._requests, frames):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._progress = Progress(progress)
        self._frames = _Results(frames, self._progress)
        self._results = io.BufferedReader(self._frames)

    @property
    def alive(self) -> bool:
        return self.close.alive

    @property
    def last_warning(self) -> str:
        """It says why a command that succeeded has only part of a result."""
        return self._frames.last_warning

    def send(self, *parts: Any) -> None:
        """Sends bytes and contiguous arrays."""
        try:
            for part in parts:
                self._requests.write(part)
            self._requests.flush()
        except BrokenPipeError:
            pass  # the reply says why

    def send_line(self, value: object) -> None:
        self.send(json.dumps(value).encode() + b"\n")

    def reply(self) -> Any:
        """Reads the line with which a reply starts. A refusal is raised, and the process goes on."""
        line = self._results.readline()
        if line == b"\n":
            return None
        if not line.endswith(b"\n"):
            raise self._failure()
        reply = json.loads(line)
        if "error" in reply:
            raise (UsageError if reply["wrong_call"] else RollscopeError)(reply["error"])
        return reply

    def fill(self, *arrays: Any) -> None:
        """Reads the rest of a reply into contiguous arrays."""
        for array in arrays:
            if self._results.readinto(array) < array.nbytes:
                raise self._failure()

    @contextlib.contextmanager
    def exchange(self) -> Iterator[None]:
        """Surrounds a request and its reply. One that is cut short leaves the pipes out of step, so the process ends."""
        try:
            yield
        except RollscopeError:
            raise
        except BaseException:
            self.close()
            raise
        finally:
            self._progress.clear()

    def finish(self) -> bytes:
        """Waits for all that the command prints. If that is interrupted, the command first saves its work."""
        try:
            try:
                printed = self._results.read()
            except BaseException:
                self.send(b"stop")
                self._results.read()
                raise
            if self._child.wait() != 0:
                raise self._failure()
            return printed
        finally:
            self.close()
            self._progress.clear()

    def _failure(self) -> RollscopeError:
        status = self._child.wait()
        self.close()
        if not self._frames.error:
            return RollscopeError(f"the rollscope process ended unexpectedly, with status {status}")
        # The last line of an error in the flags says to ask the command line for help.
        message = self._frames.error.partition("\nRun rollscope --help")[0]
        return (UsageError if status == _WRONG_CALL else RollscopeError)(message)
