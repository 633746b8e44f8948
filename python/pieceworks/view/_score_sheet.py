"""A game's tree, laid out to be read: its moves, comments, evaluations and clocks."""

import re
from collections.abc import Iterator
from math import tanh
from typing import Any, NamedTuple

from .. import Color, Rules
from .._svg.annotations import prose
from .._svg.diagram import side_name
from .._svg.markup import printable
from ..pgn import Eval, Game, Node
from . import _nags

_FIRST_PERIOD = re.compile(r"(?:\d{1,3}/)?(\d{1,7})(?:\+(\d{1,7}(?:\.\d+)?))?(?::.*)?")
_WHO_WON = re.compile(r".* won\b|game drawn", re.DOTALL)  # as chess.com's Termination tags begin
_STEEPNESS = 0.00368208 / 2  # of Lichess's curve from centipawns to chances, as a tanh


class Stop(NamedTuple):
    """A position that can be shown. Stops are numbered as PGN writes them, from 0 at the start."""

    node: Node
    parent: int
    children: list[int]
    depth: int  # in plies
    main_ply: int  # how much of the way here is the main line
    text: str
    clocks: tuple[float | None, float | None]  # by colour: Black's, then White's
    opening: Node | None = None  # at a variation's first move: what has the comment before it


class Reading(NamedTuple):
    """An evaluation as it is shown."""

    text: str
    share: float  # White's part of the bar, from 0 to 1


def reading(score: Eval | None, mover: Color, is_mate: bool) -> Reading | None:
    if score is not None and score.cp is not None:
        text = f"{score.cp / 100:+.2f}".replace("-", "−") if score.cp else "0.00"
        return Reading(text, round((1 + tanh(_STEEPNESS * score.cp)) / 2, 4))
    if score is not None and score.mate:
        return Reading(f"#{score.mate}".replace("-", "−"), float(score.mate > 0))
    if score is not None and score.winner is not None:
        return Reading("#", float(score.winner))
    return Reading("#", float(mover)) if is_mate else None


def clock_text(seconds: float) -> str:
    if seconds < 0:
        return f"−{clock_text(-seconds)}"
    minutes, whole = divmod(int(seconds), 60)
    tenths = int(seconds * 10 + 1e-6) % 10
    text = f"{minutes // 60}:{minutes % 60:02}:{whole:02}"
    return f"{text}.{tenths}" if tenths and seconds < 20 else text


def _allowance(game: Game) -> float | None:
    """The seconds that each side begins with, if the game has clocks and they bear its tag out."""
    period = _FIRST_PERIOD.fullmatch(str(game.headers.get("TimeControl", "")))
    first = next((clock for clock in game.clocks if clock is not None), None)
    if period is None or first is None or first > int(period[1]) + float(period[2] or 0) + 1:
        return None
    return float(period[1])


def _cause(game: Game, rules: Rules) -> str:
    """How the Termination tag says that the game ended, unless that is plain from the board."""
    tag = " ".join(str(game.headers.get("Termination", "")).split())[:200]
    how = tag.lower()
    if (opening := _WHO_WON.match(how)) is not None:
        how = how[opening.end() :]
    loser = {"1-0": Color.BLACK, "0-1": Color.WHITE}.get(game.result)
    if "time" in how and game.result != "*":
        return (
            "Drawn when time ran out"
            if loser is None
            else f"{side_name(loser, rules)} lost on time"
        )
    if "resign" in how and loser is not None:
        return f"{side_name(loser, rules)} resigned"
    return "" if how.strip("?-") in ("", "normal", "unterminated") or "mate" in how else tag


class ScoreSheet:
    """`entries` is the movetext: moves, comments, and the two ends of each variation."""

    def __init__(self, game: Game) -> None:
        start = game.board(0)
        self._first = 2 * (start.fullmove_number - 1) + (not start.turn)
        self._nodes = game.walk()
        allowed = _allowance(game)
        self.stops = [Stop(game.root, 0, [], 0, 0, "Start", (allowed, allowed))]
        self.readings: list[Reading | None] = [None]
        self.entries: list[dict[str, Any]] = []
        self.main = [0]
        # A stack of our own, since variations may nest as deep as Python's goes.
        lines = [self._line(game, 0, is_main=True)]
        while lines:
            if (variation := next(lines[-1], None)) is None:
                lines.pop()
            else:
                lines.append(self._line(*variation, is_main=False))
        self.cause = "" if game.error is not None else _cause(game, start.rules)
        if game.error is not None:
            self.entries.append({"kind": "error", "text": printable(str(game.error))})
        elif game.result != "*":
            self.entries.append({"kind": "result", "text": game.result})
        if self.cause:
            self.entries.append({"kind": "cause", "text": printable(self.cause)})
        # A mate on the board is no reason to show a bar that is otherwise empty.
        self.is_evaluated = any(stop.node.eval is not None for stop in self.stops)

    def _comment(self, comment: str) -> bool:
        if remark := prose(comment):
            self.entries.append({"kind": "comment", "text": printable(remark)})
        return bool(remark)

    def _line(self, line: Game, parent: int, is_main: bool) -> Iterator[tuple[Game, int]]:
        """Enter a line's moves, yielding each variation where it is to be entered."""
        self._comment(line.initial_comment)
        interrupted = True  # Black's move then needs its number too
        opening = None if is_main else line.root
        for variations in line.variations:
            stop = self._move(next(self._nodes), parent, is_main, interrupted, opening)
            interrupted = self._comment(self.stops[stop].node.comment) or bool(variations)
            for variation in variations:
                self.entries.append({"kind": "open"})
                yield variation, parent
                self.entries.append({"kind": "close"})
            parent, opening = stop, None

    def _move(
        self, node: Node, parent: int, is_main: bool, numbered: bool, opening: Node | None
    ) -> int:
        before = self.stops[parent]
        index = len(self.stops)
        moves, is_black = divmod(self._first + before.depth, 2)
        mover = Color(not is_black)
        san = node.san or ""
        nags = list(node.nags)
        number = f"{moves + 1}{'…' if is_black else '.'} "
        move = _nags.annotated(san, nags)
        name = number + _nags.judged(san, nags)
        black, white = before.clocks
        if (clock := node.clock) is not None:
            black, white = (clock, white) if is_black else (black, clock)
        depth = before.depth + 1
        main_ply = before.main_ply + is_main
        self.stops.append(Stop(node, parent, [], depth, main_ply, name, (black, white), opening))
        before.children.append(index)
        is_mate = san.endswith("#") and node.board().is_checkmate()
        self.readings.append(reading(node.eval, mover, is_mate))
        if is_main:
            self.main.append(index)
        self.entries.append(
            {
                "kind": "move",
                "text": (number if numbered or not is_black else "") + move,
                "stop": index,
                "meaning": _nags.meaning(nags),
                "grade": _nags.grade(nags),
            }
        )
        return index

    def graph(self) -> list[dict[str, Any]]:
        """The main line's evaluations, or nothing if it has none."""
        if all(self.stops[index].node.eval is None for index in self.main):
            return []
        return [
            {
                "ply": ply,
                "share": shown.share,
                "text": f"{self.stops[index].text}: {shown.text}",
                "grade": _nags.grade(list(self.stops[index].node.nags)),
            }
            for ply, index in enumerate(self.main)
            if (shown := self.readings[index]) is not None
        ]
