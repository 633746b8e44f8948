"""What the training batches of every game share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from .._core.chess import type_name
from .._warn import warn

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._core import mahjong
    from .._core.ml import Batcher, PositionBatcher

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


def stream(
    batches: Batcher | PositionBatcher | mahjong.Batcher, skip: Callable[[], object] | None = None
) -> Iterator[dict[str, NDArray[Any]]]:
    """What is left of a pass after a call of `skip`, and then its warning."""
    try:
        if skip is not None:
            skip()
        yield from iter(batches.batch, None)
    finally:
        if (message := batches.warning()) is not None:
            warn(message)
