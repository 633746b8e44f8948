"""Click-to-move, with no user interface."""

from .. import Board, Move, MoveError, PieceKind, Reason, Square
from .._svg import options
from .._svg.options import SquareLike


def must_pass(board: Board) -> bool:
    """Whether all the pieces belong to the side that is not to move, and the game goes on."""
    return (
        {piece.color for piece in board.piece_map().values()} == {board.turn.opposite}
        and not board.pocket(board.turn)
        and board.explain(Move.null()).reason != Reason.GAME_OVER
    )


class Selection:
    """Turns clicks on squares into moves on `board`, which it changes in place.

    A selection holds for the position in which it was made: if other code moves on the board,
    nothing is selected. A side with no pieces passes by itself, with a null move, so that one
    side can move freely on a study board. A drop is no click: push it on the board.
    """

    __module__ = "pieceworks.view"

    def __init__(self, board: Board) -> None:
        self._board = options.instance("board", board, Board)
        self._square: Square | None = None
        self._pending: Move | None = None
        self._fen = ""  # the position in which the selection was made

    def __repr__(self) -> str:
        if self.selected is None:
            return "<Selection: nothing>"
        targets = " ".join(square.name for square in self.targets) or "nowhere"
        return f"<Selection: {self.selected.name} to {targets}>"

    @property
    def board(self) -> Board:
        """The board that the moves are played on."""
        return self._board

    @property
    def selected(self) -> Square | None:
        """The square of the selected piece, or None."""
        return self._square if self._fen == self._board.fen() else None

    @property
    def targets(self) -> list[Square]:
        """Where the selected piece may go, sorted. In Chess960 a king castles onto its rook."""
        return sorted({move.to_square for move in self._moves()})

    @property
    def pending_promotion(self) -> Move | None:
        """The move that waits for `promote`, as yet without its piece, or None."""
        return None if self.selected is None else self._pending

    def click(self, square: SquareLike | None) -> Move | None:
        """Take a click, and return the move that it played, if any.

        A click on a target plays the move, or makes it wait if it is a promotion. One on a piece
        of the side to move selects it. Any other, or None for off the board, clears the selection.
        """
        if square is None:
            self._hold(None)
            return None
        square = Square(square)
        if square == self.selected:
            return None
        for move in self._moves():
            if move.to_square == square:
                if move.promotion is None:
                    return self._play(move)
                self._pending = Move(move.from_square, square)
                return None
        piece = self._board.piece_at(square)
        if piece is not None:
            self._pass()  # the board may have been set up, or left, with the empty side to move
        self._hold(square if piece is not None and piece.color == self._board.turn else None)
        return None

    def promote(self, letter: str | PieceKind) -> Move:
        """Play the waiting promotion, and return it. A refused choice leaves it waiting."""
        if not isinstance(letter, str | PieceKind):
            raise options.wrong_type("letter", "a str or a PieceKind", letter)
        pending = self.pending_promotion
        if pending is None:
            error = MoveError("no promotion is waiting for its piece")
            error.verdict = self._board.explain("")  # there is no move to read
            raise error
        return self._play(Move(pending.from_square, pending.to_square, letter))

    def _moves(self) -> list[Move]:
        selected = self.selected
        return [] if selected is None else self._board.moves_from(selected)

    def _hold(self, square: Square | None) -> None:
        self._square = square
        self._pending = None
        self._fen = self._board.fen()

    def _pass(self) -> None:
        if must_pass(self._board):
            self._board.push(Move.null())

    def _play(self, move: Move) -> Move:
        self._board.push(move)
        self._pass()
        self._hold(None)
        return move
