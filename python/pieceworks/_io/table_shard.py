"""Parts of Parquet and CSV files that can be read apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .._core.pgn import check_version
from .arrow_data import parquet_file, parquet_segment
from .segment import Segment, Table
from .shard import File, Place, Shard

_PICKLE_VERSION = 1


@dataclass(frozen=True, repr=False)
class _TableShard(Shard):
    """Some row groups of a Parquet file, which lie at about these bytes, or a whole CSV file."""

    _columns: tuple[str, str | None] = ("", None)
    _groups: range | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        state = self.path, self.start, self.end, tuple(self._place)
        return _TableShard._restore, (_PICKLE_VERSION, *state, self._columns, self._groups)

    @classmethod
    def _restore(cls, version: int, path: str, start: int, end: int, *rest: Any) -> _TableShard:
        check_version("Shard", version, _PICKLE_VERSION)
        return cls(path, start, end, Place(*rest[0]), *rest[1:])

    def _segment(self) -> Segment:
        segment, table = super()._segment(), Table(*self._columns)
        if self._groups is None:
            return segment._replace(table=table)
        return parquet_segment(
            segment._replace(before=(0, *segment.before[1:])), table, self._groups
        )


_TableShard.__module__ = "pieceworks.pgn"


def cut_table(segment: Segment, table: Table, size: int) -> list[Shard]:
    """The shards of one file."""
    file = File.of(segment)
    # The row groups, bytes and rows before each shard.
    starts, count = [(0, 0, 0)], 0
    if table.arrow is not None:
        sizes, offset, rows = parquet_file(file.path).metadata, 0, 0
        count = sizes.num_row_groups
        for index, group in enumerate(map(sizes.row_group, range(count))):
            if offset - starts[-1][1] >= size:
                starts.append((index, offset, rows))
            offset += sum(group.column(n).total_compressed_size for n in range(group.num_columns))
            rows += group.num_rows
    ends = [*starts[1:], (count, file.size, 0)]
    return [
        _TableShard(
            file.path,
            start,
            end,
            Place.of(file, start, end, rows, rows),
            (table.moves, table.fen),
            None if table.arrow is None else range(first, last),
        )
        for (first, start, rows), (last, end, _) in zip(starts, ends, strict=True)
    ]
