"""A pass over a source as training batches, for `batches` and for `PgnDataset`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .._core.chess import Rules, type_name
from .._core.ml import Batcher
from .._errors import PieceworksError
from .._tables.batches import buffer_size, column_names, pair, split_bounds
from ..pgn._reading import make_input
from ..pgn._sources import game_segments

if TYPE_CHECKING:
    from .._core.ml import _Actions, _Planes, _Rules
    from ..pgn._filter import Filter
    from ..pgn._sources import Source


def batcher(
    source: Source,
    batch_size: int,
    *,
    planes: _Planes,
    actions: _Actions | None,
    rules: _Rules,
    where: Filter | None,
    extras: str | Iterable[str],
    split: tuple[float, float] | None,
    shuffle: int,
    seed: int,
    worker: tuple[int, int],
    even: bool,
    encoding: str | None,
    threads: int | None,
) -> Batcher:
    """With `even`, workers share positions instead of games, and each gets as many batches."""
    if not isinstance(rules, Rules | str | None):
        raise TypeError(f"rules must be one Rules or one variant's name, not {type_name(rules)}")
    if isinstance(rules, str) and rules == "all":
        raise PieceworksError("the rows of a batch have one shape, so rules must name one game")
    share = (*pair("worker", "index, count", worker), even)
    choice = column_names(extras), split_bounds(split)
    order = buffer_size(shuffle), seed
    games = make_input(game_segments(source), where, "skip", encoding, rules)
    return Batcher(games, batch_size, (planes, actions, rules), choice, order, share, threads)
