"""Writing the records of a long job as they are finished."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import IO

from .output import Output
from .signals import uninterrupted


@contextlib.contextmanager
def journal(output: Output, seconds: float = 1) -> Iterator[Callable[[str], None]]:
    """Yield a function that writes a record. However a long job ends, what it finished is kept.

    Records that come within so many `seconds` of a save wait for the next.
    """
    if output.is_stream:
        with output.open() as file:
            yield lambda text: _flushed(file, text)
        return
    pending: list[str] = []
    due = 0.0

    # Between the writing and the clearing, an interruption would have the records saved twice.
    @uninterrupted()
    def save() -> None:
        nonlocal due
        with output.open() as file:
            file.write("".join(pending).encode(errors="replace"))
        pending.clear()
        output.overwrite, output.append = False, True
        due = time.monotonic() + seconds

    def write(text: str) -> None:
        pending.append(text)
        if time.monotonic() >= due:
            save()

    try:
        yield write
        if not due:
            save()
    finally:
        if pending:
            save()


def _flushed(file: IO[bytes], text: str) -> None:
    file.write(text.encode(errors="replace"))
    file.flush()
