"""Checksums by which a checkpoint knows its data again, in another process or on another disk."""

from __future__ import annotations

import itertools
import os
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import TYPE_CHECKING, Any

from .._errors import PieceworksWarning
from ..pgn import read_games
from ..pgn._sources import game_segments
from ._positions import PositionData, first_keys

if TYPE_CHECKING:
    from .._core.ml import _Rules
    from .._io.segment import Segment
    from ..pgn import Filter
    from ..pgn._sources import Source

# A source may be far too large to read for this, so its files share this many blocks.
_BLOCKS = 64
_BLOCK_BYTES = 1 << 16
# A table may have no bytes to read, so it is known by this many games or positions too.
_RECORDS = 1000


def source_fingerprint(source: Source, rules: _Rules) -> str:
    """Of each part's size and a sample of its content, but not of its name or time."""
    parts = game_segments(source)
    checksum = _parts_checksum(parts)
    if any(part.table or part.records for part in parts):
        checksum = _checksum(_first_games(source, rules), checksum)
    return f"{checksum:08x}"


def positions_fingerprint(source: PositionData, rules: _Rules) -> str:
    """The same for files of positions. Other data is known by its length and its first keys."""
    if source.parts and all(isinstance(part.origin, str) for part in source.parts):
        return f"{_parts_checksum(source.parts):08x}"
    length = len(source.data) if isinstance(source.data, Sized) else None
    keys = first_keys(source, rules, _RECORDS)
    return f"{zlib.crc32(str([length, keys]).encode()):08x}"


def _parts_checksum(parts: list[Segment]) -> int:
    count = max(_BLOCKS // len(parts), 2)
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(f"{part.before[0]} {part.size}".encode(), checksum)
        if isinstance(part.origin, str):
            checksum = _checksum(_spread_blocks(part.origin, count), checksum)
        elif part.origin and not part.table:
            checksum = _checksum(_all_blocks(part.origin()), checksum)
    return checksum


def _checksum(blocks: Iterable[bytes], checksum: int) -> int:
    for block in blocks:
        checksum = zlib.crc32(block, checksum)
    return checksum


def _first_games(source: Source, rules: _Rules) -> list[bytes]:
    # The pass that trains on them reports the bad ones.
    with warnings.catch_warnings(action="ignore", category=PieceworksWarning):
        return [
            " ".join(move.uci() for move in game.moves).encode()
            for game in itertools.islice(read_games(source, rules=rules, errors="skip"), _RECORDS)
        ]


def _spread_blocks(path: str, count: int) -> Iterator[bytes]:
    """Up to `count` blocks, evenly spaced from the first to the last."""
    last = max(os.path.getsize(path) - 1, 0) // _BLOCK_BYTES
    with open(path, "rb") as file:
        for block in sorted({last * i // (count - 1) for i in range(count)}):
            file.seek(block * _BLOCK_BYTES)
            yield file.read(_BLOCK_BYTES)


def _all_blocks(read: Any) -> Iterator[bytes]:
    while block := read(_BLOCK_BYTES):
        yield block


def filter_fingerprint(where: Filter | None) -> str | None:
    """Of the conditions that are set, in whatever order their alternatives were given."""
    given = where._given() if where else {}
    if where and where.facts:
        # The ends of a range are no alternatives, and keep their order.
        given["facts"] = where._conditions().facts
    return f"{zlib.crc32(_sorted_text(given).encode()):08x}" if given else None


def _sorted_text(value: object) -> str:
    if isinstance(value, Mapping):
        return str(sorted(f"{key}={_sorted_text(item)}" for key, item in value.items()))
    items = value if isinstance(value, tuple | list | frozenset) else [value]
    return str(sorted(map(repr, items)))
