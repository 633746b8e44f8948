"""A pass over a source as training batches, for `batches` and for `PgnDataset`."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .._core.chess import Rules, type_name
from .._core.ml import Batcher, PositionBatcher
from .._errors import PieceworksError
from .._tables.batches import buffer_size, column_names, pair, split_bounds, stream
from ..pgn._reading import make_input
from ..pgn._sources import game_segments

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._core.ml import _Actions, _Planes, _Rules
    from ..pgn._filter import Filter
    from ..pgn._sources import Source


def check_one_game(rules: object) -> None:
    if not isinstance(rules, Rules | str | None):
        raise TypeError(f"rules must be one Rules or one variant's name, not {type_name(rules)}")
    if isinstance(rules, str) and rules == "all":
        raise PieceworksError("the rows of a batch have one shape, so rules must name one game")


def chance(mirror: float) -> float:
    """A `mirror` argument."""
    if not isinstance(mirror, numbers.Real):
        raise TypeError(f"mirror must be a chance from 0 to 1, not {type_name(mirror)}")
    return 0.5 if mirror is True else float(mirror)


def resumed(batches: Batcher | PositionBatcher, skip: int) -> Iterator[dict[str, NDArray[Any]]]:
    """The batches of a pass but for the first `skip`, which are read and not encoded."""
    if isinstance(skip, bool) or not hasattr(skip, "__index__"):
        raise TypeError(f"skip must be a number of batches, not {type_name(skip)}")
    if (count := operator.index(skip)) < 0:
        raise PieceworksError(f"skip must be at least 0, not {skip}")
    return stream(batches, lambda: all(batches.skip() for _ in range(count)))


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
    mirror: float = 0.0,
) -> Batcher:
    """With `even`, workers share positions instead of games, and each gets as many batches."""
    check_one_game(rules)
    share = (*pair("worker", "index, count", worker), even)
    choice = column_names(extras), split_bounds(split)
    order = buffer_size(shuffle), seed, chance(mirror)
    games = make_input(game_segments(source), where, "skip", encoding, rules)
    return Batcher(games, batch_size, (planes, actions, rules), choice, order, share, threads)
