"""What a `source` argument can be."""

from __future__ import annotations

import errno
import glob
import io
import operator
import os
import stat
from collections.abc import Iterable, Iterator
from typing import Any, Protocol, TypeAlias

from .._core.chess import type_name
from .._errors import PieceworksError
from .paths import expanded
from .segment import Segment, Segments, identity_of
from .shard import SHARD_BYTES, Shard, cut
from .streams import file_segment, pipe_segment
from .table_shard import cut_table


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


_Single: TypeAlias = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | Readable | Shard | Segments
)
Source: TypeAlias = _Single | Iterable[_Single]


def shards(source: Source, size: int = SHARD_BYTES) -> list[Shard]:
    """Cut files into shards of about `size` bytes, which together read exactly as the files do.

    A compressed or UTF-16 file is one shard. A plain file larger than `size` is passed over once,
    its moves unread, to find where games begin. The Parquet files of a `from_table` are cut between
    row groups, and its CSV files are one shard each.
    """
    if operator.index(size) < 1:
        raise PieceworksError(f"size must be at least 1, not {size}")
    found: list[Shard] = []
    for single, segment in _segments(source):
        if isinstance(single, Shard):
            found.append(single)
        else:
            found += (
                cut_table(segment, segment.table, size) if segment.table else cut(segment, size)
            )
    return found


def segments(source: Source) -> list[Segment]:
    """Everything that `source` stands for, in order. A missing file is an error now."""
    return [segment for _, segment in _segments(source)]


def is_single(source: object) -> bool:
    """Whether it is one source rather than several. To iterate a frame would give its columns."""
    return (
        isinstance(source, str | os.PathLike | bytes | bytearray | memoryview)
        or hasattr(source, "read")
        or hasattr(type(source), "columns")
        or not isinstance(source, Iterable)
    )


def _segments(source: Any) -> Iterator[tuple[object, Segment]]:
    if is_single(source):
        source = [source]
    elif isinstance(source, set | frozenset):
        source = sorted(source, key=str)
    singles = [single for item in source for single in _expand(item)]
    if not singles:
        raise PieceworksError("there is nothing to read: the list of sources is empty")
    next_file = 0
    for single in singles:
        if isinstance(single, Shard):
            segment = single._segment()
        else:
            segment = _segment(single)._replace(file=next_file, is_one_of_many=len(singles) > 1)
        next_file = max(next_file, segment.file + 1)
        yield single, segment


def _expand(item: object) -> list[Any]:
    """A path as the files that it names or matches, and anything else as it is."""
    if isinstance(item, Segments):
        return item._parts
    if not isinstance(item, str | os.PathLike):
        return [item]
    path = expanded(item)
    if os.path.lexists(path):
        return [path]
    if "\n" in path or path.startswith(("[Event ", "1. ")):
        message = "No such file. To read PGN text, use parse_games or pass bytes"
        raise FileNotFoundError(errno.ENOENT, message, path[:60])
    if matches := [name for name in glob.glob(path, recursive=True) if not os.path.isdir(name)]:
        return sorted(matches)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)


def _segment(single: Any) -> Segment:
    if isinstance(single, Segment):
        return single
    if isinstance(single, str):
        status = os.stat(single)
        if stat.S_ISDIR(status.st_mode):
            raise IsADirectoryError(errno.EISDIR, "Is a directory; try a glob like *.pgn", single)
        if not stat.S_ISREG(status.st_mode):
            return pipe_segment(single, status, is_device=not stat.S_ISFIFO(status.st_mode))
        return Segment(single, os.path.abspath(single), status.st_size, identity_of(status))
    if isinstance(single, bytes | bytearray | memoryview):
        return bytes_segment(bytes(single))
    if hasattr(single, "read"):
        return file_segment(single)
    raise TypeError(
        "a source is a path, a list or glob of paths, bytes, a file object, a Shard, games or "
        f"from_table(...), not {type_name(single)}"
    )


def bytes_segment(data: bytes) -> Segment:
    return Segment("the bytes given", lambda: io.BytesIO(data).read, len(data))
