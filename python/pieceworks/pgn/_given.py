"""Arguments that may be games, or a source of them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from .._io.sources import is_single
from ._game import Game, checked_game


def games_or_source(given: Any) -> tuple[Iterator[Game] | None, Any]:
    """The games, or else None and the source. Only the first item of an iterator is taken yet."""
    if isinstance(given, Game):
        return iter([given]), None
    if is_single(given) or isinstance(given, set | frozenset):
        return None, given
    rest = iter(given)
    first = list(itertools.islice(rest, 1))
    items = itertools.chain(first, rest)
    if first and not isinstance(first[0], Game):
        return None, items
    return map(checked_game, items), None
