"""A game to step through."""

from collections.abc import Iterator
from typing import Any

import traitlets

from .. import Board, Color
from .._svg import options
from .._svg.annotations import headline, prose
from .._svg.chess import SIZE, game_diagram
from .._svg.markup import printable
from ..pgn import Game
from ._widget import Widget, script

_GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞"}
_GLYPHS |= {14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+"}
_DEEPEST_VARIATION = 8


def _entries(game: Game, depth: int = 0) -> Iterator[tuple[str, str]]:
    """The movetext, as (kind, text), where the kind is move, comment or variation."""
    if remark := prose(game.initial_comment):
        yield "comment", remark
    board = game.board(0)
    interrupted = True  # Black's move then needs its number too
    for move, nags, comment, variations in zip(
        game.moves, game.nags, game.comments, game.variations, strict=True
    ):
        number = f"{board.fullmove_number}{'.' if board.turn else '…'} "
        glyphs = "".join(_GLYPHS.get(nag, f" ${nag}") for nag in nags)
        yield "move", (number if board.turn or interrupted else "") + board.san(move) + glyphs
        board.push(move)
        if remark := prose(comment):
            yield "comment", remark
        for variation in variations:
            texts = (text for _, text in _entries(variation, depth + 1))
            yield "variation", f"({' '.join(texts) if depth < _DEEPEST_VARIATION else '…'})"
        interrupted = bool(remark or variations)


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


class GameWidget(Widget):
    """Steps through `game` by buttons, arrow keys and clicks on the move list.

    `ply` is a trait: how many plies have been played. It can be assigned, observed and linked.
    """

    __module__ = "pieceworks.view"
    _esm = script("game.js")
    _score = traitlets.Dict().tag(sync=True)

    ply = traitlets.Any(0, help="How many plies have been played.")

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
        self._plies = len(game.moves)
        ply = options.whole("ply", ply, self._plies)
        players, occasion = headline(game)
        entries = list(_entries(game))
        if game.error is not None:
            entries.append(("error", str(game.error)))
        super().__init__(size, orientation, flipped)
        self._score = {
            "players": printable(players),
            "occasion": printable(occasion),
            "entries": [[kind, printable(text)] for kind, text in entries],
        }
        self.ply = ply

    def __repr__(self) -> str:
        return f"GameWidget({self._game!r}, ply={self.ply})"

    @property
    def game(self) -> Game:
        """The game shown."""
        return self._game

    @property
    def board(self) -> Board:
        """A copy of the position shown."""
        return self._game.board(self.ply)

    @traitlets.validate("ply")
    def _check_ply(self, proposal: dict[str, Any]) -> int:
        return options.whole("ply", proposal["value"], self._plies)

    @traitlets.observe("ply")
    def _follow_ply(self, _change: object) -> None:
        self._redraw()

    def _act(self, message: dict[str, Any]) -> None:
        # Steps are relative, so that none is lost when keys are pressed faster than we draw.
        match message:
            case {"action": "step", "by": plies}:
                self.ply = min(max(self.ply + plies, 0), self._plies)
            case {"action": "go", "ply": ply}:
                self.ply = ply

    def _draw(self) -> dict[str, Any]:
        diagram = game_diagram(self._game, self.ply, flipped=self.flipped)
        status = f"Ply {self.ply} of {self._plies}"
        if self.ply and (clock := self._game.clocks[self.ply - 1]) is not None:
            status += f", clock {_clock(clock)}"
        return {
            "picture": str(diagram.finish(self._size, self.board.fen())),
            "size": self._size,
            "status": status,
            "ply": self.ply,
        }
