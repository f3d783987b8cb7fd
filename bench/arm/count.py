"""Counts the instructions that emitted code executes, from qemu's log of the blocks that it translates and runs."""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from process import run

EPISODES = 16
# Go's own code lies below 4 GiB. What is left besides emitted code is the same for any length of episode.
QEMU = "qemu-aarch64 -L /usr/aarch64-linux-gnu -d in_asm,exec,nochain -dfilter 0x100000000..0xffffffffffff"


def executed(command: list[str], log: Path) -> Counter[str]:
    """Counts by mnemonic."""
    subprocess.run([*QEMU.split(), "-D", log, *command], check=True, stdout=subprocess.DEVNULL)
    blocks: dict[int, tuple[str, ...]] = {}
    counts: Counter[str] = Counter()
    start = None
    with log.open() as lines:
        for line in lines:
            if line.startswith("IN:"):
                start = None
            elif line.startswith("0x"):
                address, _, mnemonic = line.split()[:3]
                if start is None:
                    start = int(address.rstrip(":"), 16)
                    blocks[start] = ()
                blocks[start] += (mnemonic,)
            elif line.startswith("Trace"):
                counts.update(blocks[int(line.split("/")[1], 16)])
    return counts


def main(native: str, arm: str, work: Path) -> None:
    print("environment  layers   back end  instructions a step  for each fmul")
    for env, layers, steps in (("Pendulum-v1", "[64,64]", 20), ("Hopper-v5", "[8]", 2)):
        flags = ("--env", env, "--set", f"agent.net.hid_layers={layers}", "--frames", 1, "--sessions", 1)
        trained = run(native, "train", "ppo-pendulum", *flags, "--out", work / env, "--json")
        command = [arm, "eval", trained.output["sessions"][0]["best"], f"--episodes={EPISODES}"]
        for backend in ("cpu", "wasm"):
            short, long = (
                executed([*command, f"--backend={backend}", f"--episode-length={length}"], work / "log")
                for length in (steps, 2 * steps)
            )
            long.subtract(short)
            each = long.total() / (EPISODES * steps)
            print(f"{env:12} {layers:8} {backend:9} {each:19,.0f} {long.total() / long['fmul']:14.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], Path(folder))
