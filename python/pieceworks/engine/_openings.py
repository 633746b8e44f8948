"""The positions from which the games of a match begin."""

from __future__ import annotations

import itertools
import os
import random
import re
from collections.abc import Callable, Iterable, Mapping, Set
from pathlib import Path
from typing import TypeAlias

from .._core.chess import Board, Move, Rules, type_name
from .._core.frame import read_boards
from .._errors import FenError, PgnError, PieceworksError, RulesError
from .._io.paths import expanded, is_path
from ..pgn._game import Game
from ..pgn._reading import read_games
from ..pgn._table_input import position_input
from ..polyglot import Book

Opening: TypeAlias = Board | Game | str
Openings: TypeAlias = Opening | Iterable[Opening] | Book | os.PathLike[str] | None

_RANDOM_PLIES = 4
_BOOK_PLIES = 16
# How often an opening is drawn again because it has come up before.
_TRIES = 20


def starts(openings: Openings, rules: Rules | None, seed: int, wanted: int) -> list[Board]:
    """`wanted` boards. Those that are given are taken in order, and again if they run out."""
    if isinstance(openings, str | os.PathLike) and is_path(openings):
        openings = _read(expanded(openings), rules, wanted)
    if openings is None or isinstance(openings, Book):
        return _drawn(openings, Board(rules=rules), random.Random(seed), wanted)
    if isinstance(openings, Board | Game | str):
        openings = [openings]
    if isinstance(openings, Set | Mapping) or not isinstance(openings, Iterable):
        kind = type_name(openings)
        raise TypeError(f"openings are boards, FENs or games in order, or a book, not {kind}")
    boards = [_board(*item, rules) for item in enumerate(itertools.islice(openings, wanted))]
    if not boards:
        raise PieceworksError("openings is empty")
    return list(itertools.islice(itertools.cycle(boards), wanted))


def _read(path: str, rules: Rules | None, wanted: int) -> Book | Iterable[Opening]:
    if path.lower().endswith(".bin"):
        return Book(path)
    if not re.search(r"\.(epd|fen)\b", os.path.basename(path).lower()):
        try:
            games = read_games(path, errors="raise", rules=rules or "all")
            return list(itertools.islice(games, wanted))
        except PgnError as error:
            if not re.search("is FEN or EPD|with no PGN in it", str(error)):
                raise
    rows = read_boards(*position_input(Path(path)), rules, wanted)
    # An empty line is no opening.
    rows = [row for row in rows if isinstance(row, Board) or not row.endswith("(null)")]
    if fault := next((row for row in rows[:wanted] if isinstance(row, str)), None):
        raise FenError(f"{path}, {fault}")
    return rows


def _board(index: int, opening: object, rules: Rules | None) -> Board:
    if isinstance(opening, Game):
        if opening.error is not None:
            raise opening.error
        opening = opening.board()
    if isinstance(opening, str):
        try:
            opening = Board(opening, rules=rules)
        except FenError as error:
            error.args, error.index = (f"opening {index}: {error}",), index
            raise
    if not isinstance(opening, Board):
        raise TypeError(f"an opening is a board, a FEN or a game, not {type_name(opening)}")
    if rules is not None and opening.rules != rules:
        raise RulesError(f"opening {index} is of {opening.rules.name}, not of {rules.name}")
    if opening.is_game_over():
        raise PieceworksError(f"opening {index} is a finished game: {opening.fen()}")
    return opening.copy()


def _drawn(book: Book | None, start: Board, rng: random.Random, wanted: int) -> list[Board]:
    def from_book(board: Board) -> Move | None:
        return None if book is None else book.choose(board, seed=int(rng.random() * 2**53))

    if book is not None and not book.entries(start):
        raise PieceworksError(f"{book!r} has no move in the starting position")
    boards, seen = [], set()
    for _ in range(wanted):
        for _ in range(_TRIES):
            board = (
                random_line(start, rng) if book is None else _line(start, from_book, _BOOK_PLIES)
            )
            if board.key() not in seen:
                break
        seen.add(board.key())
        boards.append(board)
    return boards


def random_line(start: Board, rng: random.Random) -> Board:
    # Of Python's generator, only `random` is promised never to change.
    def at_random(board: Board) -> Move | None:
        moves = sorted(board.legal_moves, key=str)
        return moves[int(rng.random() * len(moves))] if moves else None

    return _line(start, at_random, _RANDOM_PLIES)


def _line(board: Board, choose: Callable[[Board], Move | None], plies: int) -> Board:
    for _ in range(plies):
        if (move := choose(board)) is None or (after := board.after(move)).is_game_over():
            break
        board = after
    return board
