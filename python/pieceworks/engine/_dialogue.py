"""The exchange of commands and answers with one run of an engine, by one thread at a time."""

from __future__ import annotations

import math
import select
import signal
import time
from collections.abc import Callable, Mapping

from .._core.chess import Rules
from .._core.lookup import Listener, Search
from .._errors import EngineError
from ._handover import Refusal, variant_for
from ._limits import Check, Limits
from ._options import Option, setoption
from ._process import Process
from ._threaded_process import ThreadedProcess

# How often a wait looks up from the pipes, and how long an engine has to obey `stop`, or
# to answer once its `seconds` are up.
_SLICE_SECONDS = 0.05
_STOP_SECONDS = 1.0
# The gaps between an engine's reports grow with the search. So does the silence allowed.
_PATIENCE = 3
# What it declares before `uciok` is kept in memory, so it has a limit.
_MOST_GREETING_BYTES = 4 << 20


class Dialogue:
    """A fault kills the process, and leaves `is_alive` false."""

    def __init__(self, arguments: list[str], folder: str | None, timeout: float | None) -> None:
        start = Process if hasattr(select, "poll") else ThreadedProcess
        self._process: Process | ThreadedProcess = start(arguments, folder)
        self._listener = Listener()
        self._timeout = math.inf if timeout is None else timeout
        self.name, self.is_alive = arguments[0], True
        self.options: dict[str, Option] = {}
        # How the engine itself writes an empty value. Where it writes none, it takes any as text.
        self._empty: dict[str, str] = {}
        # The search that the engine is on, and the text last sent for each option.
        self.search: Search | None = None
        self._values: dict[str, str | None] = {}
        self._is_settled, self._unheard = True, b""
        # The UCI_Variant that has been found to play each game of the user's own.
        self._handed_over: dict[Rules, str] = {}

    def greet(self, check: Check) -> None:
        self._greeting_bytes = 0
        self._process.send("uci")
        late = "did not answer `uci`, so it may not be a UCI engine,"
        self._await(lambda: self._listener.has_greeted, self._timeout, late, check)
        self.name = self._listener.name or self.name
        for name, kind, default, low, high, choices in self._listener.options():
            if default == "<empty>":
                self._empty[name], default = default, ""
            self.options[name] = Option(name, kind, default, low, high, tuple(choices))
        self._by_lower = {name.lower(): option for name, option in self.options.items()}

    def set(self, values: Mapping[str, str | None], check: Check, *, new_game: bool) -> None:
        """Send options, and wait until they have taken effect."""
        self._is_settled = False
        lines = [
            setoption(name, text or self._empty.get(name, text)) for name, text in values.items()
        ]
        readies = self._listener.readies
        self._process.send(*lines, *["ucinewgame"] * new_game, "isready")
        self._values.update(values)
        late = "did not answer `isready`"
        self._await(lambda: self._listener.readies > readies, self._timeout, late, check)
        if any(name.lower() == "variantpath" for name in values):
            # Fairy-Stockfish has read more variants, and lists them only when it is asked again.
            self._listener = Listener()
            self.greet(check)
        self._is_settled = True

    def variants(self) -> dict[str, str]:
        """The choices of `UCI_Variant`, by their names in lower case."""
        option = self._by_lower.get("uci_variant")
        return {choice.lower(): choice for choice in option.choices} if option else {}

    def hand_over(self, search: Search, check: Check, *, has_own_variants: bool) -> None:
        """Hand a game that it lacks to an engine that reads definitions, and check its moves."""
        rules, names = search.board().rules, search.needs()[0]
        if "variantpath" not in self._by_lower or rules in self._handed_over:
            return
        if rules._is_played_as_built_in() and any(name in self.variants() for name in names):
            return
        try:
            self._handed_over[rules] = variant_for(self, rules, names, has_own_variants, check)
            return
        except Refusal as refusal:
            cause = str(refusal)
        except EngineError as fault:
            if self.is_alive or fault.exit_code is None:
                raise
            cause = "it died on their definition, as old releases do on pieces that they lack"
        raise error_in(search, f"{self.name} does not play {rules.name} as it is defined: {cause}")

    def perft(self, fen: str, check: Check) -> str:
        """What it writes for `go perft 1`."""
        self._is_settled = False
        self._process.send(f"position fen {fen}", "go perft 1")
        heard = bytearray()
        late = "did not answer `go perft 1`"
        self._await(lambda: b"Nodes searched" in heard, self._timeout, late, check, heard)
        self._is_settled = True
        return heard.decode(errors="replace")

    def needed(self, search: Search, defaults: Mapping[str, bool]) -> dict[str, str | None]:
        """The options that must change for a search. `defaults` count if the engine has them."""
        variants, is_chess960, multipv = search.needs()
        if self._handed_over and (handed := self._handed_over.get(search.board().rules)):
            variants = [handed]
        wanted = {name: str(on).lower() for name, on in defaults.items()}
        wanted |= {"multipv": str(multipv), "uci_chess960": str(is_chess960).lower()}
        lines = self._by_lower.get("multipv")
        choices = self.variants()
        lacking = None
        if found := [choices[name] for name in map(str.lower, variants) if name in choices]:
            wanted["uci_variant"] = found[0]
        elif variants[:1] != ["chess"] or choices:
            name = search.board().rules.name
            advice = "its UCI_Variant has no such choice" if choices else "try Fairy-Stockfish"
            lacking = f"does not play {name}: {advice}"
            if not variants:
                lacking = f"cannot be told of rules of your own that are called {name}"
        if is_chess960 and "uci_chess960" not in self._by_lower:
            lacking = "does not play Chess960"
        if multipv > (most := 1 if lines is None else lines.max or multipv):
            lacking = f"can give only {most} line{'s' * (most > 1)}, not multipv={multipv}"
        if lacking:
            raise error_in(search, f"{self.name} {lacking}")
        options = ((self._by_lower.get(name), text) for name, text in wanted.items())
        return {
            option.name: text
            for option, text in options
            if option and text != self._values.get(option.name, str(option.default).lower())
        }

    def begin(self, search: Search, limits: Limits) -> None:
        only = f" searchmoves {' '.join(map(str, moves))}" if (moves := search.moves) else ""
        self.search = search
        self._limits = limits
        self._is_settled = False
        self._began = self._last_step = time.monotonic()
        self._steps = 0
        self._process.send(search.command(), limits.go() + only)

    def follow(self, check: Check, *, to_the_end: bool) -> None:
        """Listen until the search is over, or else until the very line that brings news."""
        search = self.search
        limits = self._limits
        assert search is not None
        updates, resumed = search.updates, time.monotonic()
        while not search.is_over and (to_the_end or search.updates == updates):
            self._listen(check, by_line=not to_the_end)
            now = time.monotonic()
            if search.steps != self._steps:
                self._steps, self._last_step = search.steps, now
            if search.is_over:
                break
            if limits.is_exceeded(*search.reached, now - self._began - _STOP_SECONDS):
                self._stop(search, check)
            elif limits.longest is not None:
                if now > max(self._began + limits.longest, resumed) + self._timeout:
                    raise self._fault(f"was {self._timeout:g} s late with its move, and was killed")
            elif now > max(self._last_step, resumed) + self._patience():
                if not (limits.is_endless or limits.is_reached(*search.reached)):
                    raise self._fault(
                        f"hangs: it showed no progress for {now - self._last_step:.1f} s, and was "
                        "killed. If it is only slow, give a longer timeout="
                    )
                # It may have gone as deep as it can, and be waiting to be stopped.
                self._stop(search, check)
        if search.is_over:
            self.search, self._is_settled = None, True

    def _stop(self, search: Search, check: Check) -> None:
        self._process.send("stop")
        self._await(lambda: search.is_over, self._timeout, "did not stop", check)
        # If it had just answered, it may answer `stop` too, which must not end the next search.
        self.set({}, check, new_game=False)

    def _patience(self) -> float:
        return self._timeout + _PATIENCE * (self._last_step - self._began)

    def settle(self) -> None:
        """End what was left half done. An engine that does not come back quickly is killed."""
        if self._is_settled or not self.is_alive:
            return
        try:
            if (search := self.search) is not None:
                self._process.send("stop")
                self._await(lambda: search.is_over, _STOP_SECONDS, "did not stop", lambda: None)
                self.search, self._is_settled = None, True
        except EngineError:
            pass
        finally:
            if not self._is_settled:
                self.kill()

    def quit(self) -> None:
        self.is_alive = False
        self._process.quit()

    def kill(self) -> None:
        self.is_alive = False
        self._process.kill()

    def _await(
        self,
        is_done: Callable[[], bool],
        seconds: float,
        late: str,
        check: Check,
        heard: bytearray | None = None,
    ) -> None:
        deadline = time.monotonic() + seconds
        while not is_done():
            data = self._listen(check)
            if heard is not None and len(heard) < _MOST_GREETING_BYTES:
                heard += data
            if time.monotonic() > deadline and not is_done():
                raise self._fault(f"{late} within the timeout of {seconds:g} s, and was killed")

    def _listen(self, check: Check, *, by_line: bool = False) -> bytes:
        check()
        data = self._unheard or self._process.receive(_SLICE_SECONDS)
        if data is None:
            code = self._process.exit_code()
            raise self._fault(_ending(code), code)
        end = (by_line and data.find(b"\n") + 1) or len(data)
        data, self._unheard = data[:end], data[end:]
        if not self._listener.has_greeted:
            self._greeting_bytes += len(data)
            if self._greeting_bytes > _MOST_GREETING_BYTES:
                raise self._fault("wrote over 4 MiB before `uciok`, so it may not be a UCI engine")
        if data and (garbage := self._listener.feed(data, self.search)):
            raise self._fault(garbage)
        return data

    def _fault(self, cause: str, exit_code: int | None = None) -> EngineError:
        fen, output = self.search and self.search.board().fen(), self._process.last_output()
        self.kill()
        message = f"{self.name} {cause}" + (f". The position: {fen}" if fen else "")
        if output:
            message += "\nThe last of its output:\n  " + output.replace("\n", "\n  ")
        error = EngineError(message)
        error.fen = fen
        error.exit_code = exit_code
        error.output = output
        return error


def error_in(search: Search, message: str) -> EngineError:
    """An error that has the position of the search as its `fen`."""
    error = EngineError(message)
    error.fen = search.board().fen()
    return error


def _ending(code: int | None) -> str:
    if code is None:
        return "closed its output, and was killed"
    names = {-number.value: f" ({number.name})" for number in signal.Signals}
    return f"died with exit code {code}{names.get(code, '')}"
