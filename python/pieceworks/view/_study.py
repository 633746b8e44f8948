"""Boards that are set up to move pieces about, on which no game could be played."""

from .. import Board, Color, FenError, Move, Outcome, Reason


def _has_kings(board: Board) -> bool:
    """False if it lacks a king that its rules ask for."""
    try:
        Board(board.fen(), rules=board.rules)
    except FenError:
        return all(board.king(color) is not None for color in Color)
    return True


def _began_drawn(board: Board) -> bool:
    if not board.is_insufficient_material():
        return False
    earlier = board.copy()
    for _ in board.move_stack:
        earlier.pop()
        if not earlier.is_insufficient_material():
            return False
    return True


def must_pass(board: Board) -> bool:
    """Whether the side to move has no move, and play goes on with the other."""
    if board.legal_moves or board.explain(Move.null()).reason == Reason.GAME_OVER:
        return False
    if {piece.color for piece in board.piece_map().values()} == {board.turn.opposite}:
        return not board.pocket(board.turn)
    return not (_has_kings(board) or board.is_check()) and bool(
        board.after(Move.null()).legal_moves
    )


def pass_if_stuck(board: Board) -> None:
    if must_pass(board):
        board.push(Move.null())


def mover(board: Board) -> Color:
    return board.turn.opposite if must_pass(board) else board.turn


def ending(board: Board, *, claim_draw: bool = False) -> Outcome | None:
    """As `board.outcome`, but a study is not drawn while a piece can move."""
    if not _has_kings(board):
        return board.outcome() if board.is_checkmate() else None
    outcome = board.outcome(claim_draw=claim_draw)
    is_drawn = outcome is not None and outcome.winner is None
    return None if is_drawn and board.legal_moves and _began_drawn(board) else outcome
