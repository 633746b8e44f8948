"""The enums and letters of chess, which the compiled core hands out."""

from enum import IntEnum, StrEnum

from ._core.chess import _NamedInt


class Color(_NamedInt, IntEnum):
    """A side. White is 1 and Black is 0, so `if board.turn:` asks whether White is to move."""

    __module__ = "pieceworks"
    WHITE = 1
    BLACK = 0

    __hash__ = int.__hash__

    @property
    def opposite(self) -> "Color":
        """The other side."""
        return Color(1 - self)

    @classmethod
    def _missing_(cls, value: object) -> "Color | None":
        names = {"white": cls.WHITE, "w": cls.WHITE, "black": cls.BLACK, "b": cls.BLACK}
        return names.get(value.strip().lower()) if isinstance(value, str) else None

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
    MOVE = "move"
    ATTACK = "attack"


class Reason(_Word):
    """Why a move is illegal. A verdict gives the first that applies."""

    __module__ = "pieceworks"
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    NO_PIECE = "no_piece"
    WRONG_TURN = "wrong_turn"
    SAME_SQUARE = "same_square"
    OWN_PIECE = "own_piece"
    WRONG_SHAPE = "wrong_shape"
    BLOCKED = "blocked"
    PROMOTION_MISSING = "promotion_missing"
    PROMOTION_INVALID = "promotion_invalid"
    INTO_CHECK = "into_check"
    PINNED = "pinned"
    STILL_IN_CHECK = "still_in_check"
    NO_CASTLING_RIGHT = "no_castling_right"
    CASTLING_BLOCKED = "castling_blocked"
    CASTLING_OUT_OF_CHECK = "castling_out_of_check"
    CASTLING_THROUGH_CHECK = "castling_through_check"
    CASTLING_INTO_CHECK = "castling_into_check"
    GAME_OVER = "game_over"
    OFF_BOARD = "off_board"
    NO_SCREEN = "no_screen"
    MUST_CAPTURE = "must_capture"
    GIVES_CHECK = "gives_check"
    EXPLODES_KING = "explodes_king"
    NOT_IN_POCKET = "not_in_pocket"
    DROP_INVALID = "drop_invalid"
    OUT_OF_REGION = "out_of_region"
    FACING_KINGS = "facing_kings"


class Termination(_Word):
    """The rule that ended a game. A variant's win or loss is that of the player to move."""

    __module__ = "pieceworks"
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient_material"
    SEVENTYFIVE_MOVES = "seventyfive_moves"
    FIVEFOLD_REPETITION = "fivefold_repetition"
    FIFTY_MOVES = "fifty_moves"
    THREEFOLD_REPETITION = "threefold_repetition"
    VARIANT_WIN = "variant_win"
    VARIANT_LOSS = "variant_loss"
    VARIANT_DRAW = "variant_draw"

    def __eq__(self, other: object) -> bool:
        if type(other).__module__ == "chess" and type(other).__name__ == "Termination":
            raise TypeError(f"cannot compare with python-chess's {other}: use pieceworks's own")
        return str.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = str.__hash__


class _Letter(str):
    """The letter that a `Move` promotes to or drops, where python-chess has a number."""

    __module__ = "pieceworks"
    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        if type(other) is int and 1 <= other <= 6:
            letter = "pnbrqk"[other - 1]
            raise TypeError(f"cannot compare a piece's letter with {other}: write {letter!r}")
        return str.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = str.__hash__
