"""Runs each row of the benchmark and prints it against its target.

It imports nothing large, because a child's peak memory is never reported as less than its parent's.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
BINARY, LOGS = sys.argv[1], Path(sys.argv[2])
REPEATS = 5
CSV_NUMBERS = 100 * 6000 * 10


@dataclass
class Timing:
    wall: float
    cpu: float
    found: Any
    peak: int = 0  # bytes


def logs(name: str) -> Path:
    if not (LOGS / name).exists():
        subprocess.run([sys.executable, HERE / "generate.py", LOGS / name], check=True)
    return LOGS / name


def ours(folder: Path) -> Timing:
    """Times the whole process: start, reading, every statistic, and the JSON."""
    with (LOGS / "report.json").open("w+") as report:
        start = time.perf_counter()
        child = subprocess.Popen([BINARY, "analyze", folder, "--json"], stdout=report, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        assert status == 0, f"analyze failed on {folder}"
        report.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Timing(wall, usage.ru_utime + usage.ru_stime, json.load(report), peak)


def timed_by_itself(*command: str | Path) -> Timing:
    return Timing(**json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def best(timings: list[Timing]) -> Timing:
    """Other work on the machine only ever adds time, so the least is the fairest for both sides."""
    return Timing(
        min(t.wall for t in timings), min(t.cpu for t in timings), timings[0].found, max(t.peak for t in timings)
    )


def beside(peer: str, folder: Path, repeats: int = REPEATS) -> tuple[Timing, Timing]:
    mine, theirs = [], []
    for i in range(REPEATS):
        mine.append(ours(folder))
        if i < repeats:
            theirs.append(timed_by_itself(sys.executable, HERE / "peers.py", peer, folder))
    return best(mine), best(theirs)


def show(work: str, detail: str, figure: str, met: bool) -> None:
    print(f"{work}\n    {detail}\n    {figure}: {'met' if met else 'MISSED'}", flush=True)


def seconds(name: str, t: Timing) -> str:
    return f"{name} {t.wall:.3f} s ({t.cpu:.3f} CPU s)"


def csv() -> None:
    mine, theirs = beside("pandas", logs("csv-100"))
    assert len(mine.found["runs"]) == 100 and theirs.found == CSV_NUMBERS
    ratio = theirs.wall / mine.wall
    detail = f"{seconds('rollscope', mine)}; {seconds('pandas, reading only', theirs)}"
    show("100 MB of CSV in 100 files", detail, f"{ratio:.1f} times as fast (target: over 1)", ratio > 1)


def chromium() -> None:
    folder = logs("csv-100")
    pairs = [(ours(folder), timed_by_itself("node", HERE / "chromium.mjs", BINARY, folder)) for _ in range(3)]
    native, page = best([pair[0] for pair in pairs]), best([pair[1] for pair in pairs])
    assert page.found == native.found["import"]["summary"]
    ratio = page.wall / native.cpu
    detail = f"{seconds('from the drop to the result, in all of its processes', page)}; {seconds('native', native)}"
    show("The same in Chromium", detail, f"{ratio:.1f} times the native CPU time (target: at most 5)", ratio <= 5)


def events() -> None:
    mine, theirs = beside("tensorboard", logs("events"), repeats=1)
    assert theirs.found == 1_000_000 and sum(run["series"][0]["count"] for run in mine.found["runs"]) == 200_000
    ratio = theirs.wall / mine.wall
    detail = f"{seconds('rollscope', mine)}; {seconds('EventAccumulator', theirs)}"
    show("1,000,000 scalars in event files", detail, f"{ratio:.0f} times as fast (target: 30)", ratio >= 30)


def trackers() -> None:
    for name, reader in [("wandb", "DataStore and protobuf"), ("mlflow", "MlflowClient")]:
        mine = best([ours(logs(name)) for _ in range(REPEATS)])
        theirs = timed_by_itself(sys.executable, HERE / "trackers.py", "read", logs(name))
        assert theirs.found == 1_000_000 and sum(run["series"][0]["count"] for run in mine.found["runs"]) == 100_000
        ratio = theirs.wall / mine.wall
        detail = f"{seconds('rollscope', mine)}; {seconds(reader, theirs)}"
        show(f"1,000,000 scalars logged with {name}", detail, f"{ratio:.0f} times as fast (target: 30)", ratio >= 30)


def wide() -> None:
    table, lines = (best([ours(logs(name)) for _ in range(REPEATS)]) for name in ["wide-csv", "wide-json"])
    assert table.found["runs"][0]["score"] == lines.found["runs"][0]["score"]
    ratio = lines.cpu / table.cpu
    detail = f"{seconds('JSON Lines', lines)}; {seconds('CSV', table)}"
    show("2,000 rows of 2,000 keys", detail, f"{ratio:.1f} times the CPU time (target: at most 3)", ratio <= 3)


def follow() -> None:
    subprocess.run(["go", "run", "./follow"], cwd=HERE, check=True)


def bootstrap() -> None:
    mine, theirs = beside("numpy", logs("scores"))
    iqm = mine.found["aggregates"]["ours"]["iqm"]
    assert abs(iqm["low"] - theirs.found) < 0.03 * (iqm["high"] - iqm["low"])
    ratio = theirs.cpu / mine.cpu
    detail = f"{seconds('rollscope, whole process', mine)}; {seconds('NumPy', theirs)}"
    work = "Four aggregates of 5 × 26 scores, 50,000 repetitions"
    show(work, detail, f"{ratio:.1f} times as fast per core (target: 2)", ratio >= 2)


def sweep() -> None:
    mine = best([ours(logs("sweep")) for _ in range(3)])
    found = mine.found["sweep"]
    assert len(found["trials"]) == 1000 and found["importance"][0]["setting"] == "lr"
    show(
        "A sweep of 1,000 groups × 5 seeds",
        seconds("rollscope", mine),
        f"{mine.cpu:.2f} CPU s (target: under 2)",
        mine.cpu < 2,
    )


def scale() -> None:
    large = best([ours(logs("csv-100")) for _ in range(REPEATS)])
    for name, how in [("csv-10-short", "rows"), ("csv-10-few", "files")]:
        small = best([ours(logs(name)) for _ in range(REPEATS)])
        ratio = large.cpu / small.cpu
        detail = f"{seconds('10 MB', small)}; {seconds('100 MB', large)}"
        show(f"Ten times the {how}", detail, f"{ratio:.1f} times the CPU time (target: at most 11)", ratio <= 11)
    each = large.peak / CSV_NUMBERS
    detail = f"{large.peak / 1e6:.0f} MB resident for {CSV_NUMBERS:,} numbers"
    show("Peak memory", detail, f"{each:.1f} bytes a number (target: under 24)", each < 24)


ROWS = {row.__name__: row for row in [csv, chromium, events, trackers, wide, follow, bootstrap, sweep, scale]}

if __name__ == "__main__":
    for name in sys.argv[3:] or ROWS:
        ROWS[name]()
