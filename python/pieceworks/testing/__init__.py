"""Hypothesis strategies for boards, moves, games, rules and mahjong.

They need `pip install 'pieceworks[testing]'`. Once this module is imported, Hypothesis prints a
board, a game or a mahjong table as code that rebuilds it.
"""

from . import _printing
from ._boards import boards
from ._games import games
from ._mahjong import hands, tables, tiles
from ._moves import illegal_moves, moves
from ._positions import positions
from ._rules import pieces, rules, squares, strategies

_printing.install()

__all__ = [
    "boards",
    "games",
    "hands",
    "illegal_moves",
    "moves",
    "pieces",
    "positions",
    "rules",
    "squares",
    "strategies",
    "tables",
    "tiles",
]
