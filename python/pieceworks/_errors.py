"""The exceptions and the warning. Facts are plain attributes, so that errors pickle."""

TYPE_CHECKING = False  # importing `typing` would double the import time
if TYPE_CHECKING:
    from ._core.chess import Verdict


class PieceworksError(ValueError):
    """The base of every error that pieceworks raises for bad input."""

    __module__ = "pieceworks"


class FenError(PieceworksError):
    """A FEN or a set-up of pieces that cannot be read, or is not a valid position.

    Where many positions were given at once, `index` is the row, from 0.
    """

    __module__ = "pieceworks"
    index: int | None = None


class MoveError(PieceworksError):
    """A move that cannot be read or played. `verdict` says why."""

    __module__ = "pieceworks"
    verdict: "Verdict"

    def __init__(self, message: str = "", verdict: "Verdict | None" = None) -> None:
        super().__init__(message)
        if verdict is not None:
            self.verdict = verdict


class PgnError(PieceworksError):
    """A fault in PGN input.

    `game` and `line` count from 1, `offset` is in bytes from 0, and `token` is the text at fault.
    Each is None where it does not apply.
    """

    __module__ = "pieceworks"
    game: int | None = None
    line: int | None = None
    offset: int | None = None
    token: str | None = None


class RulesError(PieceworksError):
    """A strategy, piece kind or set of rules that cannot work."""

    __module__ = "pieceworks"


class TileError(PieceworksError):
    """A mahjong tile, hand or wall that cannot exist."""

    __module__ = "pieceworks"


class ActionError(PieceworksError):
    """An action that a table or an environment refuses, or that a layout cannot express.

    `index` is the game of a vector environment, or the row of many positions. For a chess move,
    `verdict` says why.
    """

    __module__ = "pieceworks"
    index: int | None = None
    verdict: "Verdict | None" = None


class LimitError(PieceworksError):
    """Input past one of the stated limits."""

    __module__ = "pieceworks"


class EngineError(PieceworksError):
    """An engine that cannot start or do what is asked, or that crashes, hangs or talks nonsense.

    `fen` is the position that it had, `exit_code` its status if it ended by itself (negative for a
    signal), and `output` the last that it wrote. Each is None where it does not apply.
    """

    __module__ = "pieceworks.engine"
    fen: str | None = None
    exit_code: int | None = None
    output: str | None = None


# Pickles name the next classes by this module's path, so they stay here for good.


class _GameLimitError(PgnError, LimitError):
    """A game past a limit: a bad game like any other, and a `LimitError` too."""


class _ArchiveError(OSError, PgnError):
    """A compressed file that is cut off or damaged: bad input, and a failed read too."""


class _DamagedFileError(OSError, PieceworksError):
    """A book or an endgame table that is cut off or damaged."""


class _ExistsError(FileExistsError, PieceworksError):
    """An output whose content would be lost."""


class _NoProgramError(FileNotFoundError, EngineError):
    """An engine that is not installed."""


class _UsedUpError(OSError, PieceworksError):
    """A file object or a pipe whose games an earlier reading has taken."""


class PieceworksWarning(UserWarning):
    """The category of every warning that pieceworks gives."""

    __module__ = "pieceworks"
