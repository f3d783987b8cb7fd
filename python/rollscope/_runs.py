"""Training logs as DataFrames and figures. cli/pipe_logs.go is the other end."""

from __future__ import annotations

import contextlib
import errno
import html
import os
import threading
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ._errors import UsageError, warn
from ._flags import Path, flags, paths
from ._process import Process
from ._progress import in_notebook

if TYPE_CHECKING:
    from pandas import DataFrame


def load(*logs: Path, progress: bool | None = None, **options: object) -> Runs:
    """Reads log files, folders and archives of any format that `rollscope analyze` does.

    The keywords are that command's flags, as in `group_by="lr"` or `score="best"`.
    """
    given = [path for log in logs for path in paths(log)]
    if not given:
        raise UsageError("name at least one log file or folder")
    for path in given:
        if not os.path.exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    if outputs := {flag: options.pop(flag) for flag in ("out", "html", "curves") if flag in options}:
        Process(["analyze", *flags(**options, **outputs), "--", *given], progress).finish()
    return Runs(given, options, progress)


class Runs:
    """Logs as they were when `load` read them. The binary holds them until this is closed or forgotten.

    Each method also takes `load`'s keywords, in place of those that `load` was given.
    """

    def __init__(self, logs: list[str], options: Mapping[str, object], progress: bool | None) -> None:
        self._logs, self._options, self._progress = logs, options, progress
        self._folder, self._lock = os.getcwd(), threading.Lock()
        self._read()

    def curves(self, *metrics: str, **options: object) -> DataFrame:
        """Every point, unsmoothed, of some metrics or of all: run, group, task, seed, metric, x, value.

        Metrics have their logged names, and "return" selects whichever one is each run's return.
        """
        import numpy as np
        import pandas as pd

        with self._ask("curves", options, metrics=metrics) as reply:
            curves = reply["curves"] or []
            counts = np.array([curve[-1] for curve in curves], np.int64)
            x, value = np.empty(counts.sum()), np.empty(counts.sum())
            self._process.fill(x, value)
        # pandas' own repeat would first make an index of every point, which is slow.
        columns = {}
        for i, name in enumerate(["run", "group", "task", "seed", "metric"]):
            labels = [None if curve[i] == "" else curve[i] for curve in curves]
            if name == "seed":
                seeds = np.array([seed or 0 for seed in labels], np.int64)
                missing = np.array([seed is None for seed in labels], np.bool_)
                columns[name] = pd.arrays.IntegerArray(seeds.repeat(counts), missing.repeat(counts))
            else:
                few = pd.Categorical(labels)
                columns[name] = pd.Categorical.from_codes(few.codes.repeat(counts), dtype=few.dtype)
        return pd.DataFrame({**columns, "x": x, "value": value}, copy=False)

    def scores(self, **options: object) -> DataFrame:
        """A row for each run: run, group, task, seed, score, diverged. One that is short of the budget scores NaN."""
        rows = [
            [run["name"], run["group"], *map(run.get, ["task", "seed", "score", "diverged"])]
            for run in self.report(**options)["runs"]
        ]
        return _table(rows, run=None, group=None, task=None, seed="Int64", score=float, diverged=float)

    def aggregates(self, **options: object) -> DataFrame:
        """Each group's median, IQM, mean and optimality gap, with 95% intervals: group, statistic, point, low, high."""
        rows = [
            [group, statistic, *_estimate(estimate)]
            for group, statistics in (self.report(**options)["aggregates"] or {}).items()
            for statistic, estimate in statistics.items()
        ]
        return _table(rows, group=None, statistic=None, point=float, low=float, high=float)

    def sweep(self, **options: object) -> DataFrame:
        """A sweep's trials, best first: trial, runs, diverged, score, low, high, and a column for each setting."""
        import pandas as pd

        trials = (self.report(**options).get("sweep") or {}).get("trials", [])
        rows = [[t["name"], len(t["runs"]), t.get("diverged", 0), *_estimate(t["score"])] for t in trials]
        table = _table(rows, trial=None, runs=int, diverged=int, score=float, low=float, high=float)
        return table.join(pd.DataFrame([trial["settings"] for trial in trials]), rsuffix="_setting")

    def importance(self, **options: object) -> DataFrame:
        """A sweep's settings, most important first: setting, importance, low, high, and those it changes `with`."""
        sweep = self.report(**options).get("sweep") or {}
        if note := sweep.get("note"):
            warn(note)
        columns = {"setting": None, "importance": float, "low": float, "high": float, "with": None}
        return _table([[setting.get(name) for name in columns] for setting in sweep.get("importance") or []], **columns)

    def report(self, **options: object) -> dict[str, Any]:
        """All that `rollscope analyze --json` prints."""
        with self._ask("report", options) as reply:
            return reply

    def figure(self, name: str = "curves", **options: object) -> Figure:
        """A figure for a paper, such as "curves", "curves:METRIC", "aggregates", "profile" or "sweep"."""
        return Figure(self, name, options)

    def show(self, *, height: int = 720, all_metrics: bool = False, points: int = 0, **options: object) -> Page:
        """Puts the interactive page in the notebook. It holds its data, so it needs no port and no kernel.

        It has only the metrics in view, unless `all_metrics` is set. `points` reduces each curve to so many.
        """
        _, file = self._fetch("page", options, page={"all_metrics": all_metrics, "points": points})
        page = Page(file, height)
        if in_notebook():
            page._ipython_display_()
        return page

    def close(self) -> None:
        """Frees the logs' memory. They are read again if they are asked for."""
        self._process.close()

    def __repr__(self) -> str:
        return f"<Runs: {self._summary}>"

    def _arguments(self, options: Mapping[str, object]) -> list[str]:
        return [*flags(**{**self._options, **options}), "--", *self._logs]

    def _read(self) -> None:
        self._process = Process(["__logs", *self._arguments({})], self._progress, folder=self._folder)
        with self._process.exchange():
            self._summary: str = self._process.reply()["summary"]

    @contextlib.contextmanager
    def _ask(self, get: str, options: Mapping[str, object], **fields: object) -> Iterator[dict[str, Any]]:
        if unheeded := options.keys() & {"view", "decimal", "out", "html", "curves"}:
            raise UsageError(f"{unheeded.pop()} is a keyword of load alone")
        request = {"get": get, "arguments": self._arguments(options), **fields}
        with self._lock:
            if not self._process.alive:  # as after an interrupt
                self._read()
            with self._process.exchange():
                self._process.send_line(request)
                yield self._process.reply()

    def _fetch(self, get: str, options: Mapping[str, object], **fields: object) -> tuple[dict[str, Any], bytes]:
        with self._ask(get, options, **fields) as reply:
            file = memoryview(bytearray(reply["bytes"]))
            self._process.fill(file)
        return reply, bytes(file)


class Figure:
    """A figure that shows in a notebook, with the `caption` that states its method."""

    def __init__(self, runs: Runs, name: str, options: Mapping[str, object]) -> None:
        self._runs, self._name, self._options = runs, name, options
        reply, self._svg = runs._fetch("figure", options, figure=name, format="svg")
        self.caption: str = reply["caption"]

    def save(self, path: Path) -> None:
        """Writes a PDF, an SVG or a PNG, as the name's extension says."""
        kind = os.path.splitext(path)[1][1:].lower()
        if kind not in ("pdf", "svg", "png"):
            raise UsageError(f"{os.fspath(path)}: a figure is saved as .pdf, .svg or .png")
        _write(path, self._runs._fetch("figure", self._options, figure=self._name, format=kind)[1])

    def _repr_svg_(self) -> str:
        return self._svg.decode()

    def __repr__(self) -> str:
        return f"<Figure {self._name}>"


class Page:
    """The interactive page with its data, as one document that opens offline."""

    def __init__(self, file: bytes, height: int) -> None:
        self._file, self._height = file, int(height)
        self._shown_in: int | None = None  # a cell's number

    def save(self, path: Path) -> None:
        """Writes it as HTML."""
        _write(path, self._file)

    def _ipython_display_(self) -> None:
        """Shows it, but only once in a cell that ends with `show()`."""
        from IPython import get_ipython
        from IPython.display import display

        cell = getattr(get_ipython(), "execution_count", 0)
        if cell != self._shown_in:
            self._shown_in = cell
            display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)

    def _repr_html_(self) -> str:
        # The sandbox keeps the page apart from the notebook's origin, and so from its kernel.
        return (
            '<iframe title="Rollscope" sandbox="allow-scripts allow-forms allow-downloads" allow="clipboard-write; fullscreen" '
            f'style="width: 100%; height: {self._height}px; border: 0" srcdoc="{html.escape(self._file.decode())}">'
            "</iframe>"
        )

    def __repr__(self) -> str:
        return '<Page: it shows in a notebook, and .save("runs.html") writes it>'


def _write(path: Path, content: bytes) -> None:
    with open(os.path.expanduser(path), "wb") as file:
        file.write(content)


def _estimate(estimate: Mapping[str, object] | None) -> list[object]:
    return [(estimate or {}).get(end) for end in ("point", "low", "high")]


def _table(rows: list[list[Any]], **types: object) -> DataFrame:
    """A type of float also reads the words in which JSON has the numbers that are not finite."""
    import pandas as pd

    table = pd.DataFrame(rows, columns=list(types), dtype=object)
    return table.astype({name: kind for name, kind in types.items() if kind}).infer_objects()
