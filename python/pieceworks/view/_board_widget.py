"""A board to play on."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import traitlets

from .. import Board, Color, Move, MoveError, Piece
from .._svg import options
from .._svg.chess import SIZE, blame, board_diagram, piece_svg
from .._svg.diagram import GREEN, Diagram, black_below, piece_name
from .._svg.markup import printable
from ..engine import Engine
from . import _wording as wording
from ._gestures import Gestures
from ._selection import must_pass
from ._still import Still
from ._widget import ChessWidget, script
from ._wording import Refusal

Opponent: TypeAlias = Engine | Callable[[Board], Move | str]
_Place: TypeAlias = tuple[int, str]

_ENGINE_SECONDS = 0.2
_OPEN: "WeakValueDictionary[int, BoardWidget]" = WeakValueDictionary()  # oldest first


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
    _esm = script("board.js")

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
        self._theirs = Color.WHITE if black_below(orientation, flipped) else Color.BLACK
        self._thinking = False
        self._names: set[str] = set()  # the variables that have held it
        self._take(Board() if board is None else board)
        super().__init__(size, orientation, flipped)
        self._cell = None if self._shell is None else self._shell.execution_count
        _OPEN[id(self)] = self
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

    def refresh(self) -> None:
        """Show the changes that code has made to the board, and let the opponent move if it is to.

        The end of each cell shows them too, but the opponent does not move then.
        """
        self._redraw()
        self._spread(raising=True)
        self._reply()

    def close(self) -> None:
        """Remove the widget from the page, and stop following the board."""
        _OPEN.pop(id(self), None)
        super().close()

    def _take(self, board: Board) -> None:
        self._gestures = Gestures(board)
        self._shown = _place(board)
        self._answered: set[_Place] = set()  # where an observer has made the move

    # Following the board

    def _peers(self) -> list["BoardWidget"]:
        return [widget for widget in list(_OPEN.values()) if widget.board is self.board]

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
        return self._is_theirs(self.board) and wording.ending(self.board) is None

    def _reply(self) -> None:
        opponent = self._opponent
        board = self.board
        if opponent is None or self._thinking or not self._awaits_reply():
            return
        place = _place(board)
        self._thinking = True
        try:
            self._redraw()
            if isinstance(opponent, Engine):
                move: Move | str = opponent.play(board.copy(), seconds=_ENGINE_SECONDS)
            else:
                move = opponent(board.copy())
            if place == _place(board):  # or else a cell has moved meanwhile
                if (verdict := board.explain(move)).move == Move.null():
                    raise MoveError("the opponent cannot pass", verdict)
                board.push(move)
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
        if wording.ending(self.board) is not None:
            gestures.refusal = Refusal(f"The game is over. {wording.status(self.board)}")
            return
        if self._awaits_reply():
            gestures.refusal = Refusal(
                f"It is the turn of {wording.side(self._theirs)}, your opponent."
            )
            return
        match message:
            case {"action": "click", "place": where}:
                gestures.click(where)
            case {"action": "lift", "place": where}:
                gestures.lift(where)
            case {"action": "drag", "source": source, "target": target}:
                gestures.drag(source, target)
            case {"action": "type", "text": text}:
                gestures.type(text)
            # A double click may send a second choice, which finds nothing waiting.
            case {"action": "promote", "letter": letter} if gestures.selection.pending_promotion:
                gestures.selection.promote(letter)
        if gestures.selection.selected is not None:
            self._shown = _place(self.board)  # on a study board, selecting may have made a pass
        elif place != _place(self.board):
            self._answered.discard(place)
            self._spread()
            self._reply()

    # Drawing

    def _redraw(self) -> None:
        if self._shown != (place := _place(self.board)):
            self._shown = place
            self._gestures.clear()
        super()._redraw()

    def _choices(self) -> list[dict[str, str]]:
        if (pending := self._gestures.selection.pending_promotion) is None:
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

    def _places(self, diagram: Diagram, is_open: bool) -> dict[str, Any]:
        """What can be pointed at: the squares, in rows as they are shown, and the pockets."""
        board = self.board
        gestures = self._gestures
        sheet = diagram.sheet
        pieces = board.piece_map()
        targets = gestures.targets
        mover = wording.mover(board)
        rows: dict[float, list[dict[str, Any]]] = {}
        for square in sorted(diagram.squares, key=lambda square: diagram.at(square)[::-1]):
            piece = pieces.get(square)
            box = diagram.box(square)
            label = wording.square_label(square, piece) + (", legal move" * (square in targets))
            rows.setdefault(box.top, []).append(
                {
                    "name": square.name,
                    "box": box.within(sheet),
                    "label": printable(label),
                    "movable": is_open and piece is not None and piece.color == mover,
                    "selected": square == gestures.selection.selected,
                    "target": square in targets,
                }
            )
        pockets = [
            {
                "name": f"{piece.symbol()}@",
                "box": box.within(sheet),
                "label": printable(f"{piece_name(piece)} in the pocket: {count}"),
                "movable": is_open and piece.color == mover,
                "selected": piece == gestures.pocketed,
            }
            for piece, box in diagram.pockets.items()
            for count in [board.pocket(piece.color)[piece.kind.letter]]
        ]
        return {"rows": list(rows.values()), "pockets": pockets}

    def _draw(self) -> dict[str, Any]:
        board = self.board
        gestures = self._gestures
        selected = gestures.selection.selected
        refusal = gestures.refusal
        held = {} if selected is None else {selected: GREEN}
        diagram = board_diagram(board, flipped=self.flipped, fill=held)
        status = standing = wording.status(board)
        if (pending := gestures.selection.pending_promotion) is not None:
            diagram.arrow(pending.from_square, pending.to_square, GREEN)
            status = "Choose a piece."
        else:
            for target in gestures.targets:
                mark = diagram.dot if board.piece_at(target) is None else diagram.ring
                mark(target, GREEN, "target")
        if refusal is not None:
            status = refusal.words
            if refusal.verdict is not None:
                blame(diagram, refusal.verdict)
        if self._thinking:
            status = f"{wording.side(board.turn)} is thinking…"
        outcome = wording.ending(board)
        awaits = self._awaits_reply()
        return {
            "picture": str(diagram.finish(self._size, board.fen())),
            "size": self._size,
            "status": printable(status),
            "refused": refusal is not None,
            "announcement": wording.last_moves(board, 1 if self._opponent is None else 2),
            "ending": outcome and [outcome.result(), printable(standing)],
            "choices": self._choices(),
            "undoable": self._undo_depth() > 0,
            "resumable": awaits and not self._thinking,
            **self._places(diagram, is_open=outcome is None and not awaits),
        }

    def _still(self) -> Still:
        board = self.board
        status = wording.status(self.board)
        caption = None if wording.ending(board) is None else status
        picture = board.svg(size=self._size, flipped=self.flipped, caption=caption)
        return Still(str(picture), printable(f"{board.fen()}. {status}"))
