"""`EnginePool`: several engines at work on many positions or games."""

from __future__ import annotations

import contextlib
import copy
import threading
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sized
from functools import partial
from typing import Any, NoReturn, Self

from .._core import frame
from .._core.chess import Board, Move, Rules
from .._core.lookup import Search
from .._core.pgn import check_version
from .._defaults import TIMEOUT
from .._errors import EngineError
from .._io.segment import Segment
from .._io.sources import Source
from .._tables.lazy import IndexedTable, LazyTable, pandas_index
from .._warn import warn
from ..pgn._game import Game
from ..pgn._reading import read_games
from ..pgn._sources import games_or_source
from ..pgn._table_input import position_input
from ._analysis import Analysis, analysis_of
from ._engine import Engine
from ._limits import Limits, count, limits_of
from ._partial import keeping
from ._process import Command
from ._review import boards_of, review
from ._spread import MOST_ENGINES, cores, counted, spread

_PICKLE_VERSION = 1
# Jobs handed out for each engine, so that one slow position leaves no other engine idle.
_AHEAD = 256
# A mate in 0 has no sign, so in the table `eval_cp` says who won.
_WON_CP = 100_000
_NO_SCORE = "the engine gave no score"

_Row = tuple[int | None, int | None, list[Move] | None, int | None, str | None]


class EnginePool:
    """`size` copies of one engine, by default as many as keep every core busy.

    The other arguments are `Engine`'s, so with no `command` it is the built-in one.
    An engine that dies is started again, and costs only the
    position that it had. With a depth or node limit each position is searched afresh, so results do
    not depend on the pool's size or on the order of the positions, if the engine repeats itself, as
    Stockfish does on one thread. End it with `close()` or a `with` block.
    """

    def __init__(
        self,
        command: Command | None = None,
        size: int | None = None,
        *,
        options: Mapping[str, Any] | None = None,
        timeout: float | None = TIMEOUT,
    ) -> None:
        size = None if size is None else count("size", size, MOST_ENGINES)
        first = Engine(command, options=options, timeout=timeout)
        size = size or max(1, cores() // first._threads())
        # Whether a review has had to leave a position out.
        self._has_missed = False
        self._engines = [first, *(first._twin() for _ in range(size - 1))]
        try:
            deque(spread(lambda _, one, __: one.configure({}), self._engines, self._engines, 1), 0)
        except BaseException:
            self.close()
            raise

    @property
    def name(self) -> str:
        """What the engines call themselves."""
        return self._engines[0].name

    @property
    def size(self) -> int:
        """The number of engines."""
        return len(self._engines)

    def analyse(
        self,
        positions: Any,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
        rules: Rules | str | None = None,
        progress: bool | None = None,
    ) -> LazyTable:
        """Analyse now, and return a table with a row for each position, in order.

        `positions` and `rules` are as for `scan_positions`. The columns are eval_cp and mate, from
        White's side, best, pv, depth and error. A game that has been won has a mate of 0, and an
        eval_cp of ±100,000. A position that is bad, or got no score, has an `error`, and one
        `PieceworksWarning` counts those. After Ctrl-C, the `partial` of the `KeyboardInterrupt` is
        the table of the rows so far.
        """
        limits = self._limits(depth, nodes, seconds)
        rows: list[_Row] = []
        parts: list[Segment] = []
        labels = pandas_index(positions)
        with keeping(lambda: Analyses(rows, parts, labels)):
            items, parts = position_input(positions)
            boards = frame.read_boards(items, parts, rules)
            found = counted(self._analyses(boards, limits), len(boards), "position", progress)
            with contextlib.closing(found):
                for index, analysis in enumerate(found):
                    rows.append(_row(index, analysis))
        if errors := [row[-1] for row in rows if row[-1] is not None]:
            warn(f"{len(errors)} of {len(rows)} positions have no analysis. The first: {errors[0]}")
        return Analyses(rows, parts, labels)

    def annotate(
        self,
        games: Game | Iterable[Game] | Source,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
        progress: bool | None = None,
    ) -> Generator[Game, None, None]:
        """Yield a copy of each game, in order, with an evaluation after each move of its main line.

        An inaccuracy, a mistake or a blunder, by Lichess's measure, also gets a NAG, a comment and
        the better line, in place of any earlier verdict. `games` may be a source. A move that got
        no score is left as it was, and one `PieceworksWarning` counts those. After Ctrl-C, the
        `partial` of the `KeyboardInterrupt` lists the games yielded that the caller still holds.
        """
        limits, (given, source) = self._limits(depth, nodes, seconds), games_or_source(games)
        total = len(games) if given is not None and isinstance(games, Sized) else None
        given = read_games(source, rules="all") if given is None else given
        return _kept(counted(self._reviews(given, limits), total, "game", progress))

    def close(self) -> None:
        """End every engine's process."""
        for engine in self._engines:
            engine._is_closed = True
        for engine in self._engines:
            engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<EnginePool of {self.size} {self.name}{', closed' * self._engines[0]._is_closed}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("an EnginePool is running processes: pass its command, and start one there")

    def _limits(self, depth: int | None, nodes: int | None, seconds: float | None) -> Limits:
        self._engines[0]._check()
        return limits_of(depth, nodes, seconds).required()

    def _analyses(
        self, boards: Iterable[Board | str], limits: Limits
    ) -> Generator[Analysis | str, None, None]:
        return spread(partial(_analyse, limits), boards, self._engines, _AHEAD)

    def _reviews(self, games: Iterator[Game], limits: Limits) -> Generator[Game, None, None]:
        """Positions are handed out across the ends of games, so that no engine waits there."""
        waiting: deque[tuple[Game, list[Board]]] = deque()

        def positions() -> Iterator[Board | str]:
            for game in games:
                waiting.append((copy.deepcopy(game), boards_of(game)))
                yield from waiting[-1][1]
                yield "the end of a game"

        found: list[Analysis | None] = []
        failures = 0
        first = ""
        number = 1
        results = self._analyses(positions(), limits)
        try:
            for result in results:
                if len(found) < len(waiting[0][1]):
                    if isinstance(result, Analysis) and result.eval is None:
                        result = _NO_SCORE
                    if isinstance(result, str):
                        failures, first = failures + 1, first or f"game {number}: {result}"
                        self._has_missed = True
                    found.append(None if isinstance(result, str) else result)
                    continue
                game, boards = waiting.popleft()
                review(game, boards, found)
                found, number = [], number + 1
                yield game
        finally:
            results.close()
            if failures:
                plural = "s have" if failures > 1 else " has"
                warn(f"{failures} position{plural} no analysis. The first: {first}")


def _kept(games: Generator[Game, None, None]) -> Generator[Game, None, None]:
    """Ctrl-C would lose a list that was being made of them. A loop that drops them keeps none."""
    held = weakref.WeakValueDictionary[int, Game]()
    with keeping(lambda: list(held.values())), contextlib.closing(games):
        for index, game in enumerate(games):
            held[index] = game
            yield game


def _analyse(
    limits: Limits, engine: Engine, board: Board | str, cancelled: threading.Event
) -> Analysis | str:
    """The analysis, or why there is none. Text in place of a board is such a reason already."""
    if isinstance(board, str):
        return board
    afresh = limits.depth is not None or limits.nodes is not None
    try:
        search = engine._run(Search(board, 1, []), limits, afresh=afresh, cancelled=cancelled)
    except EngineError as error:
        engine._check()
        return str(error)
    return analysis_of(search)


def _row(index: int, found: Analysis | str) -> _Row:
    if isinstance(found, str):
        return None, None, None, None, f"row {index}: {found}"
    if found.eval is None:
        return None, None, found.pv, found.depth, f"row {index}: {_NO_SCORE}"
    cp, mate = found.eval
    if mate == 0:
        cp = _WON_CP if found.eval.winner else -_WON_CP
    return cp, mate, found.pv, found.depth, None


class Analyses(IndexedTable):
    """The table that `EnginePool.analyse` gives. It is in memory, so converting it costs little."""

    def __init__(self, rows: list[_Row], parts: list[Segment], index: Any = None) -> None:
        index = None if index is None else index[: len(rows)]
        super().__init__(frame.analyses_table(rows), parts, index)
        self._rows = rows

    def head(self, n: int) -> LazyTable:
        """A table of the first `n` rows."""
        super().head(n)
        return Analyses(self._rows[:n], self._parts, self._index)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<LazyTable of {len(self)} analyses: {', '.join(self.columns)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        state = None if self._index is None else {"_index": self._index}
        return _restore_analyses, (_PICKLE_VERSION, self._rows), state


def _restore_analyses(version: int, rows: list[_Row]) -> Analyses:
    check_version("table of analyses", version, _PICKLE_VERSION)
    return Analyses(rows, [])
