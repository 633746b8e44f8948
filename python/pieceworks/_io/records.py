"""Objects in memory as a source: games, or mahjong tables and their logs."""

from __future__ import annotations

import itertools
import os
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from .._errors import _UsedUpError
from .segment import Segment

_PER_JOB = 16
_KEPT_IN_MEMORY = 1 << 24


def held_records(name: str, items: Sequence[Any], take: Callable[[Any], object]) -> Segment:
    """`take` gives an item as the core reads it."""

    def reading() -> Iterator[list[Any]]:
        for start in range(0, len(items), _PER_JOB):
            yield list(map(take, items[start : start + _PER_JOB]))

    return Segment(name, size=0, records=reading)


def streamed_records(
    name: str, items: Iterator[Any], take: Callable[[Any], object], *, is_read_again: bool
) -> Segment:
    """The same for an iterator, which may run the user's code and read any file."""
    reading = _Once(name, items, take, is_kept=is_read_again).reading
    return Segment(name, may_stall=True, records=reading, behind=None)


class _Once:
    """Items that come only once. If they are kept, in a temporary file, a reading begins there."""

    def __init__(
        self, name: str, items: Iterator[Any], take: Callable[[Any], object], *, is_kept: bool
    ) -> None:
        self._name, self._items, self._take = name, items, take
        self._lock, self._process = threading.RLock(), os.getpid()
        self._kept = tempfile.SpooledTemporaryFile(_KEPT_IN_MEMORY) if is_kept else None  # noqa: SIM115
        self._failure: BaseException | None = None
        if self._kept is not None:
            weakref.finalize(self, self._kept.close)

    def _more(self) -> list[Any]:
        """What stops the items is raised after those before it."""
        taken, pickles = [], []
        try:
            for item in itertools.islice(self._items, 0 if self._failure else _PER_JOB):
                record = self._take(item)
                pickles.append(None if self._kept is None else pickle.dumps(item))
                taken.append(record)
        except BaseException as error:
            self._failure = error
        if not taken and (failure := self._failure) is not None:
            message = f"{self._name} were cut short by {failure!r}, and cannot rewind"
            self._failure = _UsedUpError(message)
            raise failure
        if taken and self._kept is not None:
            pickle.dump(pickles, self._kept)
        return taken

    def reading(self) -> Iterator[list[Any]]:
        if self._kept is None:
            yield from iter(self._more, [])
            return
        position = 0
        while True:
            if os.getpid() != self._process:
                raise _UsedUpError(f"{self._name} are another process's: pass a list or a path")
            with self._lock:
                if position == self._kept.seek(0, os.SEEK_END):
                    taken = self._more()
                else:
                    self._kept.seek(position)
                    taken = [self._take(pickle.loads(one)) for one in pickle.load(self._kept)]
                position = self._kept.tell()
            if not taken:
                return
            yield taken
