"""A board to play on."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeAlias

import traitlets

from .. import Board, Color, Move, MoveError, Outcome
from .._svg import options
from .._svg.chess import SIZE, board_diagram
from .._svg.diagram import black_below
from .._svg.markup import printable
from ..engine import Engine
from . import _wording as wording
from ._engines import engines_of
from ._gestures import Gestures
from ._places import draw_gestures, held, places
from ._still import Still
from ._study import ending, must_pass, pass_if_stuck
from ._widget import ChessWidget, blaming, script
from ._wording import Refusal

Opponent: TypeAlias = Engine | Callable[[Board], Move | str]
_Place: TypeAlias = tuple[int, str]

_ENGINE_SECONDS = 0.2


def _place(board: Board) -> _Place:
    return len(board.move_stack), board.fen()


def _checked(opponent: Opponent | None) -> Opponent | None:
    if opponent is None or isinstance(opponent, Engine) or callable(opponent):
        return opponent
    raise options.wrong_type(
        "opponent", "an Engine, or a function from a board to a move", opponent
    )


class BoardWidget(ChessWidget):
    """A board to play on, by dragging, clicking or typing. The moves are played on `board` itself.

    `opponent` plays the side that begins at the top. It is a function from a board to a move, or
    an `Engine`, which gets 0.2 seconds a move.

    `fen` is a read-only trait, so `widget.observe(callback, "fen")` hears of every move.
    """

    __module__ = "pieceworks.view"
    _esm = script("squares.js", "board.js")

    fen = traitlets.Unicode(
        read_only=True, help="The position shown. It can be observed, but not assigned."
    )

    _muted = False

    def __init__(
        self,
        board: Board | None = None,
        *,
        opponent: Opponent | None = None,
        size: float = SIZE,
        orientation: Color | str = Color.WHITE,
        flipped: bool = False,
    ) -> None:
        self._opponent = _checked(opponent)
        self._thinking = False
        self._names: set[str] = set()  # the variables that have held it
        self._take(Board() if board is None else board)
        turned = black_below(orientation, flipped, self.board.rules)
        self._theirs = Color.WHITE if turned else Color.BLACK
        super().__init__(size, turned)
        self._cell = None if self._shell is None else self._shell.execution_count
        try:
            self.refresh()
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"BoardWidget({self.board!r})"

    @property
    def board(self) -> Board:
        """The board, with every move played so far. Assign to it to show another."""
        return self._gestures.board

    @board.setter
    def board(self, board: Board) -> None:
        self._take(board)
        self._fault = {}
        self.refresh()

    @property
    def opponent(self) -> Opponent | None:
        """What plays the other side, or None. It can be assigned."""
        return self._opponent

    @opponent.setter
    def opponent(self, opponent: Opponent | None) -> None:
        self._opponent = _checked(opponent)
        self._fault = {}
        self.refresh()

    @property
    def outcome(self) -> Outcome | None:
        """How the game has ended, or None. Unlike the board's, it knows of a claimed draw."""
        return ending(self.board, claim_draw=self._claimed == _place(self.board))

    def refresh(self) -> None:
        """Show the changes that code has made to the board, and let the opponent move if it is to.

        The end of each cell shows them too, but the opponent does not move then.
        """
        self._redraw()
        self._spread(raising=True)
        self._reply()

    def _engines(self) -> list[Engine]:
        return engines_of(self._opponent)

    def _take(self, board: Board) -> None:
        self._gestures = Gestures(board)
        self._shown = _place(board)
        self._answered: set[_Place] = set()  # where an observer has made the move
        self._claimed: _Place | None = None  # where a draw was claimed

    # Following the board

    def _peers(self) -> list["BoardWidget"]:
        return [w for w in self._all_open() if isinstance(w, BoardWidget) and w.board is self.board]

    def _variables(self) -> dict[str, "BoardWidget"]:
        """The notebook's variables that hold a BoardWidget, but for its own, such as `_3`."""
        variables = [] if self._shell is None else list(self._shell.user_ns.items())
        return {n: v for n, v in variables if isinstance(v, BoardWidget) and n.strip("_0123456789")}

    def _is_replaced(self) -> bool:
        """Whether no variable holds this, and a later widget has its variable or its board."""
        variables = self._variables()
        peers = self._peers()
        if self in variables.values():
            return False
        later = peers[peers.index(self) + 1 :] if self in peers else []
        return not self._names.isdisjoint(variables) or any(
            self._cell is None or widget._cell != self._cell for widget in later
        )

    def _follow(self) -> None:
        self._names |= {name for name, widget in self._variables().items() if widget is self}
        self._spread(used=False)

    def _spread(self, *, used: bool = True, raising: bool = False) -> None:
        """Bring every widget on this board up to date, until no observer has more to play.

        A widget that is being `used` tells its observers even if it has been replaced. Their
        exceptions are shown in the widget, unless code has asked and can take them.
        """
        place = None
        while place != _place(self.board):
            place = _place(self.board)
            for widget in dict.fromkeys([self, *self._peers()]):
                if widget._shown == _place(widget.board) and widget.fen == widget._shown[1]:
                    continue
                is_own = used and widget is self
                with nullcontext() if is_own and raising else widget._reporting():
                    widget._catch_up(mute=not is_own and widget._is_replaced())

    def _catch_up(self, mute: bool) -> None:
        board = self.board
        if self._shown != (place := _place(board)):
            self._redraw()
        self._muted = mute
        try:
            self.set_trait("fen", place[1])
        finally:
            self._muted = False
            if len(board.move_stack) > place[0]:
                for widget in self._peers():
                    widget._answered.add(place)

    def _notify_trait(self, name: str, old_value: Any, new_value: Any) -> None:
        if not (self._muted and name == "fen"):
            super()._notify_trait(name, old_value, new_value)

    # Playing

    def _is_theirs(self, board: Board) -> bool:
        return self._opponent is not None and board.turn == self._theirs and not must_pass(board)

    def _awaits_reply(self) -> bool:
        return self._is_theirs(self.board) and self.outcome is None

    def _can_claim(self) -> bool:
        is_open = self.outcome is None and not self._thinking
        return is_open and ending(self.board, claim_draw=True) is not None

    def _claim(self, place: _Place | None) -> None:
        """Claim a draw there, on every widget of this board, or with None take that back."""
        for widget in self._peers():
            widget._claimed = place
            widget._gestures.clear()
            widget._redraw()

    def _reply(self) -> None:
        opponent = self._opponent
        board = self.board
        if opponent is None or self._thinking or not self._awaits_reply():
            return
        place = _place(board)
        self._thinking = True
        try:
            self._redraw()
            with blaming("the opponent", opponent):
                if isinstance(opponent, Engine):
                    move: Move | str = opponent.play(board.copy(), seconds=_ENGINE_SECONDS)
                else:
                    move = opponent(board.copy())
                if place == _place(board):  # or else a cell has moved meanwhile
                    if (verdict := board.explain(move)).move == Move.null():
                        raise MoveError("the opponent cannot pass", verdict)
                    board.push(move)
                    pass_if_stuck(board)
        finally:
            self._thinking = False
            self._redraw()
        self._spread()

    def _undo_depth(self) -> int:
        """How many plies lead back to a move of the user's: any other would be played again."""
        board = self.board.copy()
        for depth in range(1, len(board.move_stack) + 1):
            board.pop()
            if not (must_pass(board) or self._is_theirs(board) or _place(board) in self._answered):
                return depth
        return 0

    def _undo(self) -> None:
        while depth := self._undo_depth():
            for _ in range(depth):
                self.board.pop()
            place = _place(self.board)
            self._spread()
            if place not in self._answered:  # an observer that has just answered is now known to
                return

    def _act(self, message: dict[str, Any]) -> None:
        if self._shown != _place(self.board):
            self._redraw()
        try:
            match message:
                case {"action": "flip"}:
                    self._flipped = not self._flipped
                case {"action": "cancel"}:
                    self._gestures.clear()
                case {"action": "claim"}:
                    if self._can_claim():
                        self._claim(_place(self.board))
                case {"action": "undo"} if self._claimed == _place(self.board):
                    self._claim(None)
                case {"action": "undo"}:
                    self._gestures.clear()
                    self._undo()
                case {"action": "resume"}:
                    self._gestures.clear()
                    self.refresh()
                case _:
                    self._play(message)
        finally:
            self._redraw()
            self._spread()

    def _play(self, message: dict[str, Any]) -> None:
        gestures = self._gestures
        place = _place(self.board)
        if self.outcome is not None:
            gestures.refusal = Refusal(f"The game is over. {self._standing()}")
            return
        if self._awaits_reply():
            theirs = wording.side(self.board, self._theirs)
            gestures.refusal = Refusal(f"It is the turn of {theirs}, your opponent.")
            return
        gestures.take(message)
        if not any(self.board.move_stack[place[0] :]):
            self._shown = _place(self.board)  # on a study board, a pass may have been made
        else:
            self._answered.discard(place)
            self._spread()
            self._reply()

    # Drawing

    def _redraw(self) -> None:
        if self._shown != (place := _place(self.board)):
            self._shown = place
            self._claimed = None
            self._gestures.clear()
        super()._redraw()

    def _standing(self) -> str:
        outcome = self.outcome
        return (
            wording.status(self.board) if outcome is None else wording.result(self.board, outcome)
        )

    def _draw(self) -> dict[str, Any]:
        board = self.board
        gestures = self._gestures
        diagram = board_diagram(board, flipped=self.flipped, fill=held(gestures))
        draw_gestures(diagram, gestures)
        standing = self._standing()
        status = gestures.prompt or standing
        if self._thinking:
            status = f"{wording.side(board, board.turn)} is thinking…"
        outcome = self.outcome
        awaits = self._awaits_reply()
        return {
            "picture": str(diagram.finish(self._size, board.fen())),
            "size": self._size,
            "status": printable(status),
            "announcement": wording.last_moves(board, 1 if self._opponent is None else 2),
            "ending": outcome and [outcome.result(), printable(standing)],
            "undoable": self._claimed == _place(board) or self._undo_depth() > 0,
            "claimable": self._can_claim(),
            "resumable": awaits and not self._thinking,
            **places(diagram, gestures, is_open=outcome is None and not awaits),
        }

    def _still(self) -> Still:
        status = self._standing()
        caption = None if self.outcome is None else status
        picture = self.board.svg(size=self._size, flipped=self.flipped, caption=caption)
        return Still(str(picture), printable(f"{self.board.fen()}. {status}"))
