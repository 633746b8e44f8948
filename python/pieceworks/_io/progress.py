"""The progress bar."""

import sys
import time
from typing import Any

from .._extras import require
from .segment import Segment

# Work shorter than this shows nothing unless a bar was asked for.
_DELAY_SECONDS = 1.5


class Progress:
    """Called by the core with the bytes read so far, and with None at the end."""

    def __init__(self, parts: list[Segment], asked: bool) -> None:
        sizes = [part.size for part in parts if part.size is not None]
        self._total = sum(sizes) if len(sizes) == len(parts) else None
        self._tqdm = require("tqdm.auto", "progress").tqdm if asked else None
        self._due = time.monotonic() + (0 if asked else _DELAY_SECONDS)
        self._bar: Any = None

    def __call__(self, done: int | None) -> None:
        if self._bar is None and done is not None and time.monotonic() >= self._due:
            self._open(done)
        if self._bar is not None and done is None:
            self._bar.close()
        elif self._bar is not None:
            self._bar.update(done - self._bar.n)

    def _open(self, done: int) -> None:
        try:
            tqdm = self._tqdm or require("tqdm.auto", "progress").tqdm
        except ModuleNotFoundError:
            print("For a progress bar: pip install 'pieceworks[progress]'", file=sys.stderr)
            self._due = float("inf")
        else:
            self._bar = tqdm(total=self._total, initial=done, unit="B", unit_scale=True)


def progress_for(parts: list[Segment], wanted: bool | None) -> Progress | None:
    """`wanted=None` shows a bar for long work on a terminal or in a notebook."""
    if sys.stderr is None or getattr(sys.stderr, "closed", False):
        return None
    watched = "ipykernel" in sys.modules or sys.stderr.isatty()
    return Progress(parts, bool(wanted)) if wanted or (wanted is None and watched) else None
