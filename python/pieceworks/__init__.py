"""Chess and Sichuan mahjong, on a Rust core."""

from ._core import __version__ as __version__
from ._core.chess import (
    STARTING_FEN,
    Board,
    Direction,
    Limited,
    Move,
    Outcome,
    Pawn,
    Piece,
    PieceKind,
    Rules,
    Square,
    Strategy,
    Unlimited,
    Verdict,
)
from ._core.mahjong import Tile
from ._enums import Color, MoveType, Reason, Termination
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
    "STARTING_FEN",
    "ActionError",
    "Board",
    "Color",
    "Direction",
    "FenError",
    "LimitError",
    "Limited",
    "Move",
    "MoveError",
    "MoveType",
    "Outcome",
    "Pawn",
    "PgnError",
    "Piece",
    "PieceKind",
    "PieceworksError",
    "PieceworksWarning",
    "Reason",
    "Rules",
    "RulesError",
    "Square",
    "Strategy",
    "Termination",
    "Tile",
    "TileError",
    "Unlimited",
    "Verdict",
]
