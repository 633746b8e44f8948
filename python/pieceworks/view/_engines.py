"""Engines behind widgets: analysing in the background, and finding those that a widget holds."""

import contextlib
import functools
import threading
from collections.abc import Callable
from typing import Any

from .. import Board, Color, Move
from .._core.lookup import Search
from .._svg.diagram import BLUE, Diagram
from .._svg.markup import printable
from ..engine import Analysis, Engine
from ..engine._limits import limits_of
from ._score_sheet import reading

_LINES, _PLIES = 3, 12
_DEPTH, _SECONDS = 30, 5.0
_PAUSE = 0.05  # seconds, so that positions which are only stepped past are not searched


def engines_of(player: object) -> list[Engine]:
    """The engine that it is, or those that a method, closure or object keeps to play with."""
    held = [player, getattr(player, "__self__", None), *getattr(player, "__dict__", {}).values()]
    held += getattr(player, "__defaults__", None) or ()
    for cell in getattr(player, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # it is not yet bound
            held.append(cell.cell_contents)
    if isinstance(player, functools.partial):
        held += [*engines_of(player.func), *player.args, *player.keywords.values()]
    return [one for one in held if isinstance(one, Engine)]


def _line(board: Board, moves: list[Move]) -> list[dict[str, str]]:
    board = board.copy(stack=False)
    written: list[dict[str, str]] = []
    for move in moves[:_PLIES]:
        number = f"{board.fullmove_number}{'.' if board.turn else '…'} "
        text = (number if board.turn or not written else "") + board.san(move)
        written.append({"text": printable(text), "uci": move.uci()})
        board.push(move)
    return written


def _arrow(board: Board, moves: list[Move], flipped: bool) -> str:
    diagram = Diagram(flipped=flipped, rules=board.rules)
    for move in filter(None, moves[:1]):
        diagram.arrow(move.from_square, move.to_square, BLUE)
    return diagram.drawing


def _shown(board: Board, analysis: Analysis) -> dict[str, Any]:
    def score(line: Analysis) -> dict[str, Any] | None:
        found = reading(line.eval, Color(not board.turn), False)
        return found and found._asdict()

    return {
        "depth": analysis.depth,
        "reading": score(analysis),
        "lines": [
            {"reading": score(line), "moves": _line(board, line.pv)}
            for line in analysis.lines
            if line.pv
        ],
        "arrows": [_arrow(board, analysis.pv, flipped) for flipped in (False, True)],
    }


class Analyst:
    """Searches one position at a time, in a thread that touches nothing but its own board.

    `report` is called from that thread, with `lock` held.
    """

    def __init__(
        self,
        engine: Engine,
        report: Callable[[dict[str, Any]], None],
        lock: contextlib.AbstractContextManager[Any],
    ) -> None:
        self.engine = engine
        self._report = report
        self._lock = lock
        self._position: str | None = None
        self._cancelled = threading.Event()
        self._is_retiring = False

    def study(self, board: Board, position: str) -> None:
        """Turn to `board`, unless that is the `position` already. The reports carry that name."""
        if position != self._position:
            self.stop()
            self._position = position
            self._is_retiring = False
            self._cancelled = threading.Event()
            work = functools.partial(self._work, board.copy(), position, self._cancelled)
            threading.Thread(target=work, name="pieceworks analysis", daemon=True).start()

    def stop(self) -> None:
        self._position = None
        self._cancelled.set()

    def retire(self) -> None:
        """Have the search stop once it has something to show, and the process end."""
        self._is_retiring = True

    def _work(self, board: Board, position: str, cancelled: threading.Event) -> None:
        engine = self.engine
        shown: dict[str, Any] = {}

        def report(*, is_done: bool) -> None:
            with self._lock:
                if not cancelled.is_set():
                    self._report({**shown, "position": position, "done": is_done})

        try:
            if not cancelled.wait(_PAUSE):
                options = (o for name, o in engine.options.items() if name.lower() == "multipv")
                lines = next((min(option.max or _LINES, _LINES) for option in options), 1)
                search, limits = Search(board, lines, []), limits_of(_DEPTH, None, _SECONDS)
                with contextlib.closing(engine._stream(search, limits, cancelled)) as analyses:
                    for analysis in analyses:
                        shown = _shown(board, analysis)
                        report(is_done=False)
                        if self._is_retiring and (analysis.depth or 0) >= _DEPTH // 3:
                            break
        except Exception as error:
            shown = {"error": printable(f"{type(error).__name__}: {error}")}
        report(is_done=True)
        if self._is_retiring:  # it may have been busy when it was told to rest
            engine._rest()
