"""An engine's opinion of a position."""

from __future__ import annotations

from typing import Any, NamedTuple, NoReturn, Self

from .._enums import Color


class _Pair(NamedTuple):
    cp: int | None
    mate: int | None


class Eval(_Pair):
    """An engine's opinion, from White's side: centipawns, or moves to mate. The other is None.

    The better it is for White, the greater it is: White's quickest mate is the greatest of all, and
    Black's the least. A mate in 0 is a game that has been won, and `winner` says by whom.
    """

    # Only of a mate in 0, which has no sign. It is beside the tuple, which stays a pair.
    _winner: Color | None = None

    @classmethod
    def _won_by(cls, winner: Color) -> Self:
        """The mate in 0 of a game that this side has won."""
        won = cls(None, 0)
        vars(won)["_winner"] = Color(winner)
        return won

    @property
    def winner(self) -> Color | None:
        """The side that mates or has mated. None for centipawns, and for a bare `Eval(None, 0)`."""
        return Color(self.mate > 0) if self.mate else self._winner

    def __lt__(self, other: tuple[Any, ...]) -> bool:
        return _merit(self) < _merit(other)

    def __le__(self, other: tuple[Any, ...]) -> bool:
        return _merit(self) <= _merit(other)

    def __gt__(self, other: tuple[Any, ...]) -> bool:
        return _merit(self) > _merit(other)

    def __ge__(self, other: tuple[Any, ...]) -> bool:
        return _merit(self) >= _merit(other)

    def __eq__(self, other: object) -> bool:
        if self._winner is not None and isinstance(other, Eval) and other._winner is not None:
            return self._winner == other._winner
        return tuple.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = tuple.__hash__

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"an Eval cannot be changed, so {name} cannot be set")

    def __repr__(self) -> str:
        won = "" if self._winner is None else f", winner={self._winner!r}"
        return f"Eval(cp={self.cp!r}, mate={self.mate!r}{won})"


def _merit(score: Any) -> tuple[int, int]:
    match score:
        case (None, 0) if isinstance(score, Eval) and score.winner is not None:
            return (1 if score.winner else -1), 0
        case (None, 0):
            raise TypeError("Eval(None, 0) has no order, as it does not say who won")
        case (None, mate) if mate is not None:
            return (1 if mate > 0 else -1), -mate
        case (cp, None) if cp is not None:
            return 0, cp
    raise TypeError(f"only an Eval with either cp or mate has an order, not {score!r}")
