"""The positions that games are steered to.

The scores are guesses at what helps in games like chess. Only legal moves are scored, so in other
rules a wrong guess costs the goal and nothing else.
"""

from collections.abc import Callable
from functools import partial

from .._core.chess import Board, Move, Square
from .._enums import Color, MoveType, Reason
from ._ambush import Ambush
from ._probes import (
    WINGS,
    advance,
    can_promote,
    captures_on,
    castling_partners,
    double_steps,
    is_double_check,
    is_one_way,
    loses_rights,
)
from ._steering import Play, Policy, Score, aimless


def _finish(play: Play) -> None:
    """Sometimes stop a ply short of the goal, and sometimes make use of it."""
    chance = play.rng.random()
    if chance < 0.08:
        play.take_back()
    elif chance < 0.16:
        play.push_rare()


def _gain(move: Move, target: Square) -> int:
    return move.from_square.distance_to(target) - move.to_square.distance_to(target)


def _reach(board: Board, move: Move) -> int:
    return len(board.after(move).attacks(move.to_square))


def _peaceful(board: Board) -> Score:
    return lambda move: -3 * board.is_capture(move) - 3 * loses_rights(board, move)


def _greedy(board: Board) -> Score:
    return lambda move: 0.5 * board.is_capture(move)


def _anything(play: Play) -> None:
    """Random moves, of which some are the rarest to be had."""
    plies = play.rng.randint(0, play.rng.choice([play.plies_left // 4, play.plies_left]))
    policy = play.rng.choice([aimless, _greedy])
    for _ in range(plies):
        if play.rng.random() < 0.1:
            play.push_rare()
        else:
            play.wander(1, policy)


def _repetition(play: Play) -> None:
    def go_back(board: Board) -> Score:
        earlier = board.move_stack[-2:-1]
        back = [Move(move.to_square, move.from_square) for move in earlier]
        return lambda move: 2 * (move in back) - 2 * is_one_way(board, move)

    play.wander(play.rng.randrange(12))
    play.wander(play.rng.randrange(4, 22), go_back)


def _clearing(wing: str, focus: Square, spared: Square | None = None) -> Policy:
    """Clear the way for castling, but for the piece on `spared`. Then open lines to `focus`."""

    def policy(board: Board) -> Score:
        blockers = [s for s in _blockers(board, wing, board.turn) if s != spared]
        guards = {square for blocker in blockers for square in board.attacks(blocker)}
        return lambda move: (
            4 * (move.from_square in blockers)
            + 2 * (move.from_square in guards)
            + (move.from_square.distance_to(focus) == 1 and move.from_square.rank != focus.rank)
            - 5 * (move.to_square.rank == focus.rank)
            - 9 * (move.from_square == spared or loses_rights(board, move))
            - 2 * board.is_capture(move)
        )

    return policy


def _blockers(board: Board, wing: str, color: Color) -> list[Square]:
    verdict = board.castling(wing, color)
    return verdict.squares if verdict.reason == Reason.CASTLING_BLOCKED else []


def _raiding(target: Square) -> Policy:
    def policy(board: Board) -> Score:
        return lambda move: (
            0.3 * _gain(move, target)
            + 0.08 * _reach(board, move)
            - 9 * loses_rights(board, move)
            - board.gives_check(move)
        )

    return policy


def _prepare_castling(play: Play) -> tuple[str, Square, Square] | None:
    """A wing on which the side may yet castle, and the squares of its two pieces."""
    play.wander(play.rng.randrange(6), _peaceful)
    king = play.board.king(play.side)
    partners = castling_partners(play.board, play.side)
    if king is None or not partners:
        return None
    partner = play.rng.choice(partners)
    return WINGS[partner.file < king.file], king, partner


def _castling(reasons: tuple[Reason | None, ...], play: Play) -> None:
    if (found := _prepare_castling(play)) is None:
        return _anything(play)
    wing, king, _ = found

    def is_met(board: Board) -> bool:
        return board.castling(wing).reason in reasons

    if play.pursue(is_met, _clearing(wing, king), _raiding(king), 50):
        _finish(play)


def _castling_blocked(play: Play) -> None:
    """Only the most valuable of the pieces in the way is left."""
    if (found := _prepare_castling(play)) is None:
        return _anything(play)
    _, king, _ = found
    placed = play.board.piece_map()
    blockers = [
        (placed[square].value + play.rng.random(), wing, square)
        for wing in WINGS
        for square in _blockers(play.board, wing, play.side)
    ]
    if not blockers:
        return None
    _, wing, spared = max(blockers)

    def is_met(board: Board) -> bool:
        return _blockers(board, wing, board.turn) == [spared]

    play.pursue(is_met, _clearing(wing, king, spared), _peaceful, 30)


def _partner_taken(play: Play) -> None:
    """A piece that could castle is taken where it stands, or is about to be."""
    if (found := _prepare_castling(play)) is None:
        return _anything(play)
    wing, _, partner = found
    clearing = _clearing(wing, partner)
    play.pursue(lambda board: not _blockers(board, wing, board.turn), clearing, aimless, 16)
    play.side = play.side.opposite
    is_met = play.pursue(
        lambda board: any(captures_on(board, partner)), _raiding(partner), clearing, 50
    )
    if is_met and play.rng.random() < 0.7:
        play.push(play.rng.choice(captures_on(play.board, partner)))


def _en_passant(is_legal: bool, play: Play) -> None:
    files = play.board.rules.size[0]
    waiting = play.board.replace(turn=play.side.opposite, validate=False)
    edge = 0 if is_legal else 2
    doubles = [m for m in double_steps(waiting) if edge <= m.to_square.file < files - edge]
    if not doubles:
        return _anything(play)
    # A plan that is slow to work seldom does, so another is tried.
    for _ in range(3):
        play.take_back(len(play.board.move_stack))
        play.wander(play.rng.randrange(8 if is_legal else 3), _peaceful)
        plan = Ambush(waiting, play.rng.choice(doubles), is_legal, play.rng.random() < 0.5)
        if play.pursue(plan.is_met, plan.ours, plan.theirs, 26):
            return _finish(play)


def _promotion(play: Play) -> None:
    def ours(board: Board) -> Score:
        return lambda move: is_one_way(board, move) * advance(board, play.side, move.to_square)

    play.wander(play.rng.randrange(12))
    if play.pursue(can_promote, ours, _peaceful, 60):
        _finish(play)


def _exposing(board: Board) -> Score:
    """Bring the king to the middle rank."""
    king = board.king(board.turn)
    middle = (board.rules.size[1] - 1) / 2

    def score(move: Move) -> float:
        if move.from_square == king:
            return abs(king.rank - middle) - abs(move.to_square.rank - middle) + 0.7
        is_guard = king is not None and move.from_square.distance_to(king) == 1
        return is_guard - 2 * board.is_capture(move)

    return score


def _masking(board: Board) -> Score:
    """Aim at the king from behind a piece, or step in front of a piece that does."""
    king = board.king(board.turn.opposite)
    placed = board.piece_map()

    def score(move: Move) -> float:
        piece = placed.get(move.from_square)
        if king is None or piece is None or move.to_square == king or board.gives_check(move):
            return -2
        aims = [piece.movable(s, king, MoveType.ATTACK) for s in (move.from_square, move.to_square)]
        return aims[1] - 2 * aims[0] + 0.4 * (_gain(move, king) > 0)

    return score


def _closing_in(board: Board) -> Score:
    king = board.king(board.turn.opposite)
    if king is None:
        return _greedy(board)
    return lambda move: (
        0.4 * (_gain(move, king) > 0) + 0.1 * _reach(board, move) - board.gives_check(move)
    )


def _near_king(distance: int, board: Board, move: Move) -> bool:
    king = board.king(board.turn)
    nearest = (square.distance_to(king) for square in (move.from_square, move.to_square) if king)
    return min(nearest, default=0) <= distance


def _double_check(play: Play) -> None:
    if play.pursue(is_double_check, _exposing, _masking, 50, partial(_near_king, 0)):
        _finish(play)


def _ending(is_met: Callable[[Board], bool], play: Play) -> None:
    play.wander(play.rng.randrange(play.rng.choice([1, 30])))
    if play.pursue(is_met, _peaceful, _closing_in, 60, partial(_near_king, 1)):
        _finish(play)


def _stalemate(play: Play) -> None:
    """One side gives its pieces away, and the other takes its moves away."""

    def ours(board: Board) -> Score:
        king = board.king(board.turn)

        def score(move: Move) -> float:
            is_offered = board.after(move).is_attacked_by(board.turn.opposite, move.to_square)
            return 3 * is_offered - 6 * board.is_capture(move) + (move.from_square != king)

        return score

    def theirs(board: Board) -> Score:
        def score(move: Move) -> float:
            after = board.after(move)
            freedom = 9 if after.is_check() else len(after.legal_moves)
            return 20 * board.is_capture(move) - freedom - 12 * after.is_check()

        return score

    def is_near(board: Board, _move: Move) -> bool:
        return len(board.legal_moves) <= 8

    if play.pursue(Board.is_stalemate, ours, theirs, 120, is_near):
        _finish(play)


_ATTACKED = (
    Reason.CASTLING_OUT_OF_CHECK,
    Reason.CASTLING_THROUGH_CHECK,
    Reason.CASTLING_INTO_CHECK,
)
_through_check = partial(_castling, (Reason.CASTLING_THROUGH_CHECK,))
_pinned_en_passant = partial(_en_passant, False)

# Each is as likely as any other, and examples shrink to the first.
GOALS: list[Callable[[Play], None]] = [
    *[_anything] * 4,
    _repetition,
    partial(_castling, (None,)),
    partial(_castling, _ATTACKED),
    *[_through_check] * 2,
    *[_castling_blocked] * 2,
    *[_partner_taken] * 2,
    partial(_en_passant, True),
    *[_pinned_en_passant] * 4,
    _promotion,
    *[_double_check] * 2,
    partial(_ending, Board.is_checkmate),
    partial(_ending, Board.is_game_over),
    _stalemate,
]
