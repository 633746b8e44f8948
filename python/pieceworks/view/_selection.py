"""Click-to-move, with no user interface."""

from .. import Board, Move, MoveError, PieceKind, Square
from .._svg import options
from .._svg.options import SquareLike
from ._study import pass_if_stuck


class Selection:
    """Turns clicks on squares into moves on `board`, which it changes in place.

    A selection holds for the position in which it was made: if other code moves on the board,
    nothing is selected. On a study board, which lacks a king, a side that cannot move passes by
    itself, with a null move, so that the other can move freely. A drop is no click: push it.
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
        if moves := [move for move in self._moves() if move.to_square == square]:
            if all(move.promotion is None for move in moves):
                return self._play(moves[0])
            self._pending = Move(moves[0].from_square, square)
            return None
        piece = self._board.piece_at(square)
        if piece is not None:
            pass_if_stuck(self._board)  # it may have been set up, or left, with that side to move
        self._hold(square if piece is not None and piece.color == self._board.turn else None)
        return None

    def promote(self, letter: str | PieceKind | None) -> Move:
        """Play the waiting promotion, and return it. A refused choice leaves it waiting.

        None moves without promoting, where the rules leave that choice.
        """
        pending = self.pending_promotion
        may_stay = letter is None and pending is not None and self._board.is_legal(pending)
        if not (may_stay or isinstance(letter, str | PieceKind)):
            raise options.wrong_type("letter", "a str or a PieceKind", letter)
        if pending is None:
            unreadable = self._board.explain("")
            raise MoveError("no promotion is waiting for its piece", unreadable)
        return self._play(Move(pending.from_square, pending.to_square, letter))

    def _moves(self) -> list[Move]:
        selected = self.selected
        return [] if selected is None else self._board.moves_from(selected)

    def _hold(self, square: Square | None) -> None:
        self._square = square
        self._pending = None
        self._fen = self._board.fen()

    def _play(self, move: Move) -> Move:
        self._board.push(move)
        pass_if_stuck(self._board)
        self._hold(None)
        return move
