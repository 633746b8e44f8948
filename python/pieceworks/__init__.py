"""Chess and Sichuan mahjong, on a Rust core."""

from ._core import __version__ as __version__
from ._core.mahjong import Tile
from ._errors import (
    ActionError,
    FenError,
    LimitError,
    MoveError,
    PgnError,
    PieceworksError,
    PieceworksWarning,
    RulesError,
    TileError,
)

__all__ = [
    "ActionError",
    "FenError",
    "LimitError",
    "MoveError",
    "PgnError",
    "PieceworksError",
    "PieceworksWarning",
    "RulesError",
    "Tile",
    "TileError",
]
