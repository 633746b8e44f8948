"""The values in a filter's `facts`. The core knows their names, and which values each takes."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any, SupportsIndex

from .._core.chess import type_name
from .._enums import Color
from .._errors import PieceworksError

FactValue = bool | int | str | tuple[int | None, int | None]
# As the core takes it: a flag, a word, or a range with both ends.
Wanted = bool | str | tuple[int, int]

_FAR = 2**62


def clamped(number: SupportsIndex) -> int:
    """Within what the core takes, and still beyond any count or rating."""
    return max(-_FAR, min(operator.index(number), _FAR))


def copied_facts(facts: object) -> dict[str, Any]:
    if not isinstance(facts, Mapping) or not all(isinstance(name, str) for name in facts):
        raise TypeError("facts must be a mapping from names to values")
    return {
        name: list(value) if isinstance(value, list | set | frozenset) else value
        for name, value in facts.items()
    }


def wanted_facts(facts: Mapping[str, Any]) -> tuple[tuple[str, tuple[Wanted, ...]], ...]:
    """Each name with its alternatives, in one order however they were given."""

    def alternatives(name: str, value: object) -> tuple[Wanted, ...]:
        values = value if isinstance(value, list) else [value]
        return tuple(sorted((_wanted(name, one) for one in values), key=repr))

    return tuple((name, alternatives(name, facts[name])) for name in sorted(facts))


def _wanted(name: str, value: object) -> Wanted:
    match value:
        case bool():
            return value
        case str() | Color():
            return str(value).lower()
        case SupportsIndex():
            return clamped(value), clamped(value)
        case tuple((SupportsIndex() | None as least, SupportsIndex() | None as most)):
            first = -_FAR if least is None else clamped(least)
            last = _FAR if most is None else clamped(most)
            if first > last:
                raise PieceworksError(f"facts[{name!r}] ends before it begins: {value}")
            return first, last
    raise TypeError(
        f"facts[{name!r}] must be a whole number, a range such as (1, None), True, False, text "
        f"or a list of those, not {repr(value) if isinstance(value, tuple) else type_name(value)}"
    )
