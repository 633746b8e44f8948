"""Chess and Sichuan mahjong, on a Rust core.

<!-- PYTEST_DONT_REWRITE: or pytest warns of a plugin's package that was imported before it. -->
"""

from . import _callbacks, _core, _migrations
from ._core import __version__ as __version__
from ._core.chess import (
    STARTING_FEN,
    Board,
    Direction,
    Hopper,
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
from ._errors import (
    ActionError,
    EngineError,
    FenError,
    LimitError,
    MoveError,
    PgnError,
    PieceworksError,
    PieceworksWarning,
    RulesError,
    TileError,
)

_core.connect(_callbacks)
_migrations.install()

TYPE_CHECKING = False  # importing `typing` would take longer than all the rest
if TYPE_CHECKING:
    from ._enums import Color, MoveType, Reason, Termination
    from ._tactics import PawnStructure, Pin

__all__ = [
    "STARTING_FEN",
    "ActionError",
    "Board",
    "Color",
    "Direction",
    "EngineError",
    "FenError",
    "Hopper",
    "LimitError",
    "Limited",
    "Move",
    "MoveError",
    "MoveType",
    "Outcome",
    "Pawn",
    "PawnStructure",
    "PgnError",
    "Piece",
    "PieceKind",
    "PieceworksError",
    "PieceworksWarning",
    "Pin",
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

_SUBMODULES = "dask engine gymnasium mahjong ml pettingzoo pgn polyglot syzygy testing torch view"


def __getattr__(name: str) -> object:
    """The enums and the submodules load on first use, which halves the time to import."""
    if name in ("Color", "MoveType", "Reason", "Termination", "_Letter"):
        from . import _enums

        globals()[name] = getattr(_enums, name)
    elif name in ("PawnStructure", "Pin"):
        from . import _tactics

        globals()[name] = getattr(_tactics, name)
    elif name in ("_PieceMap", "_Pocket"):
        from . import _containers

        globals()[name] = getattr(_containers, name)
    elif name in _SUBMODULES.split():
        __import__(f"{__name__}.{name}")
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
