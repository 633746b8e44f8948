"""What a board has to say: how the game stands, and why a move is refused. The core judges."""

from typing import NamedTuple

from .. import Board, Color, FenError, Move, Outcome, Piece, Reason, Square, Verdict
from .._svg.diagram import piece_name
from ._selection import must_pass

# What can stop a piece from making a move that it otherwise has, the most telling first.
_RESTRAINTS = (
    Reason.MUST_CAPTURE,
    Reason.PINNED,
    Reason.STILL_IN_CHECK,
    Reason.INTO_CHECK,
    Reason.GIVES_CHECK,
    Reason.EXPLODES_KING,
)
_ENDINGS = {"seventyfive_moves": "75 moves without a capture or a pawn move"}
_WINGS = {"kingside": 6, "queenside": 2}  # the file on which the king ends


class Refusal(NamedTuple):
    words: str
    verdict: Verdict | None = None


def side(color: Color) -> str:
    return "White" if color else "Black"


def _is_game(board: Board) -> bool:
    """False for a study board that lacks a king which its rules ask for."""
    try:
        Board(board.fen(), rules=board.rules)
    except FenError:
        return all(board.king(color) is not None for color in Color)
    return True


def ending(board: Board) -> Outcome | None:
    return board.outcome() if _is_game(board) else None


def mover(board: Board) -> Color:
    return board.turn.opposite if must_pass(board) else board.turn


def status(board: Board) -> str:
    if (outcome := ending(board)) is None:
        words = f"{side(mover(board))} to move{', in check' if board.is_check() else ''}."
        if _is_game(board) and board.is_game_over(claim_draw=True):
            words += " A draw can be claimed."
        return words
    cause = _ENDINGS.get(outcome.termination, outcome.termination.replace("_", " "))
    if cause.startswith("variant"):
        cause = f"by the rules of {board.rules.name}"
    return f"{'Draw' if outcome.winner is None else f'{side(outcome.winner)} wins'}: {cause}."


def last_moves(board: Board, count: int) -> str:
    """The latest moves in words, for a screen reader."""
    earlier = board.copy()
    said = []
    for _ in range(min(count, len(board.move_stack))):
        if (move := earlier.pop()) != Move.null():
            said.append(f"{side(earlier.turn)} played {earlier.san(move)}.")
    return " ".join(reversed(said))


def square_label(square: Square, piece: Piece | None) -> str:
    return f"{square.name}, {'empty' if piece is None else piece_name(piece)}"


def of(verdict: Verdict) -> Refusal:
    return Refusal(str(verdict), verdict)


def _judge(board: Board, source: Square, target: Square) -> Verdict:
    verdict = board.explain(Move(source, target))
    if verdict.reason == Reason.PROMOTION_MISSING:  # a click names no piece: that is not the fault
        return board.explain(Move(source, target, board.rules.promotions[0]))
    return verdict


def refusal(board: Board, source: Square, target: Square) -> Refusal:
    verdict = _judge(board, source, target)
    if board.chess960 and source == board.king(board.turn) and verdict.reason == Reason.WRONG_SHAPE:
        for wing, file in _WINGS.items():
            castling = board.castling(wing)
            if (target.file, target.rank) != (file, source.rank) or castling.move is None:
                continue
            if not castling.legal:
                return of(castling)
            rook = castling.move.to_square
            words = f"To castle {wing} in Chess960, move the king onto its rook on {rook}."
            return Refusal(words, castling)
    return of(verdict)


def refused_castling(board: Board, source: Square, target: Square) -> Refusal | None:
    """Why a king cannot castle onto the rook on `target`, if that is what the move would be."""
    verdict = board.explain(Move(source, target))
    return of(verdict) if "castling" in (verdict.reason or "") else None


def immobile(board: Board, source: Square) -> Refusal:
    """Why the piece on `source` has no move at all."""
    verdicts = [_judge(board, source, Square(n)) for n in range(64)]
    for reason in _RESTRAINTS:
        for verdict in verdicts:
            if verdict.reason == reason:
                return of(verdict)
    piece = board.piece_at(source)
    return Refusal(f"The {piece.kind.name if piece else 'piece'} on {source} has nowhere to go.")
