"""Opening books in the Polyglot format: look moves up, and write books from games."""

from __future__ import annotations

import copy
import itertools
import os
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from ._core import lookup as core
from ._core.chess import Board, Move
from ._errors import PgnError, PieceworksError
from ._io.output import derived_output
from ._io.paths import expanded, named_format
from ._io.progress import progress_for
from ._io.segment import Segment
from .pgn._filter import Filter
from .pgn._game import Game
from .pgn._reading import Errors, make_input
from .pgn._sources import Source, game_segments, games_or_source

__all__ = ["Book", "Entry", "write_book"]


class Entry(NamedTuple):
    """A move of a book. The greater its weight, the more often it should be played."""

    move: Move
    weight: int


class Book:
    """A Polyglot book, of which only the parts that are asked about are read.

    A file that is not one raises a `PieceworksError`, and a board of a variant raises `RulesError`.
    `len(book)` is the number of its entries.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(expanded(path))
        self._book = core.Book(self._path, Entry)

    def entries(self, board: Board | str) -> list[Entry]:
        """The book's legal moves on a board or in a FEN, the heaviest first."""
        return self._book.entries(board)

    def choose(self, board: Board | str, *, seed: int | None = None) -> Move | None:
        """One of those moves, each as likely as its weight, or None if there are none.

        With a seed, a position always gets the same move.
        """
        return self._book.choose(board, int.from_bytes(os.urandom(8)) if seed is None else seed)

    def __len__(self) -> int:
        return self._book.records()

    def __repr__(self) -> str:
        return f"Book({self._path!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Book, (self._path,)


def write_book(
    path: str | os.PathLike[str],
    source: Source,
    *,
    max_plies: int = 30,
    min_games: int = 1,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    overwrite: bool = False,
) -> int:
    """Write a book of the first `max_plies` of each main line, and return the number of entries.

    A move weighs as much as the number of games that play it in that position, and is left out if
    those are fewer than `min_games`. The other arguments are as for `scan_games`. A file is
    replaced as by `LazyTable.to_parquet`.
    """
    kind, compression = named_format(path)
    if kind or compression:
        raise PieceworksError(
            f"cannot write a book to {expanded(path)}, whose name says {kind or compression}: "
            "the arguments are (path, source), and a book's name ends in .bin"
        )
    given, rest = games_or_source(source)
    parts = game_segments(rest) if given is None else _standard_games(given, source)
    games = make_input(parts, where, errors, encoding)
    with derived_output(path, "a Polyglot book", parts, overwrite) as file:
        bar = progress_for(parts, progress)
        return core.write_book(games, file.write, max_plies, min_games, threads, bar)


def _standard_games(games: Iterator[Game], source: object) -> list[Segment]:
    """A `Game` brings its own rules to other readers, but a book has no room for them."""

    def checked(game: Game) -> Game:
        if (start := game._start()) is None or start.rules == Board().rules:
            return game
        refused = copy.copy(game)
        refused.error = PgnError(f"{game!r} is of the variant {start.rules.name}, not of chess")
        return refused

    if isinstance(source, Game | Collection):
        return game_segments([*map(checked, games)] or b"")
    first = next(games, None)
    if first is None:
        return [part._replace(behind=None) for part in game_segments(b"")]
    return game_segments(map(checked, itertools.chain([first], games)))
