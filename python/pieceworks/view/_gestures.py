"""Clicks, drags and typed moves, turned into moves on a board or into reasons why not."""

from typing import Any

from .. import Board, Move, Piece, Square
from . import _wording as wording
from ._selection import Selection
from ._study import pass_if_stuck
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

    @property
    def promotions(self) -> list[Move]:
        """The moves among which a waiting promotion is to choose, in the order of the rules."""
        if (pending := self.selection.pending_promotion) is None:
            return []
        order = [*self.board.rules.promotions, *(kind.letter for kind in self.board.rules.kinds)]
        moves = [m for m in self.selection._moves() if m.to_square == pending.to_square]
        return sorted(moves, key=lambda m: order.index(m.promotion) if m.promotion else len(order))

    @property
    def prompt(self) -> str | None:
        """What to say in place of how the game stands."""
        if self.refusal is not None:
            return self.refusal.words
        return "Choose a piece." if self.selection.pending_promotion else None

    def take(self, message: dict[str, Any]) -> None:
        """Act on a gesture that the browser reports. Any other message is passed over."""
        match message:
            case {"action": "click", "place": where}:
                self.click(where)
            case {"action": "lift", "place": where}:
                self.lift(where)
            case {"action": "drag", "source": source, "target": target}:
                self.drag(source, target)
            case {"action": "type", "text": text}:
                self.type(text)
            case {"action": "cancel"}:
                self.clear()
            # A double click may send a second choice, which finds nothing waiting.
            case {"action": "promote", "letter": letter} if self.selection.pending_promotion:
                self.selection.promote(letter or None)

    def clear(self) -> None:
        self.selection.click(None)
        self.pocketed = self.refusal = None

    def lift(self, place: str) -> None:
        """Take up the piece at `place`, whatever was selected before."""
        self.clear()
        board = self.board
        if place.endswith("@"):
            pass_if_stuck(board)
            kinds = {kind.letter: kind for kind in board.rules.kinds}
            piece = Piece(kinds[place[0].lower()], place[0].isupper())
            if piece.color != board.turn:
                turn = wording.side(board, board.turn)
                owner = wording.side(board, piece.color)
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
        if place in (None if source is None else source.name, self._pocket_place()):
            self.clear()
            return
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
        pass_if_stuck(self.board)
        self._attempt(text.strip())

    def _pocket_place(self) -> str | None:
        return None if self.pocketed is None else f"{self.pocketed.symbol()}@"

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
            if len(choices := self.promotions) == 1:
                self.selection._play(choices[0])
            return
        self.clear()
        if pocketed is not None:
            self._attempt(f"{pocketed.kind.letter.upper()}@{target.name}")
        elif source is not None:
            if self.board.is_legal(Move(source, target)):  # a king, dragged onto its rook
                self._attempt(Move(source, target))
            else:
                self.refusal = wording.refusal(self.board, source, target)
