"""How long a search may go on."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from .._core.chess import type_name
from .._errors import PieceworksError

# Engines keep these in 32 bits, times as milliseconds. Nodes have 64.
_MOST = 2**31 - 1
# Engines look at their count of nodes only now and then, so even one that obeys goes a little over.
_NODES_ALLOWED = 1.01

# It is called during a wait or a search, and ends that by raising.
Check = Callable[[], None]


class Limits(NamedTuple):
    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    # The words of `go` for the clocks, and the clock of the player to move.
    clocks: str = ""
    time_left: float | None = None
    increment: float = 0
    moves_to_go: int | None = None

    @property
    def is_endless(self) -> bool:
        return self == _NONE

    @property
    def longest(self) -> float | None:
        """The seconds after which the engine must have answered, if there are any."""
        return self.time_left if self.seconds is None else self.seconds

    def is_reached(self, depth: int, nodes: int) -> bool:
        return depth >= (self.depth or math.inf) or nodes >= (self.nodes or math.inf)

    def is_exceeded(self, depth: int, nodes: int, seconds: float) -> bool:
        """Whether an engine that obeys would have stopped before it came so far."""
        return (
            depth > (self.depth or math.inf)
            or nodes > (self.nodes or math.inf) * _NODES_ALLOWED
            or seconds > (self.seconds or math.inf)
        )

    def required(self) -> Limits:
        if self.is_endless:
            raise PieceworksError("the search needs a limit: give depth=, nodes= or seconds=")
        return self

    def with_clocks(
        self, turn: int, clocks: tuple[Any, Any], increments: tuple[Any, Any], moves_to_go: Any
    ) -> Limits:
        """`turn` is a colour, and each pair has White's first."""
        if all(value is None for value in (*clocks, *increments, moves_to_go)):
            return self
        if None in clocks:
            raise PieceworksError("to play on a clock, give both white_clock and black_clock")
        white, black = map(duration, ("white_clock", "black_clock"), clocks)
        words = f" wtime {_milliseconds(white)} btime {_milliseconds(black)}"
        added = {}
        for side, value in zip(("white", "black"), increments, strict=True):
            if value is not None and value != 0:
                added[side] = duration(f"{side}_inc", value)
                words += f" {side[0]}inc {_milliseconds(added[side])}"
        if moves_to_go is not None:
            moves_to_go = count("moves_to_go", moves_to_go)
            words += f" movestogo {moves_to_go}"
        return self._replace(
            clocks=words,
            time_left=white if turn else black,
            increment=added.get("white" if turn else "black", 0),
            moves_to_go=moves_to_go,
        )

    def go(self) -> str:
        words = self.clocks
        if self.depth is not None:
            words += f" depth {self.depth}"
        if self.nodes is not None:
            words += f" nodes {self.nodes}"
        if self.seconds is not None:
            words += f" movetime {_milliseconds(self.seconds)}"
        return f"go{words or ' infinite'}"


_NONE = Limits()


def limits_of(depth: Any, nodes: Any, seconds: Any) -> Limits:
    return Limits(
        None if depth is None else count("depth", depth),
        None if nodes is None else count("nodes", nodes, 2**63 - 1),
        None if seconds is None else duration("seconds", seconds),
    )


def count(name: str, value: Any, most: int = _MOST) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type_name(value)}")
    if not 1 <= (number := operator.index(value)) <= most:
        raise PieceworksError(f"{name} must be from 1 to {most}, not {value}")
    return number


def duration(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type_name(value)}")
    if not value > 0 or value > _MOST // 1000:  # type: ignore[operator]
        raise PieceworksError(f"{name} must be above 0 and at most {_MOST // 1000}, not {value}")
    return float(value)


def _milliseconds(seconds: float) -> int:
    """Never 0, which engines take for no limit."""
    return max(1, round(1000 * seconds))
