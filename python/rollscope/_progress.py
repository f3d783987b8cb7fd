"""Shows the bars that the binary draws."""

import sys
import time
from typing import Any

_SECONDS_BETWEEN = 0.25  # and before the first, so that quick work shows nothing


def in_notebook() -> bool:
    return "ipykernel" in sys.modules


class Progress:
    """One line that is overwritten. By default it shows in a notebook and on a terminal."""

    def __init__(self, wanted: bool | None) -> None:
        self._wanted = in_notebook() or bool(sys.stderr and sys.stderr.isatty()) if wanted is None else wanted
        self._due: float | None = None
        self._shown = ""
        self._output: Any = None  # of the notebook's cell

    def show(self, bar: str) -> None:
        now, bar = time.monotonic(), bar.strip()
        if self._due is None:
            self._due = now + _SECONDS_BETWEEN
        if self._wanted and bar and now >= self._due:
            self._due = now + _SECONDS_BETWEEN
            self._draw(bar)

    def clear(self) -> None:
        if self._shown:
            self._draw("")
        self._due = self._output = None

    def _draw(self, bar: str) -> None:
        if not in_notebook():
            print("\r" + bar.ljust(len(self._shown)), end="" if bar else "\r", file=sys.stderr, flush=True)
        elif self._output:
            self._output.update({"text/plain": bar}, raw=True)
        else:
            from IPython.display import display

            self._output = display({"text/plain": bar}, raw=True, display_id=True)
        self._shown = bar
