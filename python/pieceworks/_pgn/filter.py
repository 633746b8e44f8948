"""`Filter`: choosing games by their tags."""

from __future__ import annotations

import calendar
import datetime
import operator
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from .._core.pgn import RESULTS, SPEEDS, check_version
from .._errors import PieceworksError

_PICKLE_VERSION = 1


class Conditions(NamedTuple):
    """A filter as the core takes it."""

    min_elo: int | None
    max_elo: int | None
    players: tuple[str, ...] | None
    results: tuple[str, ...] | None
    eco: tuple[tuple[str, str], ...] | None
    speeds: tuple[str, ...] | None
    since: int | None
    until: int | None
    tags: tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Filter:
    """Conditions on a game's tags, for `where`. They are checked before its moves are read.

    All must hold, and an unknown value meets none. Where a list is given, any item will do.

    min_elo, max_elo: bounds on both players' ratings, inclusive.
    player: the name of either player, in either case.
    result: "1-0", "0-1", "1/2-1/2" or "*".
    eco: a code such as "B90", a prefix such as "B", or a range such as "B20-B99".
    speed: "ultrabullet", "bullet", "blitz", "rapid", "classical" or "correspondence".
    since, until: dates, inclusive. Text may leave out the day or the month: "2024-05".
    tags: the exact values of any other tags.
    """

    min_elo: int | None = None
    max_elo: int | None = None
    player: str | Iterable[str] | None = None
    result: str | Iterable[str] | None = None
    eco: str | Iterable[str] | None = None
    speed: str | Iterable[str] | None = None
    since: datetime.date | str | None = None
    until: datetime.date | str | None = None
    tags: Mapping[str, str | Iterable[str]] | None = None

    def __post_init__(self) -> None:
        # Private copies, so that neither a generator nor a later change can alter the filter.
        for name in ("player", "result", "eco", "speed"):
            object.__setattr__(self, name, _frozen(name, getattr(self, name)))
        if self.tags is not None:
            if not isinstance(self.tags, Mapping) or not all(isinstance(n, str) for n in self.tags):
                raise TypeError("tags must be a mapping from names to values")
            tags = {name: _frozen(f"tags[{name!r}]", value) for name, value in self.tags.items()}
            object.__setattr__(self, "tags", tags)
        checked = self._conditions()
        for low, high in [("min_elo", "max_elo"), ("since", "until")]:
            bounds = getattr(checked, low), getattr(checked, high)
            if None not in bounds and bounds[0] > bounds[1]:
                raise PieceworksError(f"{low} is past {high}, so no game could pass")

    def _conditions(self) -> Conditions:
        eco = _listed(self.eco)
        return Conditions(
            min_elo=_elo(self.min_elo),
            max_elo=_elo(self.max_elo),
            players=_listed(self.player),
            results=_among("result", self.result, RESULTS),
            eco=None if eco is None else tuple(map(_eco_range, eco)),
            speeds=_among("speed", self.speed, SPEEDS),
            since=None if self.since is None else _days("since", self.since)[0],
            until=None if self.until is None else _days("until", self.until)[1],
            tags=tuple(sorted((n, _listed(v) or ()) for n, v in (self.tags or {}).items())),
        )

    def _given(self) -> dict[str, Any]:
        every = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: value for name, value in every if value is not None}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Filter) and self._conditions() == other._conditions()

    def __hash__(self) -> int:
        return hash(self._conditions())

    def __repr__(self) -> str:
        return f"Filter({', '.join(f'{name}={value!r}' for name, value in self._given().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Filter._restore, (_PICKLE_VERSION, self._given())

    @classmethod
    def _restore(cls, version: int, given: dict[str, Any]) -> Filter:
        check_version("Filter", version, _PICKLE_VERSION)
        return cls(**given)


def _frozen(name: str, value: object) -> str | tuple[str, ...] | None:
    if isinstance(value, str) or (value is None and name.isidentifier()):
        return value
    items = tuple(value) if isinstance(value, Iterable) else (value,)
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{name} must be text or a list of texts, not {type(item).__name__}")
    return items


def _listed(value: str | Iterable[str] | None) -> tuple[str, ...] | None:
    return None if value is None else (value,) if isinstance(value, str) else tuple(value)


def _elo(value: int | None) -> int | None:
    return None if value is None else max(-(2**62), min(operator.index(value), 2**62))


def _among(
    name: str, value: str | Iterable[str] | None, choices: list[str]
) -> tuple[str, ...] | None:
    items = _listed(value)
    for item in items or ():
        if item.lower() not in choices:
            raise PieceworksError(f"{name} must be one of {', '.join(choices)}, not {item!r}")
    return items and tuple(item.lower() for item in items)


def _eco_range(text: str) -> tuple[str, str]:
    match = re.fullmatch(r"([A-E][0-9]{0,2})(?:-([A-E][0-9]{0,2}))?", text.strip().upper())
    first, last = (match[1], match[2] or match[1]) if match else ("Z", "A")
    if (bounds := (first.ljust(3, "0"), last.ljust(3, "9")))[0] > bounds[1]:
        raise PieceworksError(f"eco must be like 'B90', 'B' or 'B20-B99', not {text!r}")
    return bounds


def _days(name: str, value: object) -> tuple[int, int]:
    """The first and the last day that `value` covers, counted from 1970."""
    if isinstance(value, datetime.date):
        first = last = value
    elif not isinstance(value, str):
        raise TypeError(f"{name} must be a date or text, not {type(value).__name__}")
    else:
        try:
            if not re.fullmatch(r"\d{4}([-./]\d\d?){0,2}", value):
                raise ValueError
            year, *rest = map(int, re.split(r"[-./]", value))
            first = datetime.date(year, *[*rest, 1, 1][:2])
            month = rest[0] if rest else 12
            day = rest[1] if len(rest) == 2 else calendar.monthrange(year, month)[1]
            last = datetime.date(year, month, day)
        except ValueError:
            raise PieceworksError(f"{name} must be a date like 2024-05-17, not {value!r}") from None
    epoch = datetime.date(1970, 1, 1).toordinal()
    return first.toordinal() - epoch, last.toordinal() - epoch
