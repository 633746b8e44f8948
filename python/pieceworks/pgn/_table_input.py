"""Tables as input: `from_table` and `scan_positions`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from .._core import frame as core
from .._core.chess import Board, Rules, type_name
from .._core.pgn import check_table, check_version
from .._errors import PieceworksError
from .._io.arrow_data import Opener, arrow_segment, is_parquet, parquet_segment
from .._io.paths import is_path
from .._io.segment import Segment, Segments, Table, identity_of
from .._io.sources import is_single, segments
from .._tables.lazy import IndexedTable, LazyTable, column_names, pandas_index
from ..syzygy import Tablebase
from ._reading import Errors

_PICKLE_VERSION = 1
_POSITIONS = Table()
_FILES = (str, os.PathLike, bytes, Sequence, Set, Iterator)


class TableSource(Segments):
    """The rows of a table as games. Made by `from_table`."""

    def __init__(self, parts: list[Segment], data: object, table: Table) -> None:
        super().__init__(parts)
        self._data, self._table = data, table

    def __repr__(self) -> str:
        more = f" and {len(self._parts) - 1} more" if len(self._parts) > 1 else ""
        return f"<Games in the column {self._table.moves!r} of {self._parts[0].name}{more}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_table_source, (
            _PICKLE_VERSION,
            self._data,
            self._table.moves,
            self._table.fen,
        )


def _restore_table_source(version: int, data: object, moves: str, fen: str | None) -> TableSource:
    check_version("table source", version, _PICKLE_VERSION)
    return from_table(data, moves=moves, fen=fen)


def _files(data: Any, table: Table) -> list[Segment]:
    parts = segments(data)
    if any(part.table or part.length is not None for part in parts):
        raise TypeError("expected files, not shards or a from_table, which are sources already")
    return [
        parquet_segment(part, table) if is_parquet(part) else part._replace(table=table)
        for part in parts
    ]


def from_table(data: Any, *, moves: str, fen: str | None = None) -> TableSource:
    """A source with exactly one game for each row of a table, good wherever a PGN source is.

    `data` is a pandas or Polars frame, anything with the Arrow stream interface, or Parquet, CSV,
    JSON or JSON Lines files: a path, a glob or a list. `moves` names a column of movetext, SAN or
    UCI, as text or lists, or the column `packed`. `fen` names one of starting positions. Other
    columns act as tags, and one such as `white` gets the usual spelling of its tag. The columns of
    Lichess's, chess.com's and Kaggle's exports give the players, ratings, result, time control and
    start.

    A game's id is its row, from 1. A row whose moves are null is a bad game.
    """
    if not (isinstance(moves, str) and moves and isinstance(fen, str | None)):
        raise TypeError("moves and fen must be the names of columns")
    table = Table(moves, fen)
    if (found := arrow_segment(data)) is not None:
        segment, empty = found
        parts = [
            segment._replace(table=table._replace(arrow=segment.table and segment.table.arrow))
        ]
        if empty is not None:
            check_table(segment._replace(table=table._replace(arrow=Opener("", lambda _: empty))))
    elif isinstance(data, _FILES) or hasattr(data, "read"):
        # A pickle holds the data, which it could not take from a used iterator.
        data = list(data) if isinstance(data, Iterator) and not is_single(data) else data
        parts = _files(data, table)
        if parts[0].size is not None:
            check_table(parts[0])
    else:
        raise TypeError(
            "data must be a pandas or Polars frame, Arrow data, or Parquet, CSV or JSON files, "
            f"not {type_name(data)}"
        )
    return TableSource(parts, data, table)


def position_input(
    positions: Any, table: Table = _POSITIONS
) -> tuple[Iterable[object] | None, list[Segment]]:
    """Many positions, as Python's objects or else as tables. `table` names the columns to read."""
    items, parts = None, []
    is_list = isinstance(positions, list | tuple) and len(positions) > 0
    if all(map(is_path, positions if is_list else [positions])):
        parts = _files(positions, table)
    elif not core.holds_objects(positions) and (found := arrow_segment(positions)) is not None:
        parts = [found[0]]
    elif isinstance(positions, str | bytes | Board):
        raise TypeError("expected many positions: put a single one in a list")
    elif isinstance(positions, Set | Mapping) or not isinstance(positions, Iterable):
        raise TypeError(f"expected FENs or boards in some order, not {type_name(positions)}")
    else:
        items = positions
    return items, parts


def _sample(data: object, first: Segment) -> Segment:
    """What shows the types of a table's columns without using it up."""
    found = arrow_segment(data)
    if found is None or found[1] is None:
        return first
    return first._replace(table=Table(arrow=Opener(first.name, lambda _: found[1])))


def scan_positions(
    positions: Any,
    *,
    columns: Iterable[str] | None = None,
    keep: Iterable[str] = (),
    rules: Rules | str | None = None,
    errors: Errors = "keep",
    tablebase: Tablebase | str | os.PathLike[str] | None = None,
    threads: int | None = None,
) -> LazyTable:
    """A lazy table with one row for each FEN or board, in order.

    `positions` is any iterable or column of them, or a table as for `from_table`, of which the
    column `fen` or the only column is read. A file may also be EPD, or have one FEN a line.
    `rules` are those of the FENs. `keep` names columns of the input, or operations of EPD, to carry
    through. From a pandas frame or series, `to_pandas()` has the input's index.

    - Default columns: `fen`, `color`, `material`, `legal_move_count`, `is_check`, `is_checkmate`,
      `error`.
    - On request: `key`, `material_signature`, `legal_moves`, `opening_eco`, `opening_name`,
      `phase`, and the structure columns, such as `white_passed_pawns`.
    - On request, given a `Tablebase` or its folder: `wdl`, `dtz`.

    With `errors="keep"` a bad row is null but for its `error`, and `"skip"` drops it. Both end with
    one `PieceworksWarning`. `"raise"` raises `FenError`, whose `index` is the row, from 0.
    """
    names, kept = column_names(columns), column_names(keep) or []
    items, parts = position_input(positions, Table(keep=tuple(kept)))
    if kept and items is not None:
        raise TypeError(f"keep needs a table or a file, not {type_name(positions)}")
    sample = _sample(positions, parts[0]) if kept else None
    if not isinstance(tablebase, Tablebase | None):
        tablebase = Tablebase(tablebase)
    if tablebase is None and {"wdl", "dtz"} & set(names or ()):
        raise PieceworksError("the columns wdl and dtz need tablebase=, with Syzygy tables")
    tables = None if tablebase is None else tablebase._tables
    index = pandas_index(positions)

    def table(*, is_numbered: bool) -> core.Table:
        carried = kept, sample, is_numbered
        return core.positions_table(items, parts, names, carried, rules, errors, tables, threads)

    if index is not None:
        numbered = table(is_numbered=True) if errors == "skip" else None
        return IndexedTable(table(is_numbered=False), parts, index, numbered)
    plain = table(is_numbered=False)
    if isinstance(items, Iterator):
        # They have been taken, but perhaps from a file that holds more than the table will.
        identity = identity_of(items)
        parts = [Segment("the positions given", behind=frozenset([identity]) if identity else None)]
    return LazyTable(plain, parts, None if any(part.size for part in parts) else False)
