"""What a game's tags and comments have to show."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..pgn import Game

_COMMAND = re.compile(r"\[%(clk|emt|eval|cal|csl)\s([^\[\]]*)\]")
_MARK = re.compile(r"([GRBY])([a-h][1-8])([a-h][1-8])?")
_COLORS = {"G": "green", "R": "red", "B": "blue", "Y": "yellow"}


def headline(game: Game) -> tuple[str, str]:
    """Who played, then with what result, where and when."""

    def known(name: str) -> str:
        value = game.headers.get(name, "").replace(".??", "")
        return value if value.strip("?-* ") else ""

    players = f"{known('White') or 'White'} – {known('Black') or 'Black'}"
    result = "" if game.result == "*" else game.result
    return players, " · ".join(filter(None, (result, known("Event"), known("Date"))))


def drawn_marks(comment: str) -> list[tuple[str, str, str]]:
    """The arrows of `[%cal ...]` and the rings of `[%csl ...]`, as (tail, head, colour)."""
    return [
        (tail, head or tail, _COLORS[color])
        for command, marks in _COMMAND.findall(comment)
        if command in ("cal", "csl")
        for color, tail, head in _MARK.findall(marks)
    ]


def prose(comment: str) -> str:
    """A comment without the commands that are meant for programs."""
    return _COMMAND.sub("", comment).strip()
