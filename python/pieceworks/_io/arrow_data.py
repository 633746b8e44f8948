"""Frames, readers and Parquet files, as functions that give Arrow data for one more reading."""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Callable
from typing import Any

from .._errors import PieceworksError
from .._extras import require
from .segment import Identity, Segment, Table, files_of, identity_of

_BATCH_ROWS = 2048
_spent_readers: weakref.WeakSet[Any] = weakref.WeakSet()


class Opener:
    """`begin` may leave out the columns that are not among any that it is given, in lower case."""

    def __init__(self, name: str, begin: Callable[[list[str] | None], object]) -> None:
        self._name, self._begin, self._had_rows = name, begin, False

    def __call__(self, only: list[str] | None = None) -> object:
        return self._begin(only)

    def note(self, has_rows: bool) -> None:
        """The core tells of each reading. Some streams can be read only once, and do not say so."""
        if self._had_rows and not has_rows:
            raise _spent(self._name)
        self._had_rows = has_rows


def _spent(name: str) -> PieceworksError:
    return PieceworksError(f"{name} has been read already, and cannot rewind: give a table")


def _is(data: object, module: str, name: str) -> bool:
    """Whether `data` is of a class, without importing the library if the user has not."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def arrow_segment(data: Any) -> tuple[Segment, object] | None:
    """`data` as a segment, with an empty table like it if one is at hand. None for no table."""
    name, is_once = f"the {type(data).__name__} given", hasattr(data, "read_next_batch")
    if _is(data, "pandas", "DataFrame"):
        data = _of_pandas(data)
    elif _is(data, "polars", "DataFrame"):
        data = _of_polars(data)

    def begin(_only: list[str] | None) -> object:
        if _is(data, "polars", "LazyFrame"):
            return _of_polars(data.collect())
        if _is(data, "pyarrow.dataset", "Dataset"):
            return data.scanner(batch_size=_BATCH_ROWS).to_reader()
        if _is(data, "pyarrow", "RecordBatchReader"):
            if data in _spent_readers:
                raise _spent(name)
            _spent_readers.add(data)
        return data

    is_lazy = _is(data, "polars", "LazyFrame") or _is(data, "pyarrow.dataset", "Dataset")
    if not (is_lazy or hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")):
        return None
    if _is(data, "polars", "DataFrame"):
        empty = data.head(0)
    else:
        schema = None if is_lazy else getattr(data, "schema", None)
        empty = schema.empty_table() if _is(schema, "pyarrow", "Schema") and schema else None
    # A reader can run the user's code, which belongs on the calling thread.
    segment = Segment(name, size=None if is_once else 0, may_stall=is_once, behind=_behind(data))
    if _is(data, "pieceworks.pgn", "LazyTable"):
        segment = segment._replace(rewinds=tuple(r for part in data._parts for r in part.rewinds))
    return segment._replace(table=Table(arrow=Opener(name, begin))), empty


def _behind(data: Any) -> frozenset[Identity] | None:
    """The files that it reads, if they are known: none for what is in memory, and has a length."""
    if _is(data, "pyarrow.dataset", "FileSystemDataset"):
        return frozenset(filter(None, map(identity_of, data.files)))
    if _is(data, "pieceworks.pgn", "LazyTable"):
        is_known = all(part.behind is not None for part in data._parts)
        return files_of(data._parts) if is_known else None
    is_in_memory = type(data).__module__.startswith(("pyarrow", "polars", "pandas"))
    return frozenset() if is_in_memory and hasattr(data, "__len__") else None


def _of_pandas(frame: Any) -> object:
    """The columns, without the index. One that mixes types becomes text."""
    arrow = require("pyarrow", "pandas")

    def text(value: Any) -> str:
        is_list = isinstance(value, list | tuple) or _is(value, "numpy", "ndarray")
        if is_list and not any(isinstance(item, dict | tuple) for item in value):
            return " ".join(map(str, value))
        return str(list(value) if is_list else value)

    def convert(column: Any) -> Any:
        try:
            return arrow.array(column, from_pandas=True)
        except (arrow.ArrowException, OverflowError):
            return arrow.array(
                column.astype(object).map(text, na_action="ignore"), from_pandas=True
            )

    columns = [convert(column) for _, column in frame.items()]
    # pandas takes a column with no values for one of floats.
    columns = [arrow.nulls(len(one)) if one.null_count == len(one) else one for one in columns]
    return arrow.table(columns, names=[str(name) for name in frame.columns])


def _of_polars(frame: Any) -> object:
    """Polars exports the type of a column of nulls wrongly, and objects as their addresses."""
    polars = sys.modules["polars"]
    if objects := [name for name, kind in frame.schema.items() if kind == polars.Object]:
        raise PieceworksError(f"the column {objects[0]!r} holds Python objects: leave it out")
    return frame.cast(
        {polars.Null: polars.String, polars.List(polars.Null): polars.List(polars.String)}
    )


def is_parquet(segment: Segment) -> bool:
    if not isinstance(segment.origin, str) or segment.size is None:
        return False
    with open(segment.origin, "rb") as file:
        return file.read(4) == b"PAR1"


def parquet_file(path: str) -> Any:
    arrow, parquet = require("pyarrow", "arrow"), require("pyarrow.parquet", "arrow")
    try:
        # With a buffer it reads a page at a time, and not a whole row group.
        return parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    except arrow.ArrowInvalid as error:
        raise PieceworksError(f"{path} cannot be read as Parquet: {error}") from None


def parquet_segment(segment: Segment, table: Table, groups: range | None = None) -> Segment:
    """A Parquet file, or some of its row groups."""
    path = str(segment.origin)

    def begin(only: list[str] | None) -> object:
        if segment.verify is not None:
            segment.verify()
        file = parquet_file(path)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        needed = {name.lower() for name in (table.moves or table.fen or "fen", *table.keep)}
        wanted = only if table.moves else needed.union(table.optional)
        # Where one is missing, the error lists all the others.
        if wanted and needed <= {name.strip().lower() for name in names}:
            names = [name for name in names if name.strip().lower() in wanted]
        columns = None if names == file.schema_arrow.names else names
        batches = file.iter_batches(_BATCH_ROWS, groups, columns, use_threads=False)
        arrow = require("pyarrow", "arrow")
        schema = arrow.schema(field for field in file.schema_arrow if field.name in names)
        return arrow.RecordBatchReader.from_batches(schema, batches)

    sizes = parquet_file(path).metadata
    bytes_per_row = sizes.num_rows and (os.path.getsize(path) / sizes.num_rows)
    table = table._replace(arrow=Opener(segment.name, begin), bytes_per_row=bytes_per_row)
    return segment._replace(table=table)
