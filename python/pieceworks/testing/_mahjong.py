"""Tiles, hands and tables."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, cycle, repeat
from random import Random
from typing import TypeVar

from .. import mahjong
from .._core.mahjong import Hand, Meld, Table, Tile, greedy_action
from ..mahjong import Mode, Pattern, Suit, TableRules
from ._hypothesis import st, uniform_bytes, within

_T = TypeVar("_T")

_KINDS = range(27)
# The kinds of a group, counted from its first.
_PAIR, _PUNG, _KONG, _RUN = (0, 0), (0, 0, 0), (0, 0, 0, 0), (0, 1, 2)
# With every tile in the void suit, a hand must gain all fourteen.
_MOST_SHANTEN = 13


def tiles(mode: Mode | int | str = Mode.FOUR_PLAYER) -> st.SearchStrategy[Tile]:
    """The tiles of the set, each copy with its own id."""
    return st.sampled_from(mahjong.tiles(mode))


def hands(*, shanten: int | None = None) -> st.SearchStrategy[Hand]:
    """Whole hands of 13 or 14 tiles, with and without melds and a void suit.

    `shanten` is from −1, a win, to 13. With None, most hands are complete or close to it. They
    shrink to low tiles of one suit, with no melds.
    """
    if shanten is None:
        return _hand([0, -1, 1, 2, 3] * 6 + list(range(4, _MOST_SHANTEN + 1)))
    return _hand([within("shanten", shanten, -1, _MOST_SHANTEN)])


def tables(
    mode: Mode | int | str | None = None, *, rules: TableRules | None = None
) -> st.SearchStrategy[Table]:
    """Deals at any point from the first choice to the end, played well or badly.

    `mode` and `rules` are drawn too, house rules and all, unless they are given. They shrink to few
    actions, with four players and the competition rules.
    """
    checked = Table(Mode.FOUR_PLAYER if mode is None else mode, seed=0, rules=rules)
    modes = st.sampled_from(list(Mode)) if mode is None else st.just(checked.mode)
    usual = st.just(checked.rules)
    return _table(modes, st.one_of(usual, _table_rules()) if rules is None else usual)


class _Choices:
    """Bytes, each of which chooses among some options, and the first when it has shrunk."""

    def __init__(self, drawn: bytes) -> None:
        self.bytes = cycle(drawn)

    def pick(self, options: Sequence[_T]) -> _T:
        return options[next(self.bytes) % len(options)]


@st.composite
def _hand(draw: st.DrawFn, targets: list[int]) -> Hand:
    """A complete hand, spoilt a tile at a time. No swap moves the shanten by more than one."""
    choices = _Choices(draw(uniform_bytes(32)))
    target = choices.pick(targets)
    void = choices.pick(list(reversed(Suit)))
    has_void = choices.pick([False, True])
    drawn = choices.pick([*range(14), *[None] * 10])
    standing, melds = _complete(choices, void, min(4, (_MOST_SHANTEN - target) // 3))
    if target >= 0 and drawn is not None:
        del standing[-1 - drawn % len(standing)]

    def hand_of(kinds: list[int], void: Suit | None = void) -> Hand:
        return Hand([Tile.from_kind(kind) for kind in kinds], melds=melds, void=void)

    melded = [tile.kind for meld in melds for tile in meld.tiles]
    while (now := hand_of(standing).shanten()) < target:
        swaps = partial(_swaps, standing, melded, void, choices.pick(_KINDS), choices.pick(_KINDS))
        worse = (kinds for kinds in swaps() if hand_of(kinds).shanten() > now)
        # Where no swap hurts at once, one for a void tile is still a step to the worst hand.
        voided = (kinds for kinds in swaps() if kinds[-1] // 9 == void)
        standing = next(chain(worse, voided))
    open_hand = hand_of(standing, None)
    return hand_of(standing) if has_void or open_hand.shanten() != target else open_hand


def _complete(choices: _Choices, void: Suit, most_melds: int) -> tuple[list[int], list[Meld]]:
    """The standing kinds and the melds of four sets and a pair, or of seven pairs."""
    suits = [suit for suit in Suit if suit != void]
    suits = choices.pick([suits[:1], suits, suits, suits, suits[1:]])
    kinds = [kind for kind in _KINDS if kind // 9 in suits]
    used: list[int] = []

    def free(shape: tuple[int, ...]) -> list[list[int]]:
        groups = [[kind + step for step in shape] for kind in kinds if kind % 9 + shape[-1] < 9]
        return [g for g in groups if all(used.count(kind) + g.count(kind) <= 4 for kind in g)]

    def take(shape: tuple[int, ...]) -> list[int]:
        # Three kongs can leave a suit with no run, but then they leave it a pung.
        group = choices.pick(free(shape) or free(_PUNG))
        used.extend(group)
        return group

    if choices.pick([False] * 5 + [True]):
        return [kind for _ in range(7) for kind in take(_PAIR)], []
    count = min(most_melds, choices.pick([0, 0, 0, 0, 1, 1, 2, 3, 4]))
    melds = []
    for _ in range(count):
        shape, concealed = choices.pick([(_PUNG, False)] * 2 + [(_KONG, False), (_KONG, True)])
        melds.append(Meld([Tile.from_kind(kind) for kind in take(shape)], concealed))
    sets = [kind for _ in range(4 - count) for kind in take(choices.pick([_RUN, _PUNG]))]
    return sets + take(_PAIR), melds


def _swaps(
    standing: list[int], melded: list[int], void: Suit, place: int, first: int
) -> Iterator[list[int]]:
    """The hand with a tile that is not void swapped for another, which comes last."""
    kinds = [*_KINDS[first:], *_KINDS[:first]]
    free = [kind for kind in kinds if standing.count(kind) + melded.count(kind) < 4]
    for step in range(len(standing)):
        gone = (place + step) % len(standing)
        if standing[gone] // 9 != void:
            yield from ([*standing[:gone], *standing[gone + 1 :], kind] for kind in free)


@st.composite
def _table_rules(draw: st.DrawFn) -> TableRules:
    return TableRules(
        fan_cap=draw(st.sampled_from([3, 0, 2, 5, 40])),
        pass_three=draw(st.booleans()),
        self_draw_doubles=draw(st.booleans()),
        kong_to_winner=draw(st.booleans()),
        late_kong_paid=draw(st.booleans()),
        fan=draw(st.dictionaries(st.sampled_from(list(Pattern)), st.integers(0, 3), max_size=4)),
        min_fan_on_discard=draw(st.integers(0, 2)),
        pass_direction=draw(st.sampled_from(["next", "across", "previous", "seeded"])),
        blood_river=draw(st.booleans()),
    )


@st.composite
def _table(
    draw: st.DrawFn, modes: st.SearchStrategy[Mode], rules: st.SearchStrategy[TableRules]
) -> Table:
    steps, dealer, care, *seed = draw(uniform_bytes(7))
    mode = draw(modes)
    table = Table(mode, seed=int.from_bytes(seed), dealer=dealer % mode, rules=draw(rules))
    rng = Random(table.seed)
    slips = [0, 0.05, 0.2, 1][care % 4]
    # The highest bytes stand for the whole deal.
    for _ in range(steps // 2) if steps < 200 else repeat(None):
        if table.is_over():
            break
        is_slip = rng.random() < slips
        table.step(rng.choice(table.legal_actions) if is_slip else greedy_action(table))
    return table
