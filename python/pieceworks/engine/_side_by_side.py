"""Many games at once, for a player that chooses the moves of many boards in one call."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeGuard, TypeVar

from .._core.chess import Board, Move
from ..pgn._game import Game
from ._spread import spread

_Table = TypeVar("_Table")

_GAMES_AT_ONCE = 256


class BatchPlayer(Protocol):
    def _choose(self, boards: Sequence[Board]) -> list[Move]:
        """A legal move for each of the boards, which it leaves as they are."""


# A game stops where such a player is to move, and is sent the move and the seconds that it took.
Playing: TypeAlias = Generator[tuple[BatchPlayer, Board], tuple[Move, float], Game]


def is_batch_player(player: object) -> TypeGuard[BatchPlayer]:
    return hasattr(type(player), "_choose")


@dataclass
class _Running:
    playing: Playing
    answer: tuple[Move, float] | None = None
    question: tuple[BatchPlayer, Board] | None = None
    game: Game | None = None

    def go_on(self) -> None:
        try:
            self.question = self.playing.send(self.answer)  # type: ignore[arg-type]
        except StopIteration as end:
            self.game = end.value


def side_by_side(
    begin: Callable[[_Table, int, threading.Event], Playing], games: int, tables: Sequence[_Table]
) -> Generator[Game, None, None]:
    """The games in order. Batch players are called on this thread, and so is a lone table."""
    cancelled = threading.Event()
    running: dict[int, _Running] = {}
    finished: dict[int, Game] = {}
    begun = given = 0
    try:
        while given < games:
            while begun < games and len(running) < _GAMES_AT_ONCE:
                running[begun] = _Running(begin(tables[begun % len(tables)], begun, cancelled))
                begun += 1
            _go_on(running, len(tables))
            finished |= {n: one.game for n, one in running.items() if one.game is not None}
            running = {n: one for n, one in running.items() if one.game is None}
            while given in finished:
                yield finished.pop(given)
                given += 1
            _answer(list(running.values()))
    finally:
        cancelled.set()


def _go_on(running: dict[int, _Running], tables: int) -> None:
    """Play each game until it has a question. The engines of a table serve one game at a time."""

    def serve(_: object, table: int, stop: threading.Event) -> None:
        for number, one in running.items():
            if number % tables == table and one.question is None and not stop.is_set():
                one.go_on()

    if tables == 1:
        serve(None, 0, threading.Event())
    else:
        list(spread(serve, range(tables), range(tables), 1))


def _answer(running: list[_Running]) -> None:
    """Call the player for whom the oldest game waits. The others fall into step with that game."""
    waiting = [(one, *one.question) for one in running if one.question]
    if not waiting:
        return
    player = waiting[0][1]
    asking = [(one, board) for one, asked, board in waiting if asked is player]
    began = time.monotonic()
    moves = player._choose([board for _, board in asking])
    seconds = (time.monotonic() - began) / len(asking)
    for (one, _), move in zip(asking, moves, strict=True):
        one.question, one.answer = None, (move, seconds)
