"""The tables of `pieceworks.pgn` as Dask DataFrames, with one partition for each shard."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._extras import require
from ._io.encodings import codec_name
from ._io.shard import SHARD_BYTES
from ._io.sources import Source
from ._tables.lazy import LazyTable, column_names
from .pgn import Filter, shards
from .pgn._reading import Accepted, Errors, accepted_rules
from .pgn._tables import scan

__all__ = ["scan_games", "scan_moves"]


@dataclass(frozen=True)
class _Partition:
    """Reads one shard on a worker."""

    moves: bool
    columns: list[str] | None
    where: Filter | None
    errors: Errors
    encoding: str | None
    rules: Accepted
    threads: int | None

    def table(self, source: Source, columns: list[str] | None) -> LazyTable:
        options = self.where, self.errors, self.encoding, self.rules, self.threads
        return scan(self.moves, source, columns, *options, False)

    def __call__(self, source: Source, columns: list[str] | None = None) -> Any:
        """Dask passes `columns` when a query needs only some."""
        wanted = self.columns if columns is None else columns or ["game"]
        frame = self.table(source, wanted).to_pandas()
        return frame if columns is None else frame[columns]


def _frame(read: _Partition, source: Source, size: int) -> Any:
    dask, frames = require("dask", "dask"), require("dask.dataframe", "dask")
    from ._tables.dask_meta import with_types  # needs Dask

    empty = read.table(b"", read.columns)
    meta = with_types(empty.to_pandas(), require("pyarrow", "dask").schema(empty))
    # In an encoding such as Shift JIS, a byte that looks like a brace need not be one.
    cuttable = codec_name(read.encoding) in (None, "utf-8", "iso8859-1", "cp1252")
    # Dask would turn the lists of `moves` and the dicts of `tags` into text.
    with dask.config.set({"dataframe.convert-string": False}):
        parts = shards(source, size if cuttable else sys.maxsize)
        return frames.from_map(read, parts, meta=meta, label="pieceworks-scan")


def scan_games(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = 1,
    size: int = SHARD_BYTES,
) -> Any:
    """`pieceworks.pgn.scan_games` as a Dask DataFrame, over shards of about `size` bytes.

    Every worker must see the files at the same paths. `threads` is for each partition.
    """
    options = column_names(columns), where, errors, encoding, accepted_rules(rules), threads
    return _frame(_Partition(False, *options), source, size)


def scan_moves(
    source: Source,
    *,
    columns: Iterable[str] | None = None,
    where: Filter | None = None,
    errors: Errors = "keep",
    encoding: str | None = None,
    rules: Accepted = None,
    threads: int | None = 1,
    size: int = SHARD_BYTES,
) -> Any:
    """`pieceworks.pgn.scan_moves` as a Dask DataFrame. The arguments are `scan_games`'s."""
    options = column_names(columns), where, errors, encoding, accepted_rules(rules), threads
    return _frame(_Partition(True, *options), source, size)
