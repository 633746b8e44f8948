"""Clicks, drags and typed moves, turned into moves on a board or into reasons why not."""

from .. import Board, Move, Piece, Square
from . import _wording as wording
from ._selection import Selection
from ._wording import Refusal


class Gestures:
    """A `Selection`, with pockets and refusals.

    A place is a square's name, or a piece in a pocket, written as a drop begins: `N@` or `n@`.
    """

    def __init__(self, board: Board) -> None:
        self.selection = Selection(board)
        self.board = board
        self.pocketed: Piece | None = None  # the piece in hand, if it is from a pocket
        self.refusal: Refusal | None = None

    @property
    def targets(self) -> list[Square]:
        if self.pocketed is None:
            return self.selection.targets
        letter = self.pocketed.kind.letter
        return sorted(move.to_square for move in self.board.legal_moves if move.drop == letter)

    def clear(self) -> None:
        self.selection.click(None)
        self.pocketed = self.refusal = None

    def lift(self, place: str) -> None:
        """Take up the piece at `place`, whatever was selected before."""
        self.clear()
        board = self.board
        if place.endswith("@"):
            kinds = {kind.letter: kind for kind in board.rules.kinds}
            piece = Piece(kinds[place[0].lower()], place[0].isupper())
            if piece.color != board.turn:
                turn = wording.side(board.turn)
                owner = wording.side(piece.color)
                self.refusal = Refusal(f"It is {turn}'s turn, and that pocket is {owner}'s.")
                return
            self.pocketed = piece
            if not self.targets:
                self.refusal = Refusal(f"The {piece.kind.name} cannot be dropped anywhere now.")
            return
        square = Square(place)
        self.selection.click(square)
        if self.selection.selected is None:
            if board.piece_at(square) is not None:
                self.refusal = wording.refusal(board, square, square)
        elif not self.targets:
            self.refusal = wording.immobile(board, square)

    def click(self, place: str) -> None:
        source = self.selection.selected
        if place.endswith("@") or (source is None and self.pocketed is None):
            self.lift(place)
            return
        square = Square(place)
        piece = self.board.piece_at(square)
        if square in self.targets or piece is None or piece.color != self.board.turn:
            self._put(square)
            return
        self.lift(place)
        if source is not None and self.board.chess960:
            self.refusal = wording.refused_castling(self.board, source, square) or self.refusal

    def drag(self, source: str, target: str) -> None:
        self.lift(source)
        if self.selection.selected is not None or self.pocketed is not None:
            self._put(Square(target))

    def type(self, text: str) -> None:
        self.clear()
        self._attempt(text.strip())

    def _attempt(self, move: Move | str) -> None:
        verdict = self.board.explain(move)
        if verdict.move == Move.null():
            self.refusal = Refusal("A player cannot pass.")
        elif verdict.legal and verdict.move is not None:
            self.selection._play(verdict.move)
        else:
            self.refusal = wording.of(verdict)

    def _put(self, target: Square) -> None:
        source = self.selection.selected
        pocketed = self.pocketed
        if source is not None and target in self.targets:
            self.refusal = None
            self.selection.click(target)
            return
        self.clear()
        if pocketed is not None:
            self._attempt(f"{pocketed.kind.letter.upper()}@{target.name}")
        elif source is not None:
            if self.board.is_legal(Move(source, target)):  # a king, dragged onto its rook
                self._attempt(Move(source, target))
            else:
                self.refusal = wording.refusal(self.board, source, target)
