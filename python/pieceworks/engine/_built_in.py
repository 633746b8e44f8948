"""The built-in engine, in the place of a dialogue with a program."""

from __future__ import annotations

from collections.abc import Mapping

from .._core.engine import MAX_MEGABYTES, MAX_SKILL, Thinker
from .._core.lookup import Search
from ._limits import Check, Limits
from ._options import Option

NAME = "pieceworks"
_MEGABYTES = 16
_OPTIONS = (
    Option("Hash", "spin", _MEGABYTES, 1, MAX_MEGABYTES, ()),
    Option("Clear Hash", "button", None, None, None, ()),
    Option("Skill", "spin", MAX_SKILL, 0, MAX_SKILL, ()),
    Option("MultiPV", "spin", 1, 1, None, ()),
)


class BuiltIn:
    """It searches on the thread that follows it, so nothing goes on between calls."""

    def __init__(self) -> None:
        self.is_alive = True
        self.options = {option.name: option for option in _OPTIONS}
        self.search: Search | None = None
        self._skill = MAX_SKILL
        self._thinker: Thinker | None = None

    def set(self, values: Mapping[str, str | None], check: Check, *, new_game: bool) -> None:
        if (megabytes := values.get("Hash")) is not None:
            self._thinker = Thinker(int(megabytes))
        if (skill := values.get("Skill")) is not None:
            self._skill = int(skill)
        if self._thinker is not None and (new_game or "Clear Hash" in values):
            self._thinker.forget()

    def begin(self, search: Search, limits: Limits) -> None:
        self._thinker = self._thinker or Thinker(_MEGABYTES)
        left = limits.time_left
        clock = None if left is None else (left, limits.increment, limits.moves_to_go)
        self._thinker.begin(search, limits.depth, limits.nodes, limits.seconds, clock, self._skill)
        self.search = search

    def follow(self, check: Check, *, to_the_end: bool) -> None:
        """Search until it is over, or else one ply deeper."""
        search = self.search
        assert search is not None and self._thinker is not None
        self._thinker.deepen(search, check, to_the_end)
        if search.is_over:
            self.search = None

    def settle(self) -> None:
        self.search = None

    def quit(self) -> None:
        self.is_alive = False
        self._thinker = None
