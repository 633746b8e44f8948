"""Valid set-ups.

Some bytes choose a scene and a seed, from which a position is planned. The others each keep or drop
a piece or a right, so Hypothesis shrinks a position by lowering them to 0, within one plan.
"""

from random import Random

from .._cached import cached
from .._cells import squares_of
from .._core.chess import Board, Rules
from .._enums import Color
from .._errors import PieceworksError
from ._hypothesis import st, uniform_bytes, within
from ._probes import edited
from ._reserve import with_reserve
from ._rules import _AnyRules, under
from ._scenes import SCENES
from ._stage import Stage, fewest_pieces, without

_HEADER = 9


def positions(
    rules: _AnyRules = None, *, max_pieces: int | None = None
) -> st.SearchStrategy[Board]:
    """Boards that are set up, with no history. Each is valid, but no game need reach it.

    Each has no more material than a game can have, and no check that no move could have given.
    Most are built around something rare, such as castling that an attack bars, a pinned capture en
    passant, or stalemate. They shrink to few pieces. `max_pieces` counts those on the board, and is
    by default as many as the game starts with.
    """
    if max_pieces is not None:
        max_pieces = within("max_pieces", max_pieces, 2, 10_000)

    def strategy(rules: Rules) -> st.SearchStrategy[Board]:
        most = len(Board(rules=rules).piece_map()) if max_pieces is None else max_pieces
        if (fewest := len(fewest_pieces(rules, most).piece_map())) > most:
            raise PieceworksError(f"max_pieces is {most}, but these rules need {fewest} pieces")
        return _position(rules, min(most, len(squares_of(rules.size))))

    return under(rules, strategy)


@st.composite
def _position(draw: st.DrawFn, rules: Rules, max_pieces: int) -> Board:
    drawn = draw(uniform_bytes(_HEADER + max_pieces))
    keepers = drawn[:max_pieces]
    rights, clock, reserve, turn, scene, *seed = drawn[max_pieces:]
    color = Color.BLACK if turn % 2 else Color.WHITE
    board, planned_reserve = _plan(rules, scene % len(SCENES), bytes(seed), color, max_pieces)
    placed = zip(board.piece_map(), keepers, strict=False)
    board = without(board, [square for square, keeper in placed if not keeper])
    if not rights:
        board = edited(board, castling="-", ep_square=None) or board
    if not clock:
        board = board.replace(halfmove_clock=0, fullmove_number=1)
    return with_reserve(board, Random(bytes(seed)), min(reserve, planned_reserve))


@cached
def _plan(rules: Rules, scene: int, seed: bytes, turn: Color, max_pieces: int) -> tuple[Board, int]:
    """A position, and how many things its reserve has."""
    rng = Random(seed)
    stage = Stage(rules, rng, turn, max_pieces)
    SCENES[scene](stage)
    return stage.board, rng.choice([0, rng.randrange(4), rng.randrange(20)])
