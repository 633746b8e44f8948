"""Keeping the finished part of a call that Ctrl-C ends."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def keeping(finished: Callable[[], object]) -> Iterator[None]:
    """A `KeyboardInterrupt` leaves the block with what is `finished` by then, as its `partial`."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["partial"] = finished()
        raise
