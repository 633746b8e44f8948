"""The enums of chess. The compiled core hands out their members."""

from enum import IntEnum, StrEnum, auto


class Color(IntEnum):
    """A side. White is 1 and Black is 0, so `if board.turn:` asks whether White is to move."""

    __module__ = "pieceworks"
    WHITE = 1
    BLACK = 0

    @property
    def opposite(self) -> "Color":
        """The other side."""
        return Color(1 - self)

    @classmethod
    def _missing_(cls, value: object) -> "Color | None":
        return cls.__members__.get(value.upper()) if isinstance(value, str) else None

    def __repr__(self) -> str:
        return f"Color.{self.name}"

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else str(self), spec)


class _Word(StrEnum):
    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class MoveType(_Word):
    """Going to an empty square, or attacking one."""

    __module__ = "pieceworks"
    MOVE = auto()
    ATTACK = auto()


class Reason(_Word):
    """Why a move is illegal. A verdict gives the first that applies."""

    __module__ = "pieceworks"
    UNREADABLE = auto()
    AMBIGUOUS = auto()
    NO_PIECE = auto()
    WRONG_TURN = auto()
    SAME_SQUARE = auto()
    OWN_PIECE = auto()
    WRONG_SHAPE = auto()
    BLOCKED = auto()
    PROMOTION_MISSING = auto()
    PROMOTION_INVALID = auto()
    INTO_CHECK = auto()
    PINNED = auto()
    STILL_IN_CHECK = auto()
    NO_CASTLING_RIGHT = auto()
    CASTLING_BLOCKED = auto()
    CASTLING_OUT_OF_CHECK = auto()
    CASTLING_THROUGH_CHECK = auto()
    CASTLING_INTO_CHECK = auto()


class Termination(_Word):
    """The rule that ended a game."""

    __module__ = "pieceworks"
    CHECKMATE = auto()
    STALEMATE = auto()
    INSUFFICIENT_MATERIAL = auto()
    SEVENTYFIVE_MOVES = auto()
    FIVEFOLD_REPETITION = auto()
    FIFTY_MOVES = auto()
    THREEFOLD_REPETITION = auto()
