"""Ending a game of a match early, by the scores that its players give."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from .._core.chess import Board
from .._core.lookup import Search
from .._errors import PieceworksError

Rule: TypeAlias = bool | int | Sequence[int] | None

_RESIGN = {"centipawns": 600, "moves": 3}
_DRAW = {"centipawns": 10, "moves": 8, "from_move": 40}


class Adjudicator(NamedTuple):
    resign: tuple[int, ...] | None
    draw: tuple[int, ...] | None

    @classmethod
    def of(cls, resign: Rule, draw: Rule) -> Adjudicator:
        return cls(_rule("resign", resign, _RESIGN), _rule("draw", draw, _DRAW))

    def ruling(self, board: Board, scores: Sequence[float | None]) -> tuple[str, str] | None:
        """A result and its reason. `scores` are each mover's own, one for each ply of the game."""
        if self.resign is not None:
            margin, moves = self.resign
            latest = scores[-2 * moves :][::-1]
            own = latest[::2]
            is_lost = len(own) == moves and all(s is not None and s <= -margin for s in own)
            if is_lost and all(score is None or score >= margin for score in latest[1::2]):
                return ("1-0", "Black resigns.") if board.turn else ("0-1", "White resigns.")
        if self.draw is not None:
            margin, moves, from_move = self.draw
            last = scores[-2 * moves :]
            is_level = all(score is not None and abs(score) <= margin for score in last)
            if is_level and len(last) == 2 * moves and board.fullmove_number >= from_move:
                return "1/2-1/2", "Drawn, as both sides find the game level."
        return None


def score_of(search: Search, is_white: bool) -> float | None:
    """The centipawns by which an engine leads, if it has said."""
    if (pair := search.lines()[0][0]) is None:
        return None
    centipawns, mate = pair
    score = math.copysign(math.inf, mate or 0) if centipawns is None else centipawns
    return score if is_white else -score


def _rule(name: str, given: Any, defaults: dict[str, int]) -> tuple[int, ...] | None:
    """The numbers that are given, and then the defaults of the rest."""
    if given is None or given is False:
        return None
    form = f"{name} is True, centipawns, or whole numbers ({', '.join(defaults)}), not {given!r}"
    items = () if given is True else given if isinstance(given, tuple | list) else (given,)
    if len(items) > len(defaults) or not all(hasattr(item, "__index__") for item in items):
        raise TypeError(form)
    rule = (*map(operator.index, items), *list(defaults.values())[len(items) :])
    least = {"centipawns": int(name == "resign"), "moves": 1, "from_move": 0}
    for part, value in zip(defaults, rule, strict=True):
        if value < least[part]:
            raise PieceworksError(
                f"the {part} of {name} must be at least {least[part]}, not {value}"
            )
    return rule
