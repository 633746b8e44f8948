"""Opening books in the Polyglot format: look moves up, and write books from games."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ._core import lookup as core
from ._core.chess import Board, Move
from ._errors import PieceworksError
from ._io.files import named_format, output
from ._io.paths import expanded
from ._io.progress import progress_for
from ._io.segment import Segment
from ._io.sources import Source, segments
from ._warn import warn
from .pgn._filter import Filter
from .pgn._game import Game
from .pgn._given import games_or_source
from .pgn._reading import Errors, make_input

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
    source: Source | Game | Iterable[Game],
    *,
    max_plies: int = 30,
    min_games: int = 1,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> int:
    """Write a book of the first `max_plies` of each main line, and return the number of entries.

    A move weighs as much as the number of games that play it in that position, and is left out if
    those are fewer than `min_games`. The other arguments are as for `scan_games`. The file appears
    only once it is whole.

    `source` may also be `Game`s, which are not kept. `Filter(games=)` then counts them from 1 as
    they come, without any that `errors="skip"` leaves out, and takes no account of their `id`.
    """
    kind, compression = named_format(path)
    if kind or compression:
        raise PieceworksError(
            f"cannot write a book to {expanded(path)}, whose name says {kind or compression}: "
            "the arguments are (path, source), and a book's name ends in .bin"
        )
    given, rest = games_or_source(source)
    parts = segments(rest) if given is None else [_segment_of(_admitted(given, errors))]
    games = make_input(parts, where, errors, encoding)
    with output(path, "a Polyglot book", parts) as file:
        bar = progress_for(parts, progress)
        return core.write_book(games, file.write, max_plies, min_games, threads, bar)


def _admitted(games: Iterator[Game], errors: Errors) -> Iterator[Game]:
    """A bad game's PGN ends before its fault, so the reader cannot tell that it is bad."""
    skipped, first = 0, None
    for game in games:
        if game.error is None or errors == "keep":
            yield game
        elif errors == "raise":
            raise game.error
        else:
            skipped, first = skipped + 1, first or game.error
    if skipped:
        warn(f"{skipped} bad game{'s' * (skipped > 1)} left out. The first: {first}")


def _segment_of(games: Iterator[Game]) -> Segment:
    def read(_size: int) -> bytes:
        return b"" if (game := next(games, None)) is None else f"{game.pgn()}\n".encode()

    # Only the calling thread reads what may stall, and a generator may be tied to that thread.
    return Segment("the games given", lambda: read, None, is_text=True, may_stall=True)
