"""`Engine`: the built-in engine or a UCI program, safe to share between threads."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NoReturn, Self, TypeAlias, TypeVar

from .._core.chess import Board, Move
from .._core.lookup import Search
from .._defaults import TIMEOUT
from .._errors import EngineError, PieceworksError
from ._analysis import Analysis, analysis_of
from ._built_in import NAME, BuiltIn
from ._dialogue import Dialogue, error_in
from ._limits import Check, Limits, count, duration, limits_of
from ._options import Option, settings
from ._partial import keeping
from ._process import Command, arguments_of

_T = TypeVar("_T")
_Running: TypeAlias = Dialogue | BuiltIn


class Engine:
    """The built-in engine, which plays any rules, or with a `command` a UCI engine such as
    Stockfish. That is a program's name or path, or a list with its arguments. No shell is used.

    `options` are checked against those that the engine declares. `timeout` is how many seconds a
    program may be late, or show no progress, before it counts as hung; None is for ever. A crash, a
    hang or an illegal `bestmove` raises `EngineError`, and the next call starts the program again.

    Threads take turns. Ctrl-C stops the search, and the engine stays usable: the `partial` of the
    `KeyboardInterrupt` is the analysis or the move so far. The process ends with `close()`, the
    `with` block, the last reference or Python, whichever is first.
    """

    def __init__(
        self,
        command: Command | None = None,
        *,
        options: Mapping[str, Any] | None = None,
        timeout: float | None = TIMEOUT,
    ) -> None:
        timeout = None if timeout is None else duration("timeout", timeout)
        arguments = [] if command is None or command == "builtin" else arguments_of(command)
        self._prepare(arguments, os.getcwd(), timeout, {})
        try:
            self.configure({} if options is None else options)
        except BaseException:
            self.close()
            raise

    def _prepare(
        self, arguments: list[str], folder: str, timeout: float | None, chosen: dict[str, Any]
    ) -> None:
        self._arguments = arguments
        self._folder = folder
        self._timeout = timeout
        self._chosen: dict[str, str | None] = chosen
        self._lock = threading.Lock()
        self._pid = os.getpid()
        self._is_closed = False
        self._dialogue: _Running | None = None
        self._name = arguments[0] if arguments else NAME
        self._options: dict[str, Option] = {}

    def _twin(self) -> Engine:
        """Another with the same program and options, which starts when it is first used."""
        twin = Engine.__new__(Engine)
        twin._prepare(self._arguments, self._folder, self._timeout, dict(self._chosen))
        twin._name, twin._options = self._name, self._options
        return twin

    def _threads(self) -> int:
        """The number of cores that a search takes, as far as its options say."""
        chosen = (text for name, text in self._chosen.items() if name.lower() == "threads")
        text = next(chosen, None) or "1"
        return max(1, int(text)) if text.isdecimal() else 1

    @property
    def name(self) -> str:
        """What the engine calls itself."""
        return self._name

    @property
    def options(self) -> Mapping[str, Option]:
        """The options that the engine declares, by name."""
        return MappingProxyType(self._options)

    def configure(self, options: Mapping[str, Any]) -> None:
        """Set options, by their names in any case. If one is refused, none is set."""

        def work(dialogue: _Running) -> None:
            values = settings(dialogue.options, options)
            dialogue.set(values, self._check, new_game=False)
            self._chosen.update({name: text for name, text in values.items() if text is not None})

        self._turn(work, self._check)

    def new_game(self) -> None:
        """Have the engine forget its earlier searches, so that they have no effect on the next."""
        self._turn(lambda dialogue: dialogue.set({}, self._check, new_game=True), self._check)

    def analyse(
        self,
        board: Board | str,
        *,
        multipv: int = 1,
        moves: Iterable[Move | str] | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> Analysis:
        """Search a board or a FEN until the first of the limits is reached. One must be given.

        `multipv` is the number of lines wanted, and `moves` are the only first moves to look at.
        """
        limits, search = limits_of(depth, nodes, seconds).required(), _search(board, multipv, moves)
        with keeping(lambda: analysis_of(search)):
            return analysis_of(self._run(search, limits))

    def play(
        self,
        board: Board | str,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
        white_clock: float | None = None,
        black_clock: float | None = None,
        white_inc: float | None = None,
        black_inc: float | None = None,
        moves_to_go: int | None = None,
    ) -> Move:
        """The engine's move on a board or in a FEN. With no legal move it raises `EngineError`.

        Give a limit, or both clocks. Clocks and increments are in seconds.
        """
        search = Search(board, 1, [], is_playing=True)
        limits = limits_of(depth, nodes, seconds).with_clocks(
            search.board().turn, (white_clock, black_clock), (white_inc, black_inc), moves_to_go
        )
        with keeping(lambda: search.best):
            move = self._run(search, limits.required(), is_playing=True).best
        if move is None:
            fen = search.board().fen()
            raise error_in(search, f"there is no move to play: the game is over in {fen}")
        return move

    def stream(
        self,
        board: Board | str,
        *,
        multipv: int = 1,
        moves: Iterable[Move | str] | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        seconds: float | None = None,
    ) -> Generator[Analysis, None, None]:
        """As `analyse`, but yield each analysis as the search deepens. It needs no limit.

        The last is the engine's answer. Leaving the loop stops the search. Another call on the
        engine meanwhile goes first, and the stream then searches again, going on from the depth
        that it had reached.
        """
        self._check()
        return self._stream(_search(board, multipv, moves), limits_of(depth, nodes, seconds))

    def close(self) -> None:
        """End the process. A search in another thread raises `EngineError`."""
        self._is_closed = True
        # Only a signal handler waits in vain. The search that it interrupted then cleans up.
        if self._pid == os.getpid() and self._lock.acquire(timeout=3):
            try:
                if self._dialogue is not None:
                    self._dialogue.quit()
            finally:
                self._lock.release()

    def _rest(self) -> None:
        """End the process unless it is busy. The next call starts it again, as it was set up."""
        if self._pid == os.getpid() and self._lock.acquire(blocking=False):
            try:
                if self._dialogue and self._dialogue.is_alive and self._dialogue.search is None:
                    self._dialogue.quit()
            finally:
                self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Engine {self._name}{', closed' * self._is_closed}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Engine is a running process: pass its command, and start one there")

    def _check(self) -> None:
        if self._pid != os.getpid():
            raise EngineError(
                f"{self._name} belongs to the process that this one was forked from: "
                "start an Engine in each process"
            )
        if self._is_closed:
            raise EngineError(f"{self._name} is closed")

    def _checking(self, cancelled: threading.Event | None) -> Check:
        def check() -> None:
            self._check()
            if cancelled is not None and cancelled.is_set():
                raise EngineError("the search was cancelled")

        return check

    def _turn(
        self, work: Callable[[_Running], _T], check: Check, ongoing: Search | None = None
    ) -> _T:
        """Give `work` the engine, running and idle, unless it is on the search `ongoing`."""
        check()
        with self._lock:
            try:
                check()
                if self._dialogue and (ongoing is None or self._dialogue.search is not ongoing):
                    self._dialogue.settle()
                if self._dialogue is None or not self._dialogue.is_alive:
                    self._dialogue = self._start(check)
                return work(self._dialogue)
            except BaseException:
                if self._dialogue is not None:
                    if self._is_closed:
                        self._dialogue.quit()
                    else:
                        self._dialogue.settle()
                raise

    def _start(self, check: Check) -> _Running:
        if not self._arguments:
            built_in = BuiltIn()
            built_in.set(self._chosen, check, new_game=False)
            self._options = built_in.options
            return built_in
        folder = self._folder if os.path.isdir(self._folder) else None
        dialogue = Dialogue(self._arguments, folder, self._timeout)
        try:
            dialogue.greet(check)
            if self._chosen:
                dialogue.set(self._chosen, check, new_game=False)
        except BaseException:
            dialogue.kill()
            raise
        self._name, self._options = dialogue.name, dialogue.options
        return dialogue

    def _needed(self, dialogue: _Running, search: Search, is_playing: bool) -> dict[str, Any]:
        if isinstance(dialogue, BuiltIn):
            return {}
        defaults = {"uci_showwdl": True, "uci_analysemode": not is_playing}
        for name in self._chosen:
            defaults.pop(name.lower(), None)
        has_own_variants = "variantpath" in map(str.lower, self._chosen)
        dialogue.hand_over(search, self._check, has_own_variants=has_own_variants)
        return dialogue.needed(search, defaults)

    def _set_up(
        self, dialogue: _Running, search: Search, check: Check, is_playing: bool, afresh: bool
    ) -> None:
        if (values := self._needed(dialogue, search, is_playing)) or afresh:
            is_other_game = any(name.lower() == "uci_variant" for name in values)
            dialogue.set(values, check, new_game=afresh or is_other_game)

    def _run(
        self,
        search: Search,
        limits: Limits | None,
        *,
        is_playing: bool = False,
        afresh: bool = False,
        cancelled: threading.Event | None = None,
    ) -> Search:
        """With no limits, it only gets the engine ready for the search."""
        check = self._checking(cancelled)

        def work(dialogue: _Running) -> None:
            if not search.is_over or search.board().legal_moves:
                self._set_up(dialogue, search, check, is_playing, afresh)
            if limits is not None and not search.is_over:
                dialogue.begin(search, limits)
                dialogue.follow(check, to_the_end=True)

        self._turn(work, check)
        return search

    def _stream(
        self, search: Search, limits: Limits, cancelled: threading.Event | None = None
    ) -> Generator[Analysis, None, None]:
        """The lock is let go at each yield, so a stream that is never finished holds nobody up."""
        check = self._checking(cancelled)
        last: Analysis | None = None
        spent = 0.0
        floor = -1
        # Kept apart from `search.is_over`, which another call can set by stopping the search.
        is_finished = search.is_over

        def deepen(dialogue: _Running) -> Analysis:
            nonlocal search, spent, floor, is_finished
            began = time.monotonic()
            if dialogue.search is not search:
                search, floor = search.again(), -1 if last is None else last.depth or 0
                left = limits.seconds and max(limits.seconds - spent, 0.001)
                self._set_up(dialogue, search, check, False, False)
                dialogue.begin(search, limits._replace(seconds=left))
            while True:
                dialogue.follow(check, to_the_end=False)
                found, is_finished = analysis_of(search), search.is_over
                if is_finished or (found.depth or 0) > floor:
                    spent += time.monotonic() - began
                    return found

        if is_finished:
            yield analysis_of(search)
        try:
            while not is_finished:
                with keeping(lambda: last or analysis_of(search)):
                    found = self._turn(deepen, check, search)
                # A second search that ends short of the first has nothing to add.
                is_deep_enough = (found.depth or 0) >= floor
                if last is None or (is_deep_enough and _summary(found) != _summary(last)):
                    yield (last := found)
        finally:
            # Whoever has the lock has stopped this search already, and may be this very thread, if
            # it is collecting garbage. Only `with` takes a lock in a way that Ctrl-C cannot split.
            if self._pid == os.getpid() and not self._lock.locked():
                with self._lock:
                    if self._dialogue is not None and self._dialogue.search is search:
                        self._dialogue.settle()


def _summary(analysis: Analysis) -> object:
    return analysis.depth, [(line.eval, line.pv) for line in analysis.lines]


def _search(board: Board | str, multipv: int, moves: Iterable[Move | str] | None) -> Search:
    only: list[Move | str] = []
    if moves is not None:
        only += [moves] if isinstance(moves, str | Move) else moves
        if not only:
            raise PieceworksError("moves is empty: give None to look at every move")
    return Search(board, count("multipv", multipv), only)
