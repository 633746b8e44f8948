"""Squares, pieces, ways to move, and whole sets of rules."""

import operator
import re
import string
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias, TypeVar

from .._cells import LARGEST_SIZE, squares_of
from .._core.chess import (
    Board,
    Direction,
    Hopper,
    Limited,
    Pawn,
    Piece,
    PieceKind,
    Rules,
    Square,
    Strategy,
    Unlimited,
)
from .._enums import Color
from .._errors import FenError, RulesError
from ._hypothesis import st
from ._probes import kinds_in_play

_AnyRules: TypeAlias = Rules | str | st.SearchStrategy[Rules | str] | None
_T = TypeVar("_T")

_SMALLEST = 4
_LEAPS = [(0, 1), (1, 1), (1, 2), (0, 2), (2, 2), (1, 3), (0, 3), (2, 3)]
# Changes of law. Those that make sense only together are one change.
_LAWS: list[dict[str, Any]] = [
    {"stalemate": "loss"},
    {"stalemate": "win"},
    {"checkmate": "win"},
    {"castling": False},
    {"double_step": False},
    {"en_passant": None},
    {"facing_kings": False},
    {"checks": False},
    {"must_capture": True},
    {"explosions": True},
    {"promotion_zone": "last 2 ranks"},
    {"promotion_zone": "last 2 ranks", "promotion_optional": True},
    {"promotion_limits": {"q": 1}},
    {"drops": True},
    {"drops": True, "drop_zone": "center"},
    {"repetitions": 2, "repetition": "loss"},
    {"repetitions": None},
    {"perpetual_check": True},
    {"move_rule": 10},
    {"move_rule": None},
    {"pawn_moves_reset": False},
    {"counting": "asean", "en_passant": None},
    {"royal": None, "extinction": "k"},
    {"extinction": "p"},
    {"bare_king": True},
    {"goal": "center"},
    {"goal": "last rank", "goal_pieces": "*"},
    {"checks_to_win": 1},
    {"checks_to_win": 5},
]


def under(
    rules: _AnyRules, make: Callable[[Rules], st.SearchStrategy[_T]]
) -> st.SearchStrategy[_T]:
    """The strategy for these rules, or for each that is drawn."""
    if isinstance(rules, st.SearchStrategy):
        return rules.flatmap(lambda drawn: under(drawn, make))
    return make(Board(rules=rules).rules)


def squares(rules: _AnyRules = None) -> st.SearchStrategy[Square]:
    """The squares of the board. They shrink to a1."""
    return under(rules, lambda rules: st.sampled_from(squares_of(rules.size)))


def pieces(rules: _AnyRules = None) -> st.SearchStrategy[Piece]:
    """The pieces of the game, in both colours."""

    def every(rules: Rules) -> list[Piece]:
        return [Piece(kind, color) for kind in kinds_in_play(rules) for color in Color]

    return under(rules, lambda rules: st.sampled_from(every(rules)))


def strategies() -> st.SearchStrategy[Strategy]:
    """Ways to move: unions of leapers, riders, lame leapers, hoppers and pawns.

    A part may have only some of its directions, and may only move or only attack. They shrink to
    one orthogonal step.
    """
    return _strategy()


def rules() -> st.SearchStrategy[Rules]:
    """The built-in games, and variations with other pieces, promotions, starts, sizes and laws.

    Each has a start with a legal move. They shrink to standard chess.
    """
    return _rules()


@st.composite
def _strategy(draw: st.DrawFn) -> Strategy:
    return reduce(operator.or_, draw(st.lists(_part(), min_size=1, max_size=3)))


@st.composite
def _part(draw: st.DrawFn) -> Strategy:
    steps = list(Direction(*draw(st.sampled_from(_LEAPS))).symmetric())
    if draw(st.booleans()):
        steps = draw(st.lists(st.sampled_from(steps), min_size=1, unique=True))
    limit = draw(st.integers(1, 4))
    shapes = [
        Limited(steps, limit),
        Unlimited(steps),
        Limited(steps, limit, lame=True),
        Hopper(steps),
        Hopper(steps, limit),
    ]
    shape = draw(st.sampled_from([*shapes, None]))
    if shape is None:
        return draw(_pawn())
    return draw(st.sampled_from([shape, shape, shape.moves_only(), shape.attacks_only()]))


@st.composite
def _pawn(draw: st.DrawFn) -> Strategy:
    forward = st.sampled_from([Direction.NORTH, Direction.NORTHEAST, Direction.NORTHWEST])
    steps = st.lists(forward, min_size=1, unique=True)
    return Pawn(draw(steps), draw(steps), draw(st.sampled_from([None, 2, 3])))


@st.composite
def _rules(draw: st.DrawFn) -> Rules:
    rules = draw(st.sampled_from(Rules._built_in()))
    changes = st.sampled_from([_add_kind, _replace_kind, _resize, _change_laws])
    for _ in range(3):
        if not draw(st.booleans()):
            break
        rules = draw(changes)(draw, rules)
    return rules


def _varied(rules: Rules, *kinds: PieceKind, **changes: Any) -> Rules:
    """The rules with these changes, unless the core refuses them or they leave no game to play."""
    try:
        varied = Rules(*kinds, base=rules, **changes)
        is_playable = not Board(rules=varied).is_game_over()
    except (RulesError, FenError):
        return rules
    return varied if is_playable else rules


def _change_laws(draw: st.DrawFn, rules: Rules) -> Rules:
    for laws in draw(st.lists(st.sampled_from(_LAWS), min_size=1, max_size=3)):
        rules = _varied(rules, **laws)
    return rules


def _kind(draw: st.DrawFn, letter: str) -> PieceKind:
    return PieceKind(f"piece {letter}", letter, draw(strategies()), value=draw(st.integers(1, 12)))


def _replace_kind(draw: st.DrawFn, rules: Rules) -> Rules:
    return _varied(rules, _kind(draw, draw(st.sampled_from(kinds_in_play(rules))).letter))


def _add_kind(draw: st.DrawFn, rules: Rules) -> Rules:
    """A new kind, which may be a promotion, and stands in for another at the start if it can."""
    taken = {kind.letter for kind in rules.kinds}
    letter = next(letter for letter in reversed(string.ascii_lowercase) if letter not in taken)
    old = draw(st.sampled_from(kinds_in_play(rules))).letter
    placement, rest = rules.start.split(" ", 1)
    placement = placement.replace(old, letter).replace(old.upper(), letter.upper())
    rules = _varied(rules, _kind(draw, letter))
    if draw(st.booleans()):
        rules = _varied(rules, promotions=rules.promotions + letter)
    return _varied(rules, start=f"{placement} {rest}")


def _resize(draw: st.DrawFn, rules: Rules) -> Rules:
    """Files come and go at the edges of the start, and ranks in its middle."""
    old_files, old_ranks = rules.size
    most_files, most_ranks = LARGEST_SIZE
    files = draw(st.integers(_SMALLEST, most_files))
    ranks = draw(st.integers(_SMALLEST, most_ranks))
    start = Board(rules=rules)

    def row(rank: int) -> str:
        shift = (old_files - files) // 2
        sources = (min(max(file + shift, 0), old_files - 1) for file in range(files))
        found = (start.piece_at(Square.at(file, rank)) for file in sources)
        return "".join(piece.symbol() if piece else "." for piece in found)

    kept = min(ranks, old_ranks)
    rows = [row(old_ranks - 1 - rank) for rank in range(kept // 2)]
    rows += ["." * files] * (ranks - kept)
    rows += [row(rank) for rank in reversed(range(kept - kept // 2))]
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))
    return _varied(rules, size=(files, ranks), start=placement)
