"""Boards that are reached by play.

Some bytes choose a goal and a seed, from which a game is planned. The others each keep or drop one
move of the plan, so Hypothesis shrinks a game by lowering them to 0, without planning another.
"""

from collections import deque
from collections.abc import Sequence
from itertools import cycle
from random import Random
from typing import NamedTuple

from .._cached import cached
from .._core.chess import Board, Move, Rules, Square
from .._enums import Color
from ._goals import GOALS
from ._hypothesis import st, uniform_bytes, within
from ._probes import loses_rights
from ._rules import _AnyRules, under
from ._steering import Play

_MOST_PLIES = 10_000
# In a longer game, a byte keeps several moves.
_MOST_KEEPERS = 120


class _Step(NamedTuple):
    color: Color
    move: Move
    # The first ply on which this piece moved, which stands for the piece.
    piece: int


def boards(rules: _AnyRules = None, *, max_plies: int = 120) -> st.SearchStrategy[Board]:
    """Boards that are reached by legal play from the start, with their history.

    Most games are steered to something rare, such as castling that an attack bars, a pinned capture
    en passant, or stalemate. They shrink to few moves. `max_plies` is from 0 to 10,000.
    """
    most = within("max_plies", max_plies, 0, _MOST_PLIES)
    return under(rules, lambda rules: _board(rules, most))


@st.composite
def _board(draw: st.DrawFn, rules: Rules, max_plies: int) -> Board:
    drawn = draw(uniform_bytes(7 + min(max_plies, _MOST_KEEPERS)))
    # This limit hardly ever binds until it is shrunk. Then it bars shrinking to a longer game.
    limit = min(int.from_bytes(drawn[:2]), max_plies)
    plan = _plan(rules, drawn[2] % len(GOALS), drawn[3:7], max_plies)
    kept = [step for step, keeper in zip(plan, cycle(drawn[7:])) if keeper]
    if len(kept) < len(plan):
        return _thinned(rules, kept, limit)
    board = Board(rules=rules)
    for step in plan[:limit]:
        board.push(step.move)
    return board


@cached
def _plan(rules: Rules, goal: int, seed: bytes, max_plies: int) -> Sequence[_Step]:
    play = Play(Board(rules=rules), Random(seed), max_plies)
    GOALS[goal](play)
    board = Board(rules=rules)
    steps = []
    movers: dict[Square, int] = {}
    for ply, move in enumerate(play.board.move_stack):
        piece = ply if move.drop else movers.pop(move.from_square, ply)
        movers[move.to_square] = piece
        steps.append(_Step(board.turn, move, piece))
        board.push(move)
    return steps


def _thinned(rules: Rules, steps: list[_Step], limit: int) -> Board:
    """The game in which each side plays what it can of its steps, in their order.

    The side that has fewer begins with waiting moves, so that both finish together. That lets a
    move be dropped alone, and the game is shorter once each side has lost one.
    """
    board = Board(rules=rules)
    if not steps:
        return board
    queues = {color: deque(step for step in steps if step.color == color) for color in Color}
    first, second = queues[board.turn], queues[board.turn.opposite]
    is_odd = steps[-1].color == board.turn
    plies = 2 * max(len(first) - is_odd, len(second)) + is_odd
    needed = {square for step in steps for square in (step.move.from_square, step.move.to_square)}
    places: dict[int, Square] = {}
    for ply in range(min(plies, limit)):
        if board.is_game_over():
            break
        queue = queues[board.turn]
        is_due = len(queue) >= (plies - ply + 1) // 2
        move = _next_move(board, queue, places) if is_due else None
        board.push(_waiting_move(board, needed) if move is None else move)
    return board


def _next_move(board: Board, queue: deque[_Step], places: dict[int, Square]) -> Move | None:
    """Take the first step that can be played, by its piece from wherever that now stands."""
    legal = board.legal_moves
    for step in queue:
        move = step.move
        if step.piece in places:
            move = Move(places[step.piece], move.to_square, move.promotion)
        if move in legal:
            queue.remove(step)
            places[step.piece] = move.to_square
            return move
    return None


def _waiting_move(board: Board, needed: set[Square]) -> Move:
    def harm(move: Move) -> tuple[bool, ...]:
        return (
            move.from_square in needed or move.to_square in needed,
            board.is_capture(move) or board.gives_check(move),
            loses_rights(board, move),
        )

    return min(sorted(board.legal_moves, key=str), key=harm)
