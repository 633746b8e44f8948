"""Many deals: files of logs, tables of them, and training batches."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any, Literal

from .._core import mahjong as core
from .._core.chess import type_name
from .._core.mahjong import Table

# The readers are imported on first use, as most programs that play never need them.
if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .._tables.lazy import LazyTable
    from ._sources import Logs


def scan_deals(
    logs: Logs,
    *,
    table: Literal["deals", "actions", "payments"] = "deals",
    columns: Iterable[str] | None = None,
    errors: Literal["keep", "skip", "raise"] = "keep",
    threads: int | None = None,
    progress: bool | None = None,
) -> LazyTable:
    """A lazy table with a row for each deal, or for each action or payment.

    `logs` is a `Table`, its log, a JSON Lines file, a glob, or any number of those.

    - deals: deal, line, mode, seed, dealer, players, scores, winners, actions, is_over, error.
      On request: source, next_dealer, final_tiles_left, voids, rules, notes, note:key, log.
    - actions: deal, step, seat, player, phase, action, kind, tile, tiles_left, shanten,
      final_score. On request: action_index, hand, melds, void, drawn, offer, score, legal_actions,
      greedy, and any column of the deals.
    - payments: deal, step, payer, payee, points, reason, fan. On request: tile, patterns,
      payer_name, payee_name, and any column of the deals.

    A bad log costs only itself, and one `PieceworksWarning` at the end counts those. It has a row
    among the deals, with its `error`, unless `errors` is "skip", or "raise", which stops at it.
    """
    from .._tables.lazy import LazyTable, column_names
    from ._sources import log_segments

    parts = log_segments(logs, is_read_again=True)
    scan = core.deals_table(parts, table, column_names(columns), errors, threads)
    return LazyTable(scan, parts, progress)


def read_deals(
    logs: Logs, *, errors: Literal["skip", "raise"] = "skip", threads: int | None = None
) -> Iterator[Table]:
    """Stream `logs`, which is as for `scan_deals`, as tables.

    Bad logs are left out and counted in one `PieceworksWarning`, unless `errors` is "raise".
    """
    from ._sources import log_segments

    parts = log_segments(logs, is_read_again=False)
    return _tables(core.Reader(parts, errors, threads))


def _tables(reader: core.Reader) -> Iterator[Table]:
    try:
        for jobs in iter(reader.tables, []):
            for tables in jobs:
                yield from tables
    finally:
        reader.close()


def write_deals(
    path: str | os.PathLike[str] | IO[str] | IO[bytes],
    tables: Table | Iterable[Table],
    *,
    overwrite: bool = False,
    append: bool = False,
) -> int:
    """Write a log a line, to a file or a file object, and return how many.

    A name that ends in `.gz`, `.bz2` or `.zst` is compressed. A file that holds anything is
    refused, unless `overwrite` replaces it or `append` adds to it. It changes only once all is
    written.
    """
    from .._io.output import write_texts

    lines = map(_line, [tables] if isinstance(tables, Table | str | bytes) else tables)
    return write_texts(path, "JSON Lines", lines, overwrite=overwrite, append=append)


def _line(item: object) -> str:
    if not isinstance(item, Table | str | bytes):
        raise TypeError(f"expected a Table or its log, not {type_name(item)}")
    return (item if isinstance(item, Table) else Table.from_json(item)).to_json() + "\n"


def batches(
    logs: Logs,
    batch_size: int,
    *,
    split: tuple[float, float] | None = None,
    shuffle: int = 0,
    seed: int = 0,
    worker: tuple[int, int] = (0, 1),
    threads: int | None = None,
) -> Iterator[dict[str, NDArray[Any]]]:
    """Stream `logs`, which is as for `scan_deals`, as dicts of arrays with a row for each action.

    `planes` and `mask` are what the seat saw, as in `MahjongEnv`. `action` is what it did, and
    `value` its final score (NaN if the deal is not over). `seat`, `deal` and `step` are as in the
    table of actions. Only the last batch is short.

    `split=(0.0, 0.9)` keeps the deals whose hash of the wall falls in that range. `shuffle` is the
    size of a buffer, in actions, and `seed` fixes the order for any `threads`. `worker=(i, n)`
    takes one of `n` shares of the deals. Bad logs are left out and counted in one warning.
    """
    from .._tables.batches import buffer_size, pair, split_bounds, stream
    from ._sources import log_segments

    shares = pair("worker", "index, count", worker)
    bounds, buffer = split_bounds(split), buffer_size(shuffle)
    parts = log_segments(logs, is_read_again=False)
    return stream(core.Batcher(parts, batch_size, bounds, buffer, seed, shares, threads))
