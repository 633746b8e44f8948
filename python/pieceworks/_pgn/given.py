"""Arguments that may be games, or a source of them."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any

from .._core.chess import type_name
from .game import Game


def games_or_source(given: Any) -> tuple[Iterator[Game] | None, Any]:
    """The games, or else None and the source. Only the first item of an iterator is taken yet."""
    if isinstance(given, Game):
        return iter([given]), None
    is_single = isinstance(given, str | os.PathLike | bytes | bytearray | memoryview | set)
    if is_single or hasattr(given, "read") or not isinstance(given, Iterable):
        return None, given
    rest = iter(given)
    first = list(itertools.islice(rest, 1))
    items = itertools.chain(first, rest)
    return (None, items) if first and not isinstance(first[0], Game) else (map(_game, items), None)


def _game(item: object) -> Game:
    if not isinstance(item, Game):
        raise TypeError(f"expected a Game, not {type_name(item)}")
    return item
