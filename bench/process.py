"""Runs a command that prints JSON, and measures it."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any


@dataclass
class Process:
    output: Any
    wall: float
    cpu: float
    peak_kilobytes: int  # never below the size of the Python that started it


def run(*command: object) -> Process:
    began = time.perf_counter()
    child = subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE)
    assert child.stdout is not None
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - began
    if status != 0:
        sys.exit(f"{command} failed")
    # Brax prints notes before its result.
    return Process(json.loads(output[output.index(b"{") :]), wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
