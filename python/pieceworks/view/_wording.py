"""What a board has to say: how the game stands, and why a move is refused. The core judges."""

from typing import NamedTuple

from .. import Board, Color, Move, Outcome, Reason, Rules, Square, Verdict
from .._cells import squares_of
from .._svg.diagram import side_name
from ._study import ending, mover, must_pass

# What can stop a piece from making any of the moves that it otherwise has, the most telling first.
_RESTRAINTS = {
    Reason.MUST_CAPTURE: "a capture must be made, and it has none",
    Reason.PINNED: "it is pinned by {}",
    Reason.STILL_IN_CHECK: "it cannot end the check by {}",
    Reason.INTO_CHECK: "each of its moves would be into check",
    Reason.GIVES_CHECK: "each of its moves would give check",
    Reason.EXPLODES_KING: "it would blow up its own king",
}


class Refusal(NamedTuple):
    """`verdict` is of the move that was tried. With none, `squares` are those to blame."""

    words: str
    verdict: Verdict | None = None
    squares: tuple[Square, ...] = ()


def side(board: Board, color: Color) -> str:
    return side_name(color, board.rules)


def piece_on(board: Board, square: Square) -> str:
    piece = board.piece_at(square)
    return f"the {piece.kind.name if piece else 'piece'} on {square}"


def _cause(rules: Rules, termination: str) -> str:
    """A termination's name has the numbers of standard chess, which other rules may change."""
    laws = rules.laws
    if termination.startswith("variant"):
        return f"by the rules of {rules.name}"
    if termination == "seventyfive_moves":
        return f"{1.5 * laws['move_rule']:g} moves without a capture or a pawn move"
    if termination == "fifty_moves" and laws["move_rule"] != 50:
        return f"{laws['move_rule']} moves without a capture or a pawn move"
    if termination.endswith("repetition") and laws["repetitions"] != 3:
        return "repetition"
    return termination.replace("_", " ")


def result(board: Board, outcome: Outcome) -> str:
    who = "Draw" if outcome.winner is None else f"{side(board, outcome.winner)} wins"
    return f"{who}: {_cause(board.rules, outcome.termination)}."


def status(board: Board) -> str:
    if (outcome := ending(board)) is not None:
        return result(board, outcome)
    if not (board.after(Move.null()) if must_pass(board) else board).legal_moves:
        return "No piece can move."
    words = f"{side(board, mover(board))} to move{', in check' if board.is_check() else ''}."
    return words + " A draw can be claimed." * (ending(board, claim_draw=True) is not None)


def last_moves(board: Board, count: int) -> str:
    """The latest moves in words, for a screen reader."""
    earlier = board.copy()
    said = []
    for _ in range(min(count, len(board.move_stack))):
        if (move := earlier.pop()) != Move.null():
            said.append(f"{side(board, earlier.turn)} played {earlier.san(move)}.")
    return " ".join(reversed(said))


def of(verdict: Verdict) -> Refusal:
    return Refusal(str(verdict), verdict)


def _judge(board: Board, source: Square, target: Square) -> Verdict:
    """A click names no piece to promote to, so any that is allowed stands in."""
    verdict = board.explain(Move(source, target))
    if verdict.reason != Reason.PROMOTION_MISSING:
        return verdict
    letters = board.rules.promotions.replace("/", "")
    tries = [board.explain(Move(source, target, letter)) for letter in letters]
    return min(tries, key=lambda tried: tried.reason == Reason.PROMOTION_INVALID)


def refusal(board: Board, source: Square, target: Square) -> Refusal:
    verdict = _judge(board, source, target)
    if board.chess960 and source == board.king(board.turn) and verdict.reason == Reason.WRONG_SHAPE:
        # The file on which the king ends.
        for wing, file in ("kingside", board.rules.size[0] - 2), ("queenside", 2):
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
    verdicts = [_judge(board, source, target) for target in squares_of(board.rules.size)]
    piece = "T" + piece_on(board, source)[1:]
    for reason, cause in _RESTRAINTS.items():
        if found := [verdict for verdict in verdicts if verdict.reason == reason]:
            blamed = tuple(dict.fromkeys(square for one in found for square in one.squares))
            culprits = " and ".join(piece_on(board, square) for square in found[0].squares)
            return Refusal(f"{piece} cannot move: {cause.format(culprits)}.", None, blamed)
    return Refusal(f"{piece} has nowhere to go.")
