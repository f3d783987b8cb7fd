import gc
import os
import signal
import subprocess

import pytest

import rollscope


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A shell starts a background job with SIGINT ignored, and Python then raises no KeyboardInterrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def children():
    """Lists the binaries that this process has started and that still run."""
    gc.collect()

    def listed():
        lines = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,comm="], text=True).splitlines()
        rows = [line.split(None, 2) for line in lines]
        return {int(pid) for pid, parent, name in rows if int(parent) == os.getpid() and "rollscope" in name}

    before = listed()
    return lambda: listed() - before


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """Two short sessions on CartPole."""
    return rollscope.train("ppo-cartpole", sessions=2, frames=8e3, out=tmp_path_factory.mktemp("run"))
