"""A board to play on."""

from typing import Any

import traitlets
from IPython.core.getipython import get_ipython

from .. import Board, Color, FenError, Move, Piece, Square, Verdict
from .._svg.chess import SIZE, blame, board_diagram, piece_svg
from .._svg.diagram import GREEN, Diagram
from .._svg.markup import printable
from ._selection import Selection, must_pass
from ._widget import Widget, script


def _side(color: Color) -> str:
    return "White" if color else "Black"


def _is_game(board: Board) -> bool:
    """False for a study board that lacks a king which its rules ask for."""
    try:
        Board(board.fen(), rules=board.rules)
    except FenError:
        return all(board.king(side) is not None for side in Color)
    return True


def _status(board: Board) -> str:
    outcome = board.outcome() if _is_game(board) else None
    if outcome is None:
        mover = board.turn.opposite if must_pass(board) else board.turn
        status = f"{_side(mover)} to move{', in check' if board.is_check() else ''}."
        drop = next((move for move in board.legal_moves if move.drop), None)
        return status + (f' Drop from code, as in board.push("{drop}").' if drop else "")
    ending = str(outcome.termination).replace("_", " ")
    if ending.startswith("variant"):
        ending = printable(f"by the rules of {board.rules.name}")
    return f"{'Draw' if outcome.winner is None else f'{_side(outcome.winner)} wins'}: {ending}."


def _refusal(board: Board, source: Square, target: Square) -> Verdict:
    verdict = board.explain(Move(source, target))
    if verdict.reason == "promotion_missing":  # a click names no piece, so that is never the fault
        return board.explain(Move(source, target, board.rules.promotions[0]))
    return verdict


class BoardWidget(Widget):
    """A board to play on by clicking. The moves are played on `board` itself.

    `fen` is a read-only trait, so `widget.observe(callback, "fen")` hears of every move.
    """

    __module__ = "pieceworks.view"
    _esm = script("board.js")

    fen = traitlets.Unicode(read_only=True, help="The position shown.")

    def __init__(
        self,
        board: Board | None = None,
        *,
        size: float = SIZE,
        orientation: Color | str = Color.WHITE,
        flipped: bool = False,
    ) -> None:
        self._shell = None
        self._selection = Selection(Board() if board is None else board)
        self._refused: Verdict | None = None
        self._undo_to: dict[tuple[int, str], int] = {}  # from where a click led, to its ply before
        super().__init__(size, orientation, flipped)
        self.refresh()
        self._shell = get_ipython()
        if self._shell is not None:
            self._shell.events.register("post_run_cell", self._after_cell)

    def __repr__(self) -> str:
        return f"BoardWidget({self.board!r})"

    @property
    def board(self) -> Board:
        """The board, with every move played so far. Assign to it to show another."""
        return self._selection.board

    @board.setter
    def board(self, board: Board) -> None:
        self._selection = Selection(board)
        self._refused = None
        self._undo_to.clear()
        self.refresh()

    def refresh(self) -> None:
        """Show the changes that code has made to the board. The end of each cell does this too."""
        self._redraw()
        while self.fen != self.board.fen():  # an observer may answer with a move of its own
            self.set_trait("fen", self.board.fen())
            self._redraw()

    def close(self) -> None:
        """Remove the widget from the page, and stop following the board."""
        if self._shell is not None:
            self._shell.events.unregister("post_run_cell", self._after_cell)
            self._shell = None
        super().close()

    def _after_cell(self, _result: object) -> None:
        self.refresh()

    def _act(self, message: dict[str, Any]) -> None:
        self._refused = None
        plies = len(self.board.move_stack)
        match message:
            case {"action": "click", "x": x, "y": y}:
                self._click(Diagram(flipped=self.flipped, board=self.board).square_at(x, y))
            # A double click may send a second choice, which finds nothing waiting.
            case {"action": "promote", "letter": letter} if self._selection.pending_promotion:
                self._selection.promote(letter)
            case {"action": "cancel"}:
                self._selection.click(None)
            case {"action": "undo"}:
                self._undo()
        self.refresh()
        if len(self.board.move_stack) > plies:
            self._undo_to[self._place()] = plies

    def _place(self) -> tuple[int, str]:
        return len(self.board.move_stack), self.board.fen()

    def _click(self, square: Square | None) -> None:
        source = self._selection.selected
        played = self._selection.click(square)
        cleared = played is None and self._selection.selected is None
        if cleared and source is not None and square is not None:
            self._refused = _refusal(self.board, source, square)

    def _undo(self) -> None:
        """Take back a click's move with any answer to it, which would only be played again."""
        self._selection.click(None)
        plies = len(self.board.move_stack)
        for _ in range(plies - self._undo_to.pop(self._place(), max(plies - 1, 0))):
            self.board.pop()
        if self.board.move_stack and must_pass(self.board):  # that was only the empty side's pass
            self.board.pop()

    def _choices(self) -> list[dict[str, str]]:
        if (pending := self._selection.pending_promotion) is None:
            return []
        kinds = {kind.letter.lower(): kind for kind in self.board.rules.kinds}
        return [
            {
                "letter": letter,
                "name": printable(kinds[letter].name),
                "picture": piece_svg(Piece(kinds[letter], self.board.turn)),
            }
            for letter in self.board.rules.promotions
            if self.board.is_legal(Move(pending.from_square, pending.to_square, letter))
        ]

    def _draw(self) -> dict[str, Any]:
        board, selection = self.board, self._selection
        if self._refused is not None and self._refused.board != board:
            self._refused = None
        held = {} if selection.selected is None else {selection.selected: GREEN}
        diagram = board_diagram(board, flipped=self.flipped, fill=held)
        status = _status(board)
        if (pending := selection.pending_promotion) is not None:
            diagram.arrow(pending.from_square, pending.to_square, GREEN)
            status = "Choose a piece."
        else:
            for target in selection.targets:
                mark = diagram.dot if board.piece_at(target) is None else diagram.ring
                mark(target, GREEN, "target")
        if self._refused is not None:
            blame(diagram, self._refused)
            status = printable(str(self._refused))
        return {
            "picture": str(diagram.finish(self._size, board.fen())),
            "size": self._size,
            "status": status,
            "refused": self._refused is not None,
            "choices": self._choices(),
            "undoable": bool(board.move_stack),
        }
