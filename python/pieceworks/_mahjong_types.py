"""The enums and records of `pieceworks.mahjong`.

The core finds an enum's members by their order, and fills a record's fields by theirs.
"""

import operator
from dataclasses import dataclass, fields
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple, TypeVar

from ._core.mahjong import Action, Hand, Meld, Tile
from ._errors import RulesError

_Class = TypeVar("_Class", bound=type)


def _public(cls: _Class) -> _Class:
    """Make pickles name the public module, and give enum members a repr that evaluates back."""
    cls.__module__ = "pieceworks.mahjong"
    if issubclass(cls, Enum):
        setattr(cls, "__repr__", lambda member: f"{cls.__name__}.{member.name}")  # noqa: B010
    return cls


@_public
class Suit(IntEnum):
    """Bamboo (`s`, 条), dots (`p`, 筒) or characters (`m`, 万)."""

    BAMBOO = 0
    DOTS = 1
    CHARACTERS = 2


@_public
class Mode(IntEnum):
    """A way of playing. Its value is the number of players."""

    FOUR_PLAYER = 4
    THREE_PLAYER = 3


@_public
class Pattern(StrEnum):
    """A source of fan. As a string, it is its English name."""

    KONG = "kong"
    ROOT = "root"
    ALL_PUNGS = "all pungs"
    GOLDEN_WAIT = "golden wait"
    FULL_FLUSH = "full flush"
    SEVEN_PAIRS = "seven pairs"
    KONG_REPLACEMENT = "kong replacement"
    AFTER_KONG = "after a kong"
    ROBBED_KONG = "robbing a kong"
    LAST_TILE = "last tile"

    @property
    def english(self) -> str:
        """The English name, as a plain string."""
        return self.value

    @property
    def chinese(self) -> str:
        """The Chinese name."""
        return _CHINESE[self]

    @property
    def fan(self) -> int:
        """What the pattern adds each time that it counts."""
        return 2 if self in (Pattern.FULL_FLUSH, Pattern.SEVEN_PAIRS) else 1


_CHINESE = {
    Pattern.KONG: "杠",
    Pattern.ROOT: "根",
    Pattern.ALL_PUNGS: "大对子",
    Pattern.GOLDEN_WAIT: "金钩钓",
    Pattern.FULL_FLUSH: "清一色",
    Pattern.SEVEN_PAIRS: "七对",
    Pattern.KONG_REPLACEMENT: "杠上花",
    Pattern.AFTER_KONG: "杠上炮",
    Pattern.ROBBED_KONG: "抢杠",
    Pattern.LAST_TILE: "海底",
}


@_public
class ActionKind(StrEnum):
    """The verb of an `Action`."""

    DISCARD = "discard"
    PUNG = "pung"
    KONG = "kong"
    GIVE = "give"
    VOID = "void"
    WIN = "win"
    PASS = "pass"


@_public
class Phase(StrEnum):
    """What a seat is being asked. `WAIT`, seen only in observations, means nothing for now."""

    GIVE = "give"
    VOID = "void"
    TURN = "turn"
    CLAIM = "claim"
    WAIT = "wait"
    OVER = "over"


@_public
class PaymentReason(StrEnum):
    """Why a `Payment` was made."""

    CLAIMED_KONG = "claimed_kong"
    CONCEALED_KONG = "concealed_kong"
    ADDED_KONG = "added_kong"
    WIN = "win"
    SELF_DRAW = "self_draw"
    KONG_RETURNED = "kong_returned"
    KONG_TRANSFERRED = "kong_transferred"
    KONG_REFUNDED = "kong_refunded"
    NOT_READY = "not_ready"


@_public
@dataclass(frozen=True)
class TableRules:
    """The options of a table. The defaults are the competition rules.

    `fan_cap`: fan past this many add nothing; from 0 to 255.
    `pass_three`: before play, each player gives three tiles of one suit to the next seat.
    `self_draw_doubles`: a self-draw doubles each payment, instead of adding 1.
    `kong_to_winner`: after a win straight after a kong, the kong's payment goes to the winner,
    instead of back to its payers.
    `late_kong_paid`: an added kong is paid even if its tile was not just drawn.
    """

    fan_cap: int = 3
    pass_three: bool = False
    self_draw_doubles: bool = False
    kong_to_winner: bool = False
    late_kong_paid: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.fan_cap, bool) or not hasattr(self.fan_cap, "__index__"):
            raise TypeError(f"fan_cap must be an integer, not {type(self.fan_cap).__name__}")
        object.__setattr__(self, "fan_cap", operator.index(self.fan_cap))
        if not 0 <= self.fan_cap <= 255:
            raise RulesError("fan_cap must be from 0 to 255")
        for option in fields(self)[1:]:
            value = getattr(self, option.name)
            if value not in (True, False):
                raise TypeError(f"{option.name} must be True or False, not {value!r}")
            object.__setattr__(self, option.name, bool(value))


@_public
class Score(NamedTuple):
    """What a complete hand is worth.

    `fan` is before the cap, and is the sum over `patterns`, where a kong or root appears once for
    each. `value` is 2 to the power of the capped fan. `points` is what each payer pays: the value,
    with the bonus for a self-draw.
    """

    fan: int
    patterns: tuple[Pattern, ...]
    value: int
    points: int


@_public
class Discard(NamedTuple):
    """Discarding `tile` leaves `shanten`, and `live` copies in all of the `useful` tiles."""

    tile: Tile
    shanten: int
    live: int
    useful: tuple[Tile, ...]


@_public
class Payment(NamedTuple):
    """Seat `payer` paid `points`, always more than 0, to seat `payee`."""

    payer: int
    payee: int
    points: int
    reason: PaymentReason


@_public
class Win(NamedTuple):
    """`seat` won on `tile`, which seat `source` gave up. `source` is None for a self-draw."""

    seat: int
    tile: Tile
    source: int | None
    score: Score


@_public
class Seat(NamedTuple):
    """What everyone can see of one seat.

    `tile_count` counts its standing tiles. `melds` and `discards` are oldest first, and a claimed
    tile is no longer among the discards. `void` is None until everyone has chosen, and
    `winning_tile` until the seat has won.
    """

    tile_count: int
    melds: tuple[Meld, ...]
    discards: tuple[Tile, ...]
    void: Suit | None
    winning_tile: Tile | None
    score: int

    @property
    def has_won(self) -> bool:
        """Whether the seat has won, and so left play."""
        return self.winning_tile is not None


@_public
class Offer(NamedTuple):
    """A tile that `seat` has just discarded or, if `robbing`, is adding to a pung.

    `after_kong` says that the seat's last action before it was a kong.
    """

    tile: Tile
    seat: int
    robbing: bool
    after_kong: bool


@_public
class Observation(NamedTuple):
    """What one seat knows.

    `legal_actions` is empty unless the seat is to act. `drawn` is the tile that began its turn,
    `given` its choice for the pass of three, and `passed_fan` the fan of a win that it passed up,
    while that binds it. `seen` is every tile in sight outside its own hand and melds, ready for
    `Hand.useful_tiles`. A waiting seat goes on seeing the latest `offer` until someone acts in the
    open, so it cannot tell whether the tile could have been claimed.
    """

    seat: int
    phase: Phase
    legal_actions: tuple[Action, ...]
    hand: Hand
    drawn: Tile | None
    given: tuple[Tile, ...]
    passed_fan: int | None
    offer: Offer | None
    seats: tuple[Seat, ...]
    seen: tuple[Tile, ...]
    tiles_left: int
    dealer: int
    payments: tuple[Payment, ...]
