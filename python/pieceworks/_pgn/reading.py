"""Streaming games, and the arguments that all reading shares."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Literal, TypeAlias

from .._core.pgn import Input, Reader
from .filter import Filter
from .game import Game
from .sources import Segment, Source, codec_name, segments

Errors: TypeAlias = Literal["keep"] | Literal["skip"] | Literal["raise"]


def make_input(
    parts: list[Segment], where: Filter | None, errors: str, encoding: str | None
) -> Input:
    if not isinstance(where, Filter | None):
        raise TypeError(f"where must be a Filter, not {type(where).__name__}")
    return Input(parts, (where or Filter())._conditions(), errors, codec_name(encoding))


def read_games(
    source: Source,
    *,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
) -> Iterator[Game]:
    """Stream the games of `source`, with every move checked.

    `source` is a path, a list or glob of paths, bytes, a file object or a `Shard`. zstd, gzip and
    bzip2 are recognised by content, and so are UTF-8, UTF-16 and Windows-1252.

    `errors="keep"` gives a bad game its moves up to the fault and its `error`, and `"skip"` drops
    it. Both end with one `PieceworksWarning` that counts them. `"raise"` raises `PgnError`.
    """
    return _games(Reader(make_input(segments(source), where, errors, encoding), 1, None))


def parse_games(
    text: str,
    *,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
) -> Iterator[Game]:
    """As `read_games`, from PGN text in a `str`, on which `encoding` has no effect."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}; see read_games")
    return read_games(io.StringIO(text, newline=""), where=where, errors=errors, encoding=encoding)


def _games(reader: Reader) -> Iterator[Game]:
    while (records := reader.records()) is not None:
        yield from map(Game._of, records)
