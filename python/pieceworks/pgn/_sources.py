"""What a source of games can be: whatever any reader takes, and `Game` objects."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from .._core.pgn import GivenGame, Tree
from .._errors import PgnError
from .._io import sources
from .._io.records import held_records, streamed_records
from .._io.segment import Segment
from ._game import Game, checked_game
from ._headers import tag_list

Source: TypeAlias = sources.Source | Game | Iterable[Game]

_NAME = "the games given"


class Snapshot(NamedTuple):
    tags: list[tuple[str, str]]
    tree: Tree
    top: int
    result: str
    error: PgnError | None
    is_cut: bool
    notices: list[str]
    text: str


def _given(game: Game, *, with_text: bool) -> GivenGame:
    checked_game(game)._follow_tags()
    record, error = game._document.record, game._known_error()
    # A game that was only read is not made to keep a tree.
    tree = game._document.tree if record is None else record.tree()
    text = game.pgn() if with_text else "" if error is None else game.text or ""
    state = game.result, error, game._is_cut(), game.notices, text
    return GivenGame(Snapshot(tag_list(game.headers), tree, game._top, *state))


def games_or_source(given: Any) -> tuple[Iterator[Game] | None, Any]:
    """The games, or else None and the source. Only the first item of an iterator is taken yet."""
    if isinstance(given, Game):
        return iter([given]), None
    if sources.is_single(given) or isinstance(given, set | frozenset):
        return None, given
    rest = iter(given)
    first = list(itertools.islice(rest, 1))
    items = itertools.chain(first, rest)
    if first and not isinstance(first[0], Game):
        return None, items
    return map(checked_game, items), None


def game_segments(
    source: Any, *, is_read_again: bool = False, with_text: bool = False
) -> list[Segment]:
    """All that `source` stands for, in order. `with_text` has each `Game` written out too."""
    take = partial(_given, with_text=with_text)
    if isinstance(source, Game):
        source = [source]
    elif sources.is_single(source) or isinstance(source, set | frozenset):
        return sources.segments(source)
    elif not isinstance(source, Sequence):
        rest = iter(source)
        first = list(itertools.islice(rest, 1))
        source = itertools.chain(first, rest)
        if first and isinstance(first[0], Game):
            return [streamed_records(_NAME, source, take, is_read_again=is_read_again)]
    parts: list[Any] = []
    for are_games, run in itertools.groupby(source, lambda item: isinstance(item, Game)):
        items = list(run)
        parts += [held_records(_NAME, items, take)] if are_games else items
    return sources.segments(parts)
