"""What a game's tags and comments have to show."""

import re
from collections.abc import Mapping, Sequence
from typing import Protocol

from .. import Board, Color, Move, Rules
from .._cells import squares_of
from .diagram import side_name

_COMMAND = re.compile(r"\[%(\w+)(\s[^\[\]]*)?\]")
_OPENER = re.compile(r"\[(?=%\w)")
_DRAWING = ("cal", "csl")
_MARK = re.compile(r"([GRBY])([a-l](?:10|[1-9]))([a-l](?:10|[1-9]))?")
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


def player(game: Game, color: Color, rules: Rules, rated: bool = False) -> str:
    """The name of whoever played that side."""
    side = side_name(color, rules)
    tags = dict.fromkeys([str(color).capitalize(), side])
    name = next(filter(None, (_known(game, tag) for tag in tags)), side)
    rating = next(filter(None, (_known(game, f"{tag}Elo") for tag in tags)), "")
    return f"{name} ({rating})" if rated and rating else name


def headline(game: Game, rules: Rules) -> tuple[str, str]:
    """Who played, then with what result, where and when."""
    players = " – ".join(player(game, color, rules) for color in (Color.WHITE, Color.BLACK))
    result = "" if game.result == "*" else game.result
    return players, " · ".join(filter(None, (result, _known(game, "Event"), _known(game, "Date"))))


def _marks(comment: str) -> dict[tuple[str, str], str]:
    """The letter of each mark's colour, by its tail and head. A ring's are the same."""
    return {
        (tail, head or tail): color
        for command, listed in _COMMAND.findall(comment)
        if command in _DRAWING
        for color, tail, head in _MARK.findall(listed)
    }


def drawn_marks(comment: str, board: Board) -> list[tuple[str, str, str]]:
    """The arrows of `[%cal ...]` and the rings of `[%csl ...]`, as (tail, head, colour).

    Each is given once, and only if it lies on `board`, which may be small.
    """
    marks = _marks(comment)
    squares = {square.name for square in squares_of(board.rules.size)} if marks else set()
    return [(*ends, _COLORS[color]) for ends, color in marks.items() if squares.issuperset(ends)]


def prose(comment: str) -> str:
    """A comment without the commands that are meant for programs."""
    return " ".join(filter(None, (part.strip() for part in _COMMAND.split(comment)[::3])))


def as_prose(words: str) -> str:
    """`words`, with a space that keeps any program from taking a `[%` in them for a command."""
    return _OPENER.sub("[ ", words.strip())


def with_prose(comment: str, words: str) -> str:
    """`comment` with other words, and the same commands."""
    commands = [found[0] for found in _COMMAND.finditer(comment)]
    return " ".join(filter(None, [as_prose(words), *commands]))


def with_mark(comment: str, tail: str, head: str, color: str) -> str:
    """`comment` with one more arrow or ring, or without it if it was there in that colour."""
    marks = _marks(comment)
    letter = color[0].upper()
    if marks.pop((tail, head), None) != letter:
        marks[tail, head] = letter
    rings = ",".join(f"{c}{a}" for (a, b), c in marks.items() if a == b)
    arrows = ",".join(f"{c}{a}{b}" for (a, b), c in marks.items() if a != b)
    rest = _COMMAND.sub(lambda found: "" if found[1] in _DRAWING else found[0], comment).strip()
    return " ".join(
        filter(None, [rest, rings and f"[%csl {rings}]", arrows and f"[%cal {arrows}]"])
    )
