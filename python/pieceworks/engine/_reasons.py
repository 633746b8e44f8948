"""Why a move is bad, from the engine's lines before and after it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from .._core.chess import Board, Move
from .._errors import RulesError
from ._analysis import Analysis

# How far a line is followed to see what it wins.
_PLIES = 8
# The first that a line has is the one that is named.
_TACTICS = {
    "doubleCheck": "a double check",
    "discoveredAttack": "a discovered attack",
    "fork": "a fork",
    "skewer": "a skewer",
    "trappedPiece": "the trapping of a piece",
    "pin": "a pin",
    "deflection": "a deflection",
    "capturingDefender": "the capture of a defender",
    "promotion": "a promotion",
}


def reason(board: Board, move: Move, before: Analysis, after: Analysis) -> str | None:
    """Words such as "hangs the knight on f6", or None if the lines show no cause."""
    played = board.after(move)
    if moves := _mate_for(played, after):
        return f"allows mate in {moves}"
    if played.is_stalemate():
        return "gives stalemate"
    if moves := _mate_for(board, before):
        return f"misses mate in {moves}"
    try:
        return _material_reason(board, move, before.pv, list(takewhile(bool, after.pv)))
    except RulesError:
        return None


def _mate_for(board: Board, analysis: Analysis) -> int:
    """The number of moves in which the side to move mates, or 0."""
    mate = (analysis.eval and analysis.eval.mate) or 0
    return max(0, mate if board.turn else -mate)


def _material_reason(
    board: Board, move: Move, best: Sequence[Move], answer: Sequence[Move]
) -> str | None:
    got = _outcome(board, [move, *answer[: _PLIES - 1]])
    possible = _outcome(board, best[:_PLIES])
    if got >= possible:
        return None
    if got < 0 and answer:
        played = board.after(move)
        loss = _capture_gain(played, answer[0]) - _gain(board, move)
        tactic = _tactic(played, answer)
        # A fork that happens to take a pawn is still a fork.
        if loss > 0 and (not tactic or loss >= -got / 2):
            return f"hangs {_victim(played, answer[0])}"
        if tactic:
            return f"allows {tactic}"
    if possible > 0:
        gain = 0 if best[0].to_square == move.to_square else _capture_gain(board, best[0])
        tactic = _tactic(board, best)
        if gain > 0 and (not tactic or gain >= possible / 2):
            return f"misses the win of {_victim(board, best[0])}"
        if tactic:
            return f"misses {tactic}"
    return None


def _outcome(board: Board, line: Sequence[Move]) -> float:
    """The material that a line wins for its first mover, once its last exchange is finished."""
    move, *rest = line
    if not rest:
        return max(0, board.see(move)) if _gain(board, move) else 0
    return _gain(board, move) - _outcome(board.after(move), rest)


def _gain(board: Board, move: Move) -> float:
    """What a move takes, and what its promotion adds."""

    def lead(position: Board) -> float:
        return position.material(board.turn) - position.material(not board.turn)

    return 0 if move.drop else lead(board.after(move)) - lead(board)


def _capture_gain(board: Board, move: Move) -> float:
    return board.see(move) if board.is_capture(move) else 0


def _victim(board: Board, capture: Move) -> str:
    piece = board.piece_at(capture.to_square)
    if piece is None:
        return "a pawn, en passant"
    # A full stop would end the sentence for the next review.
    return f"the {piece.kind.name.replace('.', '')} on {capture.to_square}"


def _tactic(board: Board, line: Sequence[Move]) -> str | None:
    """What the first move of a line does, alone or with the mover's next."""
    found = {*board.motifs(line[0]), *board.themes(line[:3])}
    return next((words for theme, words in _TACTICS.items() if theme in found), None)
