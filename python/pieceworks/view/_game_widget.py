"""A game to step through."""

from typing import Any

import traitlets

from .. import Board, Color, PieceworksError
from .._svg import options
from .._svg.annotations import drawn_marks, headline, player, prose
from .._svg.chess import SIZE, board_diagram
from .._svg.diagram import Diagram
from .._svg.markup import printable
from ..pgn import Game, Node
from . import _wording as wording
from ._score_sheet import ScoreSheet, clock_text
from ._still import Still
from ._widget import ChessWidget, script


class GameWidget(ChessWidget):
    """Steps through `game` and its variations, by buttons, keys and clicks.

    `ply` and `node` are traits, which can be assigned, observed and linked. `node` is the `Node`
    shown. `ply` counts the plies of the main line that lead to it.

    Evaluations in the game are shown as a bar and a graph, and clocks beside the players' names.
    """

    __module__ = "pieceworks.view"
    _esm = script("game.js")
    _score = traitlets.Dict().tag(sync=True)

    ply = traitlets.Any(0, help="How many plies of the main line lead here. It can be assigned.")
    node = traitlets.Any(help="The `Node` shown. It can be assigned.")

    def __init__(
        self,
        game: Game,
        *,
        ply: int = 0,
        size: float = SIZE,
        orientation: Color | str = Color.WHITE,
        flipped: bool = False,
    ) -> None:
        self._game = options.instance("game", game, Game)
        self._read()
        self._at = self._sheet.main[options.whole("ply", ply, len(self._sheet.main) - 1)]
        super().__init__(size, orientation, flipped)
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
        return self._sheet.stops[self._at].node.board()

    def refresh(self) -> None:
        """Show the edits that code has made to the game. The end of each cell does this too."""
        if self._as_read == self._fingerprint():
            return
        old = self._sheet.stops
        at = self._at
        self._read()
        while at and old[at].node not in self._indices:  # it was removed
            at = old[at].parent
        self._at = self._indices.get(old[at].node, 0)
        with self.hold_sync():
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
            "occasion": printable(headline(self._game)[1]),
            "entries": self._sheet.entries,
            "graph": self._sheet.graph(),
            "plies": len(self._sheet.main) - 1,
        }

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
        if self.node is not self._sheet.stops[self._at].node:
            self._go(self._indices[self.node])

    def _go(self, index: int) -> None:
        """Both traits have their new values before any observer hears of either."""
        self._at = index
        stop = self._sheet.stops[index]
        super()._redraw()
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

    def _switch(self, by: int) -> None:
        """Go to another move in this one's place, or, within a variation, in its first move's."""
        stops = self._sheet.stops
        at = self._at
        while len(stops[stops[at].parent].children) < 2 and stops[at].depth > stops[at].main_ply:
            at = stops[at].parent
        if at:
            siblings = stops[stops[at].parent].children
            self._go(siblings[(siblings.index(at) + by) % len(siblings)])

    # Drawing

    def _redraw(self) -> None:
        self.refresh()  # the node shown may have been removed
        super()._redraw()

    def _diagram(self, board: Board) -> Diagram:
        arrows = drawn_marks(self._sheet.stops[self._at].node.comment, board)
        return board_diagram(board, flipped=self.flipped, arrows=arrows)

    def _status(self, board: Board) -> str:
        stop = self._sheet.stops[self._at]
        is_main = stop.depth == stop.main_ply
        where = f"Ply {stop.depth} of {len(self._sheet.main) - 1}" if is_main else "Variation"
        words = f"{where}: {stop.text}" if self._at else where
        return f"{words} · {wording.status(board)}" if wording.ending(board) else words

    def _draw(self) -> dict[str, Any]:
        sheet = self._sheet
        stop = self._sheet.stops[self._at]
        board = stop.node.board()
        shown = sheet.readings[self._at]
        seats = (Color.WHITE, Color.BLACK) if self.flipped else (Color.BLACK, Color.WHITE)
        forks = stop.children if len(stop.children) > 1 else []
        return {
            "picture": str(self._diagram(board).finish(self._size, board.fen())),
            "size": self._size,
            "status": printable(self._status(board)),
            "announcement": printable(prose(stop.node.comment)),
            "flipped": self.flipped,
            "stop": self._at,
            "ply": stop.main_ply,
            "main": stop.depth == stop.main_ply,
            "last": not stop.children,
            "forks": [{"stop": index, "text": sheet.stops[index].text} for index in forks],
            "evaluated": sheet.is_evaluated,
            "reading": shown and shown._asdict(),
            "players": [
                {
                    "side": wording.side(color),
                    "name": printable(player(self._game, wording.side(color), rated=True)),
                    "clock": "" if (left := stop.clocks[color]) is None else clock_text(left),
                    "moving": board.turn == color,
                }
                for color in seats
            ],
        }

    def _still(self) -> Still:
        board = self._sheet.stops[self._at].node.board()
        diagram = self._diagram(board)
        status = self._status(board)
        players, occasion = headline(self._game)
        diagram.caption(players, font_weight="bold")
        diagram.caption(occasion)
        diagram.caption(status)
        picture = diagram.finish(self._size, board.fen())
        return Still(str(picture), printable(f"{players}. {status}"))
