"""Byte ranges of files that can be read apart."""

from __future__ import annotations

import os
import zlib
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._core.pgn import check_version, find_cuts
from .._errors import PieceworksError
from .segment import Segment, identity_of

SHARD_BYTES = 256 << 20
# Version 1 had no checksum and no time.
_PICKLE_VERSION = 2
_BLOCK_BYTES = 1 << 20


class File(NamedTuple):
    """A file that is being cut, as it was at the outset."""

    segment: Segment
    path: str
    size: int
    modified: int

    @classmethod
    def of(cls, segment: Segment) -> File:
        if not isinstance(segment.origin, str) or segment.size is None:
            raise TypeError(f"only files on disk can be cut into shards, not {segment.name}")
        return cls(segment, segment.origin, segment.size, os.stat(segment.origin).st_mtime_ns)


class Place(NamedTuple):
    name: str
    file: int
    is_one_of_many: bool
    games_before: int
    lines_before: int
    file_size: int
    checksum: int | None = None
    modified: int | None = None

    @classmethod
    def of(cls, file: File, start: int, end: int, games: int, lines: int) -> Place:
        """That of a byte range, after so many games and lines."""
        segment, checksum = file.segment, _checksum(file.path, start, end)
        among = segment.name, segment.file, segment.is_one_of_many
        return cls(*among, games, lines, file.size, checksum, file.modified)


@dataclass(frozen=True)
class Shard:
    """The games in bytes `start` to `end` of the file at `path`. Made by `shards`.

    It is a source like any other, and it pickles. Its games keep the ids, numbers and lines that
    they have when all the files are read at once. Reading it raises if the file has changed.
    """

    path: str
    start: int
    end: int
    _place: Place

    def __repr__(self) -> str:
        return f"<Shard of {self.path!r}, bytes {self.start} to {self.end}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Shard._restore, (_PICKLE_VERSION, self.path, self.start, self.end, *self._place)

    @classmethod
    def _restore(cls, version: int, path: str, start: int, end: int, *place: Any) -> Shard:
        check_version("Shard", version, _PICKLE_VERSION)
        return cls(path, start, end, Place(*place))

    def _verify(self) -> None:
        """A copy of the file will do. The time spares the checksum, where that is costly."""
        status, place = os.stat(self.path), self._place
        is_untouched = status.st_mtime_ns == place.modified and self.end - self.start > _BLOCK_BYTES
        if status.st_size != place.file_size or not (
            is_untouched or place.checksum in (None, _checksum(self.path, self.start, self.end))
        ):
            raise PieceworksError(f"{self.path} has changed since it was cut into shards")

    def _segment(self) -> Segment:
        self._verify()
        name, file, is_one_of_many, games, lines = self._place[:5]
        length = self.end - self.start
        return Segment(
            name, self.path, length, identity_of(self.path), file, is_one_of_many
        )._replace(before=(self.start, games, lines), length=length, verify=self._verify)


Shard.__module__ = "pieceworks.pgn"


def _checksum(path: str, start: int, end: int) -> int:
    """Of the range, or of its first `SHARD_BYTES` or so: one compressed file can be far longer."""
    checksum, left = 0, min(end - start, SHARD_BYTES + 32 * _BLOCK_BYTES)
    with open(path, "rb") as file:
        file.seek(start)
        while left > 0 and (block := file.read(min(left, _BLOCK_BYTES))):
            checksum, left = zlib.crc32(block, checksum), left - len(block)
    return checksum


def cut(segment: Segment, size: int) -> list[Shard]:
    """The shards of one file."""
    file = File.of(segment)
    starts = [(0, 0, 0), *(find_cuts(segment, size) if file.size > size else [])]
    ends = [start for start, _, _ in starts[1:]] + [file.size]
    return [
        Shard(file.path, start, end, Place.of(file, start, end, games, lines))
        for (start, games, lines), end in zip(starts, ends, strict=True)
    ]
