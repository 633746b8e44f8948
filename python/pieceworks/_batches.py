"""A pass over a source as training batches, for both games' `batches` and for `PgnDataset`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._core.chess import Rules, type_name
from ._core.ml import Batcher
from ._errors import PieceworksError
from ._pgn.reading import make_input
from ._pgn.sources import segments
from ._warn import warn

if TYPE_CHECKING:
    from ._core import mahjong
    from ._core.ml import _Actions, _Planes, _Rules
    from ._pgn.filter import Filter
    from ._pgn.sources import Source

_USUAL_SHUFFLE = 100_000


def column_names(extras: str | Iterable[str]) -> list[str]:
    """An `extras` argument, in a form that can be used again."""
    names = [extras] if isinstance(extras, str) else list(extras)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"extras must be names of columns, not {type_name(name)}")
    return names


def pair(name: str, parts: str, value: Any) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair ({parts}), not {value!r}") from None
    return first, second


def split_bounds(split: Any) -> tuple[float, float] | None:
    """A `split` argument."""
    return None if split is None else pair("split", "low, high", split)


def buffer_size(shuffle: int) -> int:
    """A `shuffle` argument."""
    return _USUAL_SHUFFLE if shuffle is True else shuffle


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
    if rules == "all":
        raise PieceworksError("the rows of a batch have one shape, so rules must name one game")
    share = (*pair("worker", "index, count", worker), even)
    choice = column_names(extras), split_bounds(split)
    order = buffer_size(shuffle), seed
    games = make_input(segments(source), where, "skip", encoding, rules)
    return Batcher(games, batch_size, (planes, actions, rules), choice, order, share, threads)


def stream(batches: Batcher | mahjong.Batcher) -> Iterator[dict[str, NDArray[Any]]]:
    """What is left of a pass, and then its warning."""
    try:
        yield from iter(batches.batch, None)
    finally:
        if (message := batches.warning()) is not None:
            warn(message)
