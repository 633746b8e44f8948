"""A pass over a table of positions, for `position_batches` and for `PositionDataset`."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .._core.chess import Board, type_name
from .._core.ml import PositionBatcher, is_derived_column
from .._errors import PieceworksError
from .._io.segment import Segment, Table
from .._tables.batches import buffer_size, column_names, pair, split_bounds
from ..pgn._filter import Filter
from ..pgn._reading import make_input
from ..pgn._table_input import position_input
from ._batches import chance, check_one_game

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .._core.ml import _Actions, _Planes, _Rules

Extras = str | Iterable[str] | Mapping[str, "DTypeLike | None"]

_ITEMS_AT_ONCE = 1024
_POSITION_CONDITIONS = ("position", "pieces", "material", "facts", "mirrored")


def _dtype_name(column: str, dtype: Any) -> str | None:
    import numpy as np

    try:
        return None if dtype is None else str(np.dtype(dtype).name)
    except TypeError:
        raise TypeError(f"extras: {column!r} needs a NumPy type, not {dtype!r}") from None


class PositionData:
    """The `data` of `position_batches` with the names of its columns, ready to be read."""

    def __init__(self, data: Any, fen: str, move: str | None, extras: Extras) -> None:
        if not (isinstance(fen, str) and isinstance(move, str | None)):
            raise TypeError("fen and move must be the names of columns")
        self.data, self.fen, self.move, self.extras = data, fen, move, column_names(extras)
        chosen = extras if isinstance(extras, Mapping) else {}
        self.dtypes = {name: _dtype_name(name, chosen.get(name)) for name in self.extras}
        taken = ["planes", "mask", *["action"] * (move is not None)]
        for name in self.extras:
            if name in taken:
                raise PieceworksError(f"extras: a batch would have {name!r} twice")
            taken.append(name)
        derived = tuple(filter(is_derived_column, self.extras))
        own = [name for name in self.extras if name not in derived]
        own += [] if move is None else [move]
        self.items, self.parts = position_input(
            data, Table(fen=fen, keep=(*own,), optional=derived)
        )
        if self.items is not None and own:
            raise PieceworksError(
                f"there is no column {own[0]!r} in a {type_name(data)} of positions"
            )

    def begin(self) -> tuple[list[Segment], list[Any]]:
        """The segments of one more pass, and its first items if they are Python's objects."""
        if self.items is None:
            return self.parts, []
        lists = _in_lists(self.items)
        first = next(lists, [])
        every = itertools.chain([first], lists)
        return [Segment("the positions given", may_stall=True, records=lambda: every)], first


def _in_lists(items: Iterable[object]) -> Iterator[list[Any]]:
    # An iterator may go on to change the board that it has just given.
    copies = (item.copy() if isinstance(item, Board) else item for item in items)
    while some := list(itertools.islice(copies, _ITEMS_AT_ONCE)):
        yield some


def _rules_of(items: list[Any], given: _Rules) -> _Rules:
    """As for `encode`: those that were given, or else the first board's."""
    found = (item.rules for item in items if isinstance(item, Board))
    return next(found, None) if given is None else given


def _check_filter(where: Filter | None) -> None:
    for name in where._given() if isinstance(where, Filter) else ():
        if name not in _POSITION_CONDITIONS:
            raise PieceworksError(
                f"where: {name} is a condition on a game. Those on a position are "
                + ", ".join(_POSITION_CONDITIONS)
            )


def position_batcher(
    source: PositionData,
    batch_size: int,
    *,
    planes: _Planes,
    actions: _Actions | None,
    rules: _Rules,
    where: Filter | None,
    split: tuple[float, float] | None,
    shuffle: int,
    seed: int,
    mirror: float,
    worker: tuple[int, int],
    even: bool,
    encoding: str | None,
    threads: int | None,
) -> PositionBatcher:
    """With `even`, workers share the rows that are kept, and each gets as many batches."""
    check_one_game(rules)
    _check_filter(where)
    share = (*pair("worker", "index, count", worker), even)
    choice = source.fen, source.move, list(source.dtypes.items()), split_bounds(split)
    order = buffer_size(shuffle), seed, chance(mirror)
    parts, first = source.begin()
    if planes == "pieces" and actions in ("squares", None):
        rules = _rules_of(first, rules)
    rows = make_input(parts, where, "skip", encoding, rules)
    return PositionBatcher(
        rows, batch_size, (planes, actions, rules), choice, order, share, threads
    )


def first_keys(source: PositionData, rules: _Rules, count: int) -> list[int]:
    """Those of the first good positions."""
    parts, first = source.begin()
    layouts: tuple[_Planes, None, _Rules] = "pieces", None, _rules_of(first, rules)
    rows = make_input(parts, None, "skip", None, layouts[2])
    choice = source.fen, None, [("key", None)], None
    batch = PositionBatcher(rows, count, layouts, choice, (0, 0, 0.0), (0, 1, False), 1).batch()
    return [] if batch is None else list(map(int, batch["key"]))
