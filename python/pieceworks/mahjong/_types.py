"""The enums and records of `pieceworks.mahjong`.

The core finds an enum's members by their order, and fills a record's fields by theirs.
"""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import Enum, IntEnum, StrEnum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeVar

from .._core.chess import _NamedInt, type_name
from .._core.mahjong import Action, Hand, Meld, Tile, changed_fan
from .._core.pgn import check_version
from .._errors import PieceworksError, RulesError
from ._patterns import Pattern, _Fans, pattern_named

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_Class = TypeVar("_Class", bound=type)


def _public(cls: _Class) -> _Class:
    """Make pickles name the public module, and give enum members a repr that evaluates back."""
    cls.__module__ = "pieceworks.mahjong"
    if issubclass(cls, Enum):
        setattr(cls, "__repr__", lambda member: f"{cls.__name__}.{member.name}")  # noqa: B010
    return cls


@_public
class Suit(_NamedInt, IntEnum):
    """Bamboo (`s`, 条), dots (`p`, 筒) or characters (`m`, 万)."""

    BAMBOO = 0
    DOTS = 1
    CHARACTERS = 2

    __hash__ = int.__hash__

    @classmethod
    def _missing_(cls, value: object) -> "Suit | None":
        try:
            return Action(f"void {value}").suit if isinstance(value, str) else None
        except PieceworksError:
            return None


@_public
class Mode(_NamedInt, IntEnum):
    """A way of playing. Its value is the number of players."""

    FOUR_PLAYER = 4
    THREE_PLAYER = 3

    __hash__ = int.__hash__

    @classmethod
    def _missing_(cls, value: object) -> "Mode | None":
        return cls.__members__.get(str(value).upper().replace("-", "_").replace(" ", "_"))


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
class EventKind(StrEnum):
    """What an `Event` is. `ADD` offers a tile to a pung, and `KONG` follows unless it is robbed."""

    GIVE = "give"
    RECEIVE = "receive"
    VOID = "void"
    DRAW = "draw"
    DISCARD = "discard"
    ADD = "add"
    PUNG = "pung"
    KONG = "kong"
    WIN = "win"


def _count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type_name(value)}")
    if not 0 <= operator.index(value) <= 255:
        raise RulesError(f"{name} must be from 0 to 255")
    return operator.index(value)


def _fans(given: object) -> _Fans:
    if not isinstance(given, Mapping):
        raise TypeError(f"fan must be a mapping from patterns to fan, not {type_name(given)}")
    fans: dict[Pattern | str, int] = {}
    for key, value in given.items():
        if not isinstance(key, str):
            raise TypeError(f"a key of fan is a Pattern or its name, not {type_name(key)}")
        if (pattern := pattern_named(key)) is None:
            raise RulesError(f"{key[:100]!r} is not a pattern. They are: {', '.join(Pattern)}")
        worth = _count(f"the fan of {pattern.value!r}", value)
        if fans.setdefault(pattern, worth) != worth:
            raise RulesError(f"fan gives {pattern.value!r} two values")
    return _Fans(fans)


_HOUSE_RULES = ("fan", "min_fan_on_discard", "pass_direction", "blood_river")
_FLAGS = ("pass_three", "self_draw_doubles", "kong_to_winner", "late_kong_paid", "blood_river")
_DIRECTIONS = ("next", "across", "previous", "seeded")


@_public
@dataclass(frozen=True)
class TableRules:
    """The options of a table. The defaults are the competition rules.

    - `fan_cap`: fan past this many add nothing; from 0 to 255.
    - `pass_three`: before play, each player gives three tiles of one suit to another.
    - `self_draw_doubles`: a self-draw doubles each payment, instead of adding 1.
    - `kong_to_winner`: after a win straight after a kong, the kong's payment goes to the winner,
      instead of back to its payers.
    - `late_kong_paid`: an added kong is paid even if its tile was not just drawn.
    - `fan`: from a `Pattern` or its name to its fan, from 0, which turns it off, to 255.
    - `min_fan_on_discard`: a hand of fewer fan can win only by self-draw.
    - `pass_direction`: who gets the three tiles. With "seeded", each wall picks.
    - `blood_river`: a winner stays in play with a fixed hand, and the deal ends with the wall.
    """

    fan_cap: int = 3
    pass_three: bool = False
    self_draw_doubles: bool = False
    kong_to_winner: bool = False
    late_kong_paid: bool = False
    fan: Mapping[Pattern, int] | Mapping[str, int] = _Fans()
    min_fan_on_discard: int = 0
    pass_direction: Literal["next", "across", "previous", "seeded"] = "next"
    blood_river: bool = False

    def __post_init__(self) -> None:
        values = vars(self)
        for name in ("fan_cap", "min_fan_on_discard"):
            values[name] = _count(name, values[name])
        for name in _FLAGS:
            if values[name] not in (True, False):
                raise TypeError(f"{name} must be True or False, not {values[name]!r}")
            values[name] = bool(values[name])
        if self.pass_direction not in _DIRECTIONS:
            known = ", ".join(map(repr, _DIRECTIONS))
            raise RulesError(f"pass_direction is one of {known}, not {self.pass_direction!r}")
        values["fan"] = _fans({} if values["fan"] is None else self.fan)
        if self.fan:
            values["fan"] = _Fans(changed_fan(self))

    def __getstate__(self) -> dict[str, object]:
        """House rules are left out of pickles and of the repr unless they are in play."""
        return {
            option.name: getattr(self, option.name)
            for option in fields(self)
            if option.name not in _HOUSE_RULES or getattr(self, option.name) != option.default
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The names of the options stand in for a version.
        if unknown := sorted(state.keys() - {option.name for option in fields(self)}):
            raise RulesError(
                f"these rules were pickled with {unknown[0]}, which this release lacks: "
                "upgrade pieceworks"
            )
        vars(self).update({name: getattr(self, name) for name in _HOUSE_RULES}, **state)
        self.__post_init__()

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.__getstate__().items())
        return f"{type(self).__name__}({options})"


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
    `winning_tile` until the seat has won. In blood river that is its latest winning tile.
    """

    tile_count: int
    melds: tuple[Meld, ...]
    discards: tuple[Tile, ...]
    void: Suit | None
    winning_tile: Tile | None
    score: int

    @property
    def has_won(self) -> bool:
        """Whether the seat has won, and so left play, unless the rules are blood river."""
        return self.winning_tile is not None


@_public
class Event(NamedTuple):
    """Something that `seat` did or got, which `table.at(step)` is the first to show.

    Every kind has a `tile`, but for a void, which has a `suit`. `source` is the other seat that a
    claimed or received tile came from.
    """

    step: int
    seat: int
    kind: EventKind
    tile: Tile | None
    suit: Suit | None
    source: int | None


@_public
class Advice(NamedTuple):
    """What `action` is worth to the player who takes it.

    `points` is the gain to expect from now to the end of the deal, and `error` the standard error
    of its rollouts' mean. `win_chance` is the chance that the player goes on to win.
    """

    action: Action
    points: float
    error: float
    win_chance: float


@_public
class Offer(NamedTuple):
    """A tile that `seat` has just discarded or, if `robbing`, is adding to a pung.

    `after_kong` says that the seat's last action before it was a kong.
    """

    tile: Tile
    seat: int
    robbing: bool
    after_kong: bool


class _Observed(NamedTuple):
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


@_public
class Observation(_Observed):
    """What one seat knows.

    `legal_actions` is empty unless the seat is to act. `drawn` is the tile that began its turn,
    `given` its choice for the pass of three, and `passed_fan` the fan of a win that it passed up,
    while that binds it. `seen` is every tile in sight outside its own hand and melds, ready for
    `Hand.useful_tiles`. A waiting seat goes on seeing the latest `offer` until someone acts in the
    open, so it cannot tell whether the tile could have been claimed.

    `rules`, `planes` and `mask` are not among the fields of the tuple.
    """

    _rules = TableRules()
    _planes: bytes | None = None

    @property
    def rules(self) -> TableRules:
        """The options in play. An observation that was made by hand has the default ones."""
        return self._rules

    @property
    def planes(self) -> "NDArray[np.uint8]":
        """What the seat knows as a new 41×27 array, laid out as in `MahjongEnv`."""
        import numpy as np

        if self._planes is None:
            raise PieceworksError(
                "only an observation as `Table.observe` gave it has planes: they hold the order of "
                "the discards, which its fields do not"
            )
        return np.frombuffer(self._planes, np.uint8).reshape(-1, 27).copy()

    @property
    def mask(self) -> "NDArray[np.bool_]":
        """A flag for each of the 113 actions, set for the legal ones."""
        import numpy as np

        mask = np.zeros(113, np.bool_)
        mask[[action.index for action in self.legal_actions]] = True
        return mask

    def _replace(self, /, **changes: Any) -> Self:
        changed = super()._replace(**changes)
        changed._rules = self._rules
        return changed

    __replace__ = _replace

    def __getstate__(self) -> tuple[int, TableRules, bytes | None]:
        return 1, self._rules, self._planes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version("Observation", state[0], 1)
        _, self._rules, self._planes = state
