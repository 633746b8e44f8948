"""What `Board.pins` and `Board.pawn_structure` return."""

from typing import NamedTuple

from ._core.chess import Square


class Pin(NamedTuple):
    """The piece on `pinner` would attack the one on `behind`, but for the one on `pinned`."""

    pinner: Square
    pinned: Square
    behind: Square


class PawnStructure(NamedTuple):
    """The sorted squares of one side's pawns of each sort, and its number of pawn islands."""

    passed: list[Square]
    isolated: list[Square]
    doubled: list[Square]
    backward: list[Square]
    islands: int


Pin.__module__ = PawnStructure.__module__ = "pieceworks"
