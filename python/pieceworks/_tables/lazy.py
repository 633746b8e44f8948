"""`LazyTable`: a table that is read when it is converted."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import Any

from .._core import frame as core
from .._extras import require
from .._io.output import derived_output
from .._io.progress import Progress, progress_for
from .._io.segment import Segment
from .consumers import cast_stream, to_pandas
from .parquet import RowGroups
from .preview import preview

_ROW_GROUP_BYTES = 8 << 20


class LazyTable:
    """A table that is read each time it is converted. Made by `scan_games` and its like.

    It offers the Arrow C stream interface, so pyarrow, Polars and DuckDB also take it as it is.
    At the end of a notebook's cell it shows its first rows, if its source can be read again.
    """

    __module__ = "pieceworks.pgn"

    def __init__(self, table: core.Table, parts: list[Segment], progress: bool | None) -> None:
        self._table, self._parts, self._wants_progress = table, parts, progress

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._table.columns()

    def head(self, n: int) -> LazyTable:
        """A lazy table of the first `n` rows, which stops reading once it has them."""
        return LazyTable(self._table.head(n), self._parts, self._wants_progress)

    def to_arrow(self) -> Any:
        """Read everything into a `pyarrow.Table`."""
        return require("pyarrow", "arrow").table(self._read())

    def to_pandas(self) -> Any:
        """Read everything into a pandas DataFrame. Integers that can be null stay integers."""
        require("pandas", "pandas")
        require("pyarrow", "pandas")
        return to_pandas(self._read())

    def to_polars(self) -> Any:
        """Read everything into a Polars DataFrame."""
        return require("polars", "polars").DataFrame(self._read())

    def to_parquet(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> int:
        """Stream the table into a Parquet file, in bounded memory, and return the number of rows.

        The file appears only once it is whole. It replaces any other but its own source. Where the
        source's files are unknown, as behind a query, that takes `overwrite`.
        """
        arrow, parquet = require("pyarrow", "arrow"), require("pyarrow.parquet", "arrow")
        with (
            derived_output(path, "Parquet", self._parts, overwrite) as file,
            RowGroups(parquet.ParquetWriter(file, arrow.schema(self), compression="zstd")) as out,
        ):
            self._table.read(
                lambda batches: out.add(arrow.table(batches)), _ROW_GROUP_BYTES, self._progress()
            )
        return out.rows

    def to_csv(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> int:
        """Stream the table into a CSV file, compressed as its name says, and count its rows.

        Text that a spreadsheet would run as a formula gets an apostrophe before it. A file is
        replaced as by `to_parquet`.
        """
        with derived_output(path, "CSV", self._parts, overwrite) as file:
            return self._table.write_csv(file.write, self._progress())

    def __arrow_c_schema__(self) -> object:
        return self._table.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        stream = self._table.stream(self._progress())
        return stream if requested_schema is None else cast_stream(stream, requested_schema)

    def __repr__(self) -> str:
        return f"<{self._title()}, not yet read: {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        return preview(self._title(), self._table, self._parts)

    def _title(self) -> str:
        more = f" and {len(self._parts) - 1} more" if len(self._parts) > 1 else ""
        return f"LazyTable of {self._parts[0].name if self._parts else 'the positions given'}{more}"

    def _progress(self) -> Progress | None:
        return progress_for(self._parts, self._wants_progress)

    def _read(self) -> core.Batches:
        everything: list[core.Batches] = []
        self._table.read(everything.append, None, self._progress())
        return everything[0]


class IndexedTable(LazyTable):
    """One with a row for each of its input's, whose pandas index, if any, it gives back."""

    def __init__(
        self,
        table: core.Table,
        parts: list[Segment],
        index: Any,
        numbered: core.Table | None = None,
    ) -> None:
        """Where rows can be left out, `numbered` has their places too, in a last column."""
        super().__init__(table, parts, False)
        self._index, self._numbered = index, numbered

    def head(self, n: int) -> LazyTable:
        numbered = self._numbered and self._numbered.head(n)
        return IndexedTable(self._table.head(n), self._parts, self._index, numbered)

    def to_pandas(self) -> Any:
        """A pandas frame, with the index of the input if that had one."""
        frame = LazyTable(self._numbered or self._table, self._parts, False).to_pandas()
        rows = slice(len(frame)) if self._numbered is None else frame.pop("").to_numpy()
        return frame if self._index is None else frame.set_axis(self._index[rows])


def pandas_index(data: Any) -> Any:
    """That of a pandas frame or series. None for other data."""
    pandas = sys.modules.get("pandas")
    return data.index if pandas and isinstance(data, pandas.DataFrame | pandas.Series) else None


def column_names(columns: Iterable[str] | None) -> list[str] | None:
    """A `columns` argument."""
    return None if columns is None else [columns] if isinstance(columns, str) else list(columns)
