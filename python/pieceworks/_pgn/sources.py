"""What a `source` argument can be, and shards."""

from __future__ import annotations

import codecs
import errno
import glob
import io
import operator
import os
import stat
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from .._core.pgn import find_cuts
from .._errors import PieceworksError
from .versions import check_version

SHARD_BYTES = 256 << 20

Read: TypeAlias = Callable[[int], bytes]


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


class Segment(NamedTuple):
    """One file, stream or byte range, as the core reads it."""

    name: str
    origin: str | Callable[[], Read]
    size: int | None
    file: int = 0
    is_one_of_many: bool = False
    is_text: bool = False
    before: tuple[int, int, int] = (0, 0, 0)
    length: int | None = None


@dataclass(frozen=True)
class Shard:
    """The games in bytes `start` to `end` of the file at `path`. Made by `shards`.

    It is a source like any other, and it pickles. Its games keep the ids, numbers and lines that
    they have when all the files are read at once.
    """

    path: str
    start: int
    end: int
    _place: _Place

    def __repr__(self) -> str:
        return f"<Shard of {self.path!r}, bytes {self.start} to {self.end}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Shard._restore, (_SHARD_VERSION, self.path, self.start, self.end, *self._place)

    @classmethod
    def _restore(cls, version: int, path: str, start: int, end: int, *place: Any) -> Shard:
        check_version("Shard", version, _SHARD_VERSION)
        return cls(path, start, end, _Place(*place))

    def _segment(self) -> Segment:
        name, file, is_one_of_many, games, lines, file_size = self._place
        if os.stat(self.path).st_size != file_size:
            raise PieceworksError(f"{self.path} has changed since it was cut into shards")
        length, before = self.end - self.start, (self.start, games, lines)
        return Segment(name, self.path, length, file, is_one_of_many, False, before, length)


_SHARD_VERSION = 1


class _Place(NamedTuple):
    name: str
    file: int
    is_one_of_many: bool
    games_before: int
    lines_before: int
    file_size: int


_Single: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Readable | Shard
Source: TypeAlias = _Single | Iterable[_Single]


def shards(source: Source, size: int = SHARD_BYTES) -> list[Shard]:
    """Cut files into shards of about `size` bytes, which together read exactly as the files do.

    A compressed or UTF-16 file is one shard. A plain file larger than `size` is passed over once,
    its moves unread, to find where games begin.
    """
    if operator.index(size) < 1:
        raise PieceworksError(f"size must be at least 1, not {size}")
    found = []
    for single, segment in _segments(source):
        if isinstance(single, Shard):
            found.append(single)
            continue
        if not isinstance(segment.origin, str) or segment.size is None:
            raise TypeError(f"only files on disk can be cut into shards, not {segment.name}")
        starts = [(0, 0, 0), *(find_cuts(segment, size) if segment.size > size else [])]
        ends = [start for start, _, _ in starts[1:]] + [segment.size]
        for (start, games, lines), end in zip(starts, ends, strict=True):
            place = _Place(
                segment.name, segment.file, segment.is_one_of_many, games, lines, segment.size
            )
            found.append(Shard(segment.origin, start, end, place))
    return found


def segments(source: Source) -> list[Segment]:
    """Everything that `source` stands for, in order. A missing file is an error now."""
    return [segment for _, segment in _segments(source)]


def _segments(source: Any) -> Iterator[tuple[object, Segment]]:
    is_single = isinstance(source, str | os.PathLike | bytes | bytearray | memoryview | Shard)
    if is_single or hasattr(source, "read") or not isinstance(source, Iterable):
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
    if not isinstance(item, str | os.PathLike):
        return [item]
    path = os.path.expanduser(os.fsdecode(item))
    if os.path.lexists(path):
        return [path]
    if "\n" in path or path.startswith(("[Event ", "1. ")):
        message = "No such file. To read PGN text, use parse_games or pass bytes"
        raise FileNotFoundError(errno.ENOENT, message, path[:60])
    if matches := [name for name in glob.glob(path, recursive=True) if not os.path.isdir(name)]:
        return sorted(matches)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)


def _segment(single: Any) -> Segment:
    if isinstance(single, str):
        status = os.stat(single)
        if stat.S_ISDIR(status.st_mode):
            raise IsADirectoryError(errno.EISDIR, "Is a directory; try a glob like *.pgn", single)
        size = status.st_size if stat.S_ISREG(status.st_mode) else None
        return Segment(single, os.path.abspath(single), size)
    if isinstance(single, bytes | bytearray | memoryview):
        data = bytes(single)
        return Segment("the bytes given", lambda: io.BytesIO(data).read, len(data))
    if hasattr(single, "read"):
        name = str(getattr(single, "name", "the file object"))
        return Segment(name, _Stream(single).open, None, is_text=isinstance(single.read(0), str))
    raise TypeError(
        "a source is a path, a list or glob of paths, bytes, a file object or a Shard, "
        f"not {type(single).__name__}"
    )


class _Stream:
    """A file object that each scan reads from where it stood at first."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._reader: object = None
        self._start = self._tell()

    def _tell(self) -> int | None:
        try:
            return operator.index(self._file.tell()) if self._file.seekable() else None
        except (AttributeError, OSError):
            return None

    def open(self) -> Read:
        position = self._start

        def read(size: int) -> bytes:
            nonlocal position
            with self._lock:
                if self._reader not in (None, read):
                    if position is None:
                        raise OSError("this file object has been read already, and cannot rewind")
                    self._file.seek(position)
                self._reader = read
                data = self._file.read(size)
                position = self._tell()
            if data is None:
                raise BlockingIOError(errno.EAGAIN, "a non-blocking file object cannot be read")
            return _utf8(data) if isinstance(data, str) else bytes(data)

        return read


def _utf8(text: str) -> bytes:
    """Bytes that `surrogateescape` could not decode get another chance, as Windows-1252."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace")


def codec_name(encoding: str | None) -> str | None:
    """The one name of an encoding."""
    if encoding is None:
        return None
    try:
        "a".encode(encoding)  # refuses codecs that are not for text
    except LookupError:
        raise PieceworksError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


# What cannot be decoded becomes a lone surrogate, which the parser reports with its game and line.
codecs.register_error("pieceworks", lambda error: ("\ud800", getattr(error, "end", 0)))


def decoder(encoding: str) -> Callable[[bytes], bytes]:
    """Turns pieces of text into UTF-8, for the core. An empty piece is the end."""
    decode = codecs.getincrementaldecoder(encoding)("pieceworks").decode
    return lambda data: decode(data, not data).encode("utf-8", "surrogatepass")
