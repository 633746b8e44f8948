"""Lazy tables of games and of moves."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import Any

from .._core import frame as core
from .._extras import require
from .consumers import cast_stream, for_polars, is_old_polars, to_pandas
from .files import output
from .filter import Filter
from .progress import Progress, progress_for
from .reading import Accepted, Errors, make_input
from .segment import Segment
from .sources import Source, segments

_ROW_GROUP_BYTES = 8 << 20


class LazyTable:
    """A table that is read each time it is converted. Made by `scan_games` and its like.

    It offers the Arrow C stream interface, so pyarrow, Polars and DuckDB also take it as it is.
    """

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
        return require("polars", "polars").DataFrame(for_polars(self._read()))

    def to_parquet(self, path: str | os.PathLike[str]) -> int:
        """Stream the table into a Parquet file, in bounded memory, and return the number of rows.

        The file appears only once it is whole.
        """
        arrow, parquet = require("pyarrow", "arrow"), require("pyarrow.parquet", "arrow")
        rows = 0

        def write(batches: core.Batches) -> None:
            nonlocal rows
            if (group := arrow.table(batches)).num_rows:
                writer.write_table(group, row_group_size=group.num_rows)
                rows += group.num_rows

        with (
            output(path, "Parquet", self._parts) as file,
            parquet.ParquetWriter(file, arrow.schema(self), compression="zstd") as writer,
        ):
            self._table.read(write, _ROW_GROUP_BYTES, self._progress())
        return rows

    def to_csv(self, path: str | os.PathLike[str]) -> int:
        """Stream the table into a CSV file, compressed as its name says, and count its rows.

        Text that a spreadsheet would run as a formula gets an apostrophe before it.
        """
        with output(path, "CSV", self._parts) as file:
            return self._table.write_csv(file.write, self._progress())

    def __arrow_c_schema__(self) -> object:
        return self._table.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if is_old_polars(sys._getframe().f_back):
            return for_polars(self._read()).__arrow_c_stream__()
        stream = self._table.stream(self._progress())
        return stream if requested_schema is None else cast_stream(stream, requested_schema)

    def __repr__(self) -> str:
        more = f" and {len(self._parts) - 1} more" if len(self._parts) > 1 else ""
        name = self._parts[0].name if self._parts else "the positions given"
        return f"<LazyTable of {name}{more}, not yet read: {', '.join(self.columns)}>"

    def _progress(self) -> Progress | None:
        return progress_for(self._parts, self._wants_progress)

    def _read(self) -> core.Batches:
        everything: list[core.Batches] = []
        self._table.read(everything.append, None, self._progress())
        return everything[0]


def column_names(columns: Iterable[str] | None) -> list[str] | None:
    """A `columns` argument."""
    return None if columns is None else [columns] if isinstance(columns, str) else list(columns)


def scan(
    moves: bool,
    parts: list[Segment],
    columns: Iterable[str] | None,
    where: Filter | None,
    errors: Errors,
    encoding: str | None,
    rules: Accepted,
    threads: int | None,
    progress: bool | None,
) -> LazyTable:
    games = make_input(parts, where, errors, encoding, rules)
    table = core.games_table(games, moves, column_names(columns), threads)
    return LazyTable(table, parts, progress)


def scan_games(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> LazyTable:
    """A lazy table with a row for each game.

    `source`, `where`, `errors`, `encoding` and `rules` are as in `read_games`.

    - Default columns: `game`, `event`, `site`, `date`, `white`, `black`, `result`, `white_elo`,
      `black_elo`, `eco`, `opening`, `base_seconds`, `increment_seconds`, `termination`, `variant`,
      `plies`, `final_fen`, `error`.
    - On request: `moves`, `sans`, `moves_hash`, `tags`, `tag:Name` for any tag, `year`, `datetime`,
      `speed`, `opening_eco`, `opening_name`, `match_ply`, `notices`, `text`, `white_rating_diff`,
      `white_accuracy`, `white_acpl`, and those three for Black.

    `threads=None` takes every core, and the output is the same for any number. `progress=None`
    shows a bar for long work on a terminal or in a notebook.
    """
    return scan(False, segments(source), columns, where, errors, encoding, rules, threads, progress)


def scan_moves(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> LazyTable:
    """A lazy table with a row for each move of each main line. The arguments are `scan_games`'s.

    Default columns: `game`, `ply` (from 1), `uci`, `clock`, `eval_cp`, `mate`. On request:

    - the move: `san`, `piece`, `captured`, `comment`, `nags`, `color`, `move_number`, `mover_elo`,
      `opponent_elo`, `time_spent`, `accuracy`, `judgement`;
    - before it: `fen`, `key`, `material`, `material_signature`, `legal_move_count`, `phase`,
      `clock_before`, `eval_cp_before`, `mate_before`;
    - after it: `fen_after`, `key_after`, `is_check`, `is_checkmate`, `win_percent`;
    - any column of the games table.
    """
    return scan(True, segments(source), columns, where, errors, encoding, rules, threads, progress)
