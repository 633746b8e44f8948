"""One file, stream, byte range or run of records, as the core reads it."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeAlias

Read: TypeAlias = Callable[[int], bytes]
# The device and the inode, which are the same however a file is named.
Identity: TypeAlias = tuple[int, int]


class Table(NamedTuple):
    """How a segment that is a table is read."""

    # The columns of its games. A table of positions has no moves, and its FENs are usually `fen`.
    moves: str = ""
    fen: str | None = None
    # An `Opener` of Arrow data. With none, the segment's bytes are text.
    arrow: Any = None
    bytes_per_row: float = 0
    # The columns that a table of positions carries through, and more that it need not have.
    keep: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


class Segment(NamedTuple):
    name: str
    # A path, or a function that begins one more reading. None for Arrow data and records.
    origin: str | Callable[[], Read] | None = None
    size: int | None = None
    identity: Identity | None = None
    file: int = 0
    is_one_of_many: bool = False
    is_text: bool = False
    may_stall: bool = False
    # The bytes, games and lines before it.
    before: tuple[int, int, int] = (0, 0, 0)
    length: int | None = None
    # Raises if the bytes have changed.
    verify: Callable[[], None] | None = None
    table: Table | None = None
    # Begins one more reading of objects that are records already, some at a time.
    records: Callable[[], Iterator[list[Any]]] | None = None
    # Any other files that it reads. None if they are unknown, as behind a query.
    behind: frozenset[Identity] | None = frozenset()
    # For each file object that it reads: a block after which that is as it was before.
    rewinds: tuple[Callable[[], AbstractContextManager[None]], ...] = ()


class Segments:
    """A source that knows what it stands for."""

    def __init__(self, parts: list[Segment]) -> None:
        self._parts = parts


def files_of(parts: Iterable[Segment]) -> frozenset[Identity]:
    """Every file that is known to be read, which no output may replace."""
    return frozenset(one for part in parts for one in (part.identity, *(part.behind or ())) if one)


def identity_of(file: Any) -> Identity | None:
    """That of a regular file, given by its path, its status or as an open file."""
    try:
        if not isinstance(file, os.stat_result):
            file = os.stat(file) if isinstance(file, str) else os.fstat(file.fileno())
    except (AttributeError, OSError, TypeError, ValueError):
        return None
    return (file.st_dev, file.st_ino) if stat.S_ISREG(file.st_mode) else None
