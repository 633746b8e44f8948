"""What a game's tags and comments have to show."""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from .. import Board, Move

_COMMAND = re.compile(r"\[%(clk|emt|eval|cal|csl)\s([^\[\]]*)\]")
_MARK = re.compile(r"([GRBY])([a-h][1-8])([a-h][1-8])?")
_COLORS = {"G": "green", "R": "red", "B": "blue", "Y": "yellow"}


class Game(Protocol):
    """What a picture needs of a `pgn.Game`, which imports this package to draw itself."""

    @property
    def headers(self) -> Mapping[str, str]: ...
    @property
    def result(self) -> str: ...
    @property
    def moves(self) -> Sequence[Move]: ...
    @property
    def initial_comment(self) -> str: ...
    @property
    def comments(self) -> Sequence[str]: ...
    @property
    def error(self) -> Exception | None: ...
    def board(self, ply: int, /) -> Board: ...


def _known(game: Game, tag: str) -> str:
    value = str(game.headers.get(tag, "")).replace(".??", "")
    return value if value.strip("?-* ") else ""


def player(game: Game, side: str, rated: bool = False) -> str:
    """The name of whoever played `side`, which is "White" or "Black"."""
    rating = _known(game, f"{side}Elo") if rated else ""
    return (_known(game, side) or side) + (f" ({rating})" if rating else "")


def headline(game: Game) -> tuple[str, str]:
    """Who played, then with what result, where and when."""
    players = f"{player(game, 'White')} – {player(game, 'Black')}"
    result = "" if game.result == "*" else game.result
    return players, " · ".join(filter(None, (result, _known(game, "Event"), _known(game, "Date"))))


def drawn_marks(comment: str, board: Board) -> list[tuple[str, str, str]]:
    """The arrows of `[%cal ...]` and the rings of `[%csl ...]`, as (tail, head, colour).

    Each is given once, and only if it lies on `board`, which may be small.
    """
    files, ranks = board.rules.size
    squares = {f"{file}{rank + 1}" for file in "abcdefgh"[:files] for rank in range(ranks)}
    marks = dict.fromkeys(
        (tail, head or tail, _COLORS[color])
        for command, listed in _COMMAND.findall(comment)
        if command in ("cal", "csl")
        for color, tail, head in _MARK.findall(listed)
    )
    return [mark for mark in marks if squares.issuperset(mark[:2])]


def prose(comment: str) -> str:
    """A comment without the commands that are meant for programs."""
    return _COMMAND.sub("", comment).strip()
