"""A game to step through and to analyse."""

import re
import threading
from collections.abc import Callable
from typing import Any

import traitlets

from .. import Board, Color, Move, PieceworksError
from .._cells import squares_of
from .._svg import options
from .._svg.annotations import as_prose, drawn_marks, headline, player, prose, with_mark, with_prose
from .._svg.chess import SIZE, board_diagram
from .._svg.diagram import Diagram, black_below
from .._svg.markup import printable
from ..engine import Engine
from ..pgn import Game, Node
from . import _nags
from . import _wording as wording
from ._editor import History, branch_of, delete, reached, toggle_nag, twin_of
from ._engines import Analyst
from ._gestures import Gestures
from ._places import draw_gestures, held, places
from ._score_sheet import ScoreSheet, clock_text
from ._still import Still
from ._study import ending
from ._threats import draw_threats
from ._widget import ChessWidget, script
from ._wording import Refusal

_TYPED_MARK = re.compile(r"([a-z]\d+)[ -]?([a-z]\d+)?")
_BAD_GAME = (
    "This game has a fault, so an edit could not be saved. "
    "To edit what was read of it, first run game.error = None."
)


def _checked(engine: Engine | None) -> Engine | None:
    if engine is None or isinstance(engine, Engine):
        return engine
    raise options.wrong_type("engine", "an Engine", engine)


class GameWidget(ChessWidget):
    """An analysis board: steps through `game` and its variations, and edits `game` itself.

    A move made on the board is added to the game. Comments, arrows and glyphs can be written, and
    lines promoted and deleted, with undo. `editable=False` leaves the game as it is.

    An `engine` analyses the position shown, in the background. Evaluations in the game are shown
    as a bar and a graph, and clocks beside the players' names.

    `ply` and `node` are traits, which can be assigned, observed and linked. `node` is the `Node`
    shown. `ply` counts the plies of the main line that lead to it.
    """

    __module__ = "pieceworks.view"
    _esm = script("squares.js", "analysis.js", "game.js")
    _score = traitlets.Dict().tag(sync=True)
    _analysis = traitlets.Dict().tag(sync=True)

    ply = traitlets.Any(0, help="How many plies of the main line lead here. It can be assigned.")
    node = traitlets.Any(help="The `Node` shown. It can be assigned.")

    _analyst: Analyst | None = None

    def __init__(
        self,
        game: Game,
        *,
        engine: Engine | None = None,
        editable: bool = True,
        ply: int = 0,
        size: float = SIZE,
        orientation: Color | str = Color.WHITE,
        flipped: bool = False,
    ) -> None:
        self._game = options.instance("game", game, Game)
        self._editable = options.flag("editable", editable)
        self._sending = threading.RLock()  # the analyst sends from a thread of its own
        self._set_engine(_checked(engine))
        self._threats: set[str] = set()
        self._read()
        self._history = History(game)
        self._last_played = self._sheet.stops[self._sheet.main[-1]].node
        self._set_stop(self._sheet.main[options.whole("ply", ply, len(self._sheet.main) - 1)])
        super().__init__(size, black_below(orientation, flipped, self._gestures.board.rules))
        self._send_score()
        self._go(self._at)

    def __repr__(self) -> str:
        return f"GameWidget({self._game!r}, ply={self.ply})"

    @property
    def game(self) -> Game:
        """The game shown."""
        return self._game

    @property
    def board(self) -> Board:
        """A copy of the position shown."""
        self.refresh()
        return self._here.board()

    @property
    def engine(self) -> Engine | None:
        """What analyses the position shown, or None. It can be assigned."""
        return None if self._analyst is None else self._analyst.engine

    @engine.setter
    def engine(self, engine: Engine | None) -> None:
        self._set_engine(_checked(engine))
        self._analysis = {}
        self._redraw()

    @property
    def editable(self) -> bool:
        """Whether the widget may change the game. It can be assigned."""
        return self._editable

    @editable.setter
    def editable(self, editable: bool) -> None:
        self._editable = options.flag("editable", editable)
        self._gestures.clear()
        self._redraw()

    def close(self) -> None:
        """Remove the widget from the page, and stop following the game and analysing it."""
        self._is_analysing = False
        if self._analyst is not None:
            self._analyst.stop()
        super().close()

    def refresh(self) -> None:
        """Show the edits that code has made to the game. The end of each cell does this too."""
        self._catch_up()

    def _catch_up(self, node: Node | None = None) -> None:
        """Read the game again if it has changed, and go to `node` if one is given."""
        if self._as_read == self._fingerprint():
            if node is not None:
                self._go(self._indices[node])
            return
        old = self._sheet.stops
        at = self._at
        self._read()
        while at and old[at].node not in self._indices:  # it was removed
            at = old[at].parent
        self._set_stop(self._indices.get(node or old[at].node, 0))
        with self._sending, self.hold_sync():
            self._send_score()
            self._go(self._at)

    def _fingerprint(self) -> object:
        """The ids count too, since a move that was removed and added again is another node."""
        game = self._game
        return game._content(), game._numbering().ids

    def _follow(self) -> None:
        self.refresh()

    def _read(self) -> None:
        self._sheet = ScoreSheet(self._game)
        self._as_read = self._fingerprint()
        self._indices = {stop.node: index for index, stop in enumerate(self._sheet.stops)}

    def _send_score(self) -> None:
        self._score = {
            "occasion": printable(headline(self._game, self._gestures.board.rules)[1]),
            "entries": self._sheet.entries,
            "graph": self._sheet.graph(),
            "plies": len(self._sheet.main) - 1,
            "glyphs": _nags.palette(),
        }

    # The engine

    def _set_engine(self, engine: Engine | None) -> None:
        if self._analyst is not None:
            self._analyst.stop()
        self._analyst = (
            None if engine is None else Analyst(engine, self._show_analysis, self._sending)
        )
        self._is_analysing = engine is not None

    def _show_analysis(self, analysis: dict[str, Any]) -> None:
        self._analysis = analysis

    def _engines(self) -> list[Engine]:
        return [] if self._analyst is None else [self._analyst.engine]

    def _rest(self, engine: Engine) -> None:
        if self._analyst is not None:
            self._analyst.retire()
        super()._rest(engine)

    def _position(self) -> str:
        """What tells an analysis of the position shown from one that has come too late."""
        return f"{self._here._id} {self._here.board().fen()}"

    # Moving about

    @traitlets.validate("ply")
    def _check_ply(self, proposal: dict[str, Any]) -> int:
        self.refresh()
        ply = options.whole("ply", proposal["value"], len(self._sheet.main) - 1)
        if ply == self.ply:  # no change, but it leaves a variation
            self._go(self._sheet.main[ply])
        return ply

    @traitlets.validate("node")
    def _check_node(self, proposal: dict[str, Any]) -> Node:
        node = options.instance("node", proposal["value"], Node)
        self.refresh()
        if node not in self._indices:
            raise PieceworksError(f"{node!r} is not in this widget's game")
        return node

    @traitlets.observe("ply")
    def _follow_ply(self, _change: object) -> None:
        if self.ply != self._sheet.stops[self._at].main_ply:
            self._go(self._sheet.main[self.ply])

    @traitlets.observe("node")
    def _follow_node(self, _change: object) -> None:
        if self.node is not self._here:
            self._go(self._indices[self.node])

    @property
    def _here(self) -> Node:
        return self._sheet.stops[self._at].node

    def _set_stop(self, index: int) -> None:
        self._at = index
        self._news = ""  # of the last edit, which is said in place of how the game stands
        self._gestures = Gestures(self._here.board())

    def _go(self, index: int) -> None:
        """Both traits have their new values before any observer hears of either."""
        self._set_stop(index)
        stop = self._sheet.stops[index]
        self._show()
        changes = [("node", self.node, stop.node), ("ply", self.ply, stop.main_ply)]
        self._trait_values.update(node=stop.node, ply=stop.main_ply)
        for name, old, new in changes:
            if old != new and getattr(self, name) == new:  # an observer may have moved on
                self._notify_trait(name, old, new)

    def _act(self, message: dict[str, Any]) -> None:
        sheet = self._sheet
        self.refresh()
        is_current = sheet is self._sheet  # or else the browser's numbers are of the old sheet
        stops = self._sheet.stops
        main = self._sheet.main
        stop = stops[self._at]
        # Steps are relative, so that none is lost when keys are pressed faster than we draw.
        match message:
            case {"action": "flip"}:
                self.flipped = not self.flipped
            case {"action": "forward"} if stop.children:
                self._go(stop.children[0])
            case {"action": "back"}:
                self._go(stop.parent)
            case {"action": "switch", "by": by}:
                self._switch(by)
            case {"action": "leave"}:
                self._go(main[stop.main_ply])
            case {"action": "go", "ply": ply}:
                self._go(main[min(ply, len(main) - 1)])
            case {"action": "go", "stop": index} if is_current:
                self._go(index)
            case {"action": "threats", "kind": kind}:
                self._threats ^= {kind}
                self._redraw()
            case {"action": "engine"} if self._analyst is not None:
                self._is_analysing = not self._is_analysing
                self._analyst.stop()
                self._redraw()
            case _ if self._editable:
                self._edit(message)

    def _switch(self, by: int) -> None:
        """Go to another move in this one's place, or, within a variation, in its first move's."""
        stops = self._sheet.stops
        at = self._at
        while len(stops[stops[at].parent].children) < 2 and stops[at].depth > stops[at].main_ply:
            at = stops[at].parent
        if at:
            siblings = stops[stops[at].parent].children
            self._go(siblings[(siblings.index(at) + by) % len(siblings)])

    # Editing

    def _edit(self, message: dict[str, Any]) -> None:
        node = self._here
        history = self._history
        match message:
            case {"action": "undo"} if history.can_undo:
                self._catch_up(history.undo())
            case {"action": "redo"} if history.can_redo:
                self._catch_up(history.redo())
            case {"action": "promote_line"} if (first := branch_of(node)) is not None:
                self._change(first.promote)
            case {"action": "delete"} if self._at:
                self._delete()
            case {"action": "glyph", "nag": nag} if self._at:
                self._change(lambda: toggle_nag(node, nag))
            # The board may have moved on while the words were being typed.
            case {"action": "comment", "node": number, "text": text}:
                self._comment(number, text)
            case {"action": "write"} if self._game.error is not None:
                self._refuse(_BAD_GAME)
            case {"action": "mark", "source": tail, "target": head, "color": color}:
                self._rewrite(node, with_mark(node.comment, tail, head, color))
            case {"action": "mark", "text": text, "color": color}:
                self._type_mark(text, color)
            case {"action": "line", "moves": moves, "position": at} if at == self._position():
                self._add([Move.from_uci(move) for move in moves])
            case _:
                self._play(message)
        for other in self._all_open():
            if isinstance(other, GameWidget) and other._game._document is self._game._document:
                with other._reporting():
                    other.refresh()

    def _change(self, edit: Callable[[], Node | None], news: str = "") -> None:
        """Make one step of the history. `edit` returns where the board is to go, if anywhere."""
        if self._game.error is not None:
            self._refuse(_BAD_GAME)
            return
        self._catch_up(self._history.record(self._here, edit))
        if news and self._history.can_undo:  # an observer may have edited the game since
            self._news = news
            self._redraw()

    def _refuse(self, words: str) -> None:
        self._gestures.refusal = Refusal(words)
        self._redraw()

    def _delete(self) -> None:
        stop = self._sheet.stops[self._at]
        going = [stop]
        for each in going:
            going += (self._sheet.stops[index] for index in each.children)
        news = f"Deleted {len(going):,} moves, from {stop.text} on. Undo restores them."
        if len(going) == 1:
            news = f"Deleted 1 move, {stop.text}. Undo restores it."
        self._change(lambda: delete(stop.node), news)

    def _comment(self, number: int, text: str) -> None:
        nodes = (node for stop in self._sheet.stops for node in (stop.node, stop.opening) if node)
        node = next((one for one in nodes if one._id == number), None)
        if node is not None and text.strip() != printable(prose(node.comment)):
            news = "" if as_prose(text) == text.strip() else "Saved as text: [% is written [ %."
            self._rewrite(node, with_prose(node.comment, text), news)

    def _add(self, moves: list[Move]) -> None:
        """Moves past the end of a finished game would pass for played, and a mate decide it."""
        if (known := reached(self._here, moves)) is not None:  # which is no edit
            self._catch_up(known)
            return
        node = self._here
        is_end = node is self._last_played is self._sheet.stops[self._sheet.main[-1]].node
        is_over = is_end and self._game.result != "*"
        self._change(lambda: (twin_of(node) if is_over else node).add_line(moves))

    def _rewrite(self, node: Node, comment: str, news: str = "") -> None:
        self._change(lambda: setattr(node, "comment", comment), news)

    def _type_mark(self, text: str, color: str) -> None:
        found = _TYPED_MARK.fullmatch(text.strip().lower())
        names = {square.name for square in squares_of(self._gestures.board.rules.size)}
        if found and names.issuperset(ends := (found[1], found[2] or found[1])):
            self._rewrite(self._here, with_mark(self._here.comment, *ends, color))
        else:
            self._refuse("To draw, type a square, or two for an arrow: e2e4.")

    def _play(self, message: dict[str, Any]) -> None:
        node = self._here
        self._gestures.take(message)
        # On a study board there may be passes as well.
        moves = self._gestures.board.move_stack[len(node.board().move_stack) :]
        if any(moves):
            self._set_stop(self._at)  # the game may yet refuse them, as it does past its limits
            self._add(moves)
        else:
            self._redraw()

    # Drawing

    def _redraw(self) -> None:
        self.refresh()  # the node shown may have been removed
        self._show()

    def _show(self) -> None:
        super()._redraw()
        if self._analyst is not None and self._is_analysing:
            self._analyst.study(self._here.board(), self._position())

    def _diagram(self, board: Board, fill: dict[str, str] | None = None) -> Diagram:
        arrows = drawn_marks(self._here.comment, board)
        return board_diagram(board, flipped=self.flipped, arrows=arrows, fill=fill)

    def _status(self, board: Board) -> str:
        sheet = self._sheet
        stop = sheet.stops[self._at]
        is_main = stop.depth == stop.main_ply
        where = f"Ply {stop.depth} of {len(sheet.main) - 1}" if is_main else "Variation"
        words = f"{where}: {stop.text}" if self._at else where
        if ending(board) is not None:
            return f"{words} · {wording.status(board)}"
        return f"{words} · {sheet.cause}" if sheet.cause and self._at == sheet.main[-1] else words

    def _draw(self) -> dict[str, Any]:
        sheet = self._sheet
        stop = sheet.stops[self._at]
        board = stop.node.board()
        gestures = self._gestures
        shown = sheet.readings[self._at]
        seats = (Color.WHITE, Color.BLACK) if self.flipped else (Color.BLACK, Color.WHITE)
        forks = stop.children if len(stop.children) > 1 else []
        diagram = self._diagram(board, held(gestures))
        threats = draw_threats(diagram, board, self._threats)
        draw_gestures(diagram, gestures)
        comment = printable(prose(stop.node.comment))
        opening = stop.opening
        engine = self.engine
        return {
            "picture": str(diagram.finish(self._size, board.fen())),
            "size": self._size,
            "status": printable(gestures.prompt or self._news or self._status(board)),
            "announcement": comment,
            "comment": comment,
            "move": printable(stop.text),
            "node": stop.node._id,
            "opening": opening
            and {"node": opening._id, "comment": printable(prose(opening.comment))},
            "bad": self._game.error is not None,
            "position": self._position(),
            "flipped": self.flipped,
            "stop": self._at,
            "ply": stop.main_ply,
            "main": stop.depth == stop.main_ply,
            "last": not stop.children,
            "forks": [{"stop": index, "text": sheet.stops[index].text} for index in forks],
            "evaluated": sheet.is_evaluated,
            "reading": shown and shown._asdict(),
            "engine": engine and {"name": printable(engine.name), "on": self._is_analysing},
            "threats": {"kinds": sorted(self._threats), "words": printable(threats)},
            "editable": self._editable,
            "undoable": self._history.can_undo,
            "redoable": self._history.can_redo,
            "nags": list(stop.node.nags),
            "players": [
                {
                    "side": wording.side(board, color),
                    "name": printable(player(self._game, color, board.rules, rated=True)),
                    "clock": "" if (left := stop.clocks[color]) is None else clock_text(left),
                    "moving": board.turn == color,
                }
                for color in seats
            ],
            **places(diagram, gestures, is_open=self._editable),
        }

    def _still(self) -> Still:
        board = self._here.board()
        diagram = self._diagram(board)
        status = self._status(board)
        players, occasion = headline(self._game, board.rules)
        diagram.caption(players, font_weight="bold")
        diagram.caption(occasion)
        diagram.caption(status)
        picture = diagram.finish(self._size, board.fen())
        return Still(str(picture), printable(f"{players}. {status}"))
