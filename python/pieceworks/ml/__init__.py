"""Chess for machine learning: planes, action masks, training batches, self-play and search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from .._core.ml import (
    ChessEnv,
    Search,
    action_names,
    action_to_move,
    actions_to_moves,
    encode,
    move_to_action,
    moves_to_actions,
)
from .._step import Encoded, SearchResult, Step
from ._batches import batcher, resumed
from ._positions import PositionData, position_batcher
from ._searcher import Searcher

if TYPE_CHECKING:
    from .._core.ml import _Actions, _Planes, _Rules
    from ..pgn._filter import Filter
    from ..pgn._sources import Source
    from ._positions import Extras as _Extras

__all__ = [
    "ChessEnv",
    "Encoded",
    "Search",
    "SearchResult",
    "Searcher",
    "Step",
    "action_names",
    "action_to_move",
    "actions_to_moves",
    "batches",
    "encode",
    "move_to_action",
    "moves_to_actions",
    "position_batches",
]


def batches(
    source: Source,
    batch_size: int,
    *,
    planes: _Planes = "simple",
    actions: _Actions | None = "lc0",
    rules: _Rules = None,
    where: Filter | None = None,
    extras: str | Iterable[str] = (),
    split: tuple[float, float] | None = None,
    shuffle: int = 0,
    seed: int = 0,
    skip: int = 0,
    mirror: float = 0.0,
    worker: tuple[int, int] = (0, 1),
    encoding: str | None = None,
    threads: int | None = None,
) -> Iterator[dict[str, NDArray[Any]]]:
    """Stream a PGN source as dicts of arrays, with a row for each move of each main line.

    `planes` and `mask` show the position before the move, as in `encode`. `action` is the move,
    `value` the result for the mover (NaN if unknown) and `elo` the mover's rating (0 if unknown).
    `game` and `ply` are as in `scan_moves`. Only the last batch is short.

    `extras` names numeric columns of the moves table to add, as float32 with NaN for null. Its
    `clock` and `eval_cp` come after the move: a model's inputs are the `_before` columns.
    `split=(0.0, 0.9)` keeps the games whose `moves_hash` over `2**64` falls in that range. `rules`
    is the one game to read, and `actions=None` leaves the mask out.

    `shuffle` is the size of a buffer, in positions, and `seed` fixes the order for any `threads`.
    `worker=(i, n)` takes one of `n` shares of the games. Bad games, games of other rules and moves
    that the layout cannot express are left out, and counted in one `PieceworksWarning` at the end.

    `skip` batches are passed over without being encoded, to resume a pass. `mirror` is the chance
    that a row's planes, mask and action are flipped from left to right, where that is the same
    game: so never while either side may castle.
    """
    return resumed(
        batcher(
            source,
            batch_size,
            planes=planes,
            actions=actions,
            rules=rules,
            where=where,
            extras=extras,
            split=split,
            shuffle=shuffle,
            seed=seed,
            mirror=mirror,
            worker=worker,
            even=False,
            encoding=encoding,
            threads=threads,
        ),
        skip,
    )


def position_batches(
    data: Any,
    batch_size: int,
    *,
    fen: str = "fen",
    move: str | None = None,
    extras: _Extras = (),
    planes: _Planes = "simple",
    actions: _Actions | None = "lc0",
    rules: _Rules = None,
    where: Filter | None = None,
    split: tuple[float, float] | None = None,
    shuffle: int = 0,
    seed: int = 0,
    skip: int = 0,
    mirror: float = 0.0,
    worker: tuple[int, int] = (0, 1),
    encoding: str | None = None,
    threads: int | None = None,
) -> Iterator[dict[str, NDArray[Any]]]:
    """Stream a table of positions as dicts of arrays: `planes`, `mask`, `action` and the `extras`.

    `data` is whatever `scan_positions` takes: Parquet, CSV, JSON Lines or EPD files, a frame, or
    FENs and boards. `fen` names its column of positions. `move` names one of moves in SAN or UCI,
    or of lines that begin with them, and without it there is no `action`.

    `extras` names numeric columns of the table, or else of positions, as float32 with NaN for null.
    `key` stays uint64, and `row` is each row's place in the input, as int64. A whole number that
    float32 would round is refused, and a dict chooses other types: `{"id": "int64", "cp": None}`.

    `split=(0.0, 0.9)` keeps that range of a hash which a position shares with its images, and
    `where` those that meet its conditions on positions. `worker=(i, n)` takes every `n`th row.
    The other arguments are as for `batches`. Rows with a bad FEN, move or number are left out, and
    counted in one `PieceworksWarning` at the end.
    """
    return resumed(
        position_batcher(
            PositionData(data, fen, move, extras),
            batch_size,
            planes=planes,
            actions=actions,
            rules=rules,
            where=where,
            split=split,
            shuffle=shuffle,
            seed=seed,
            mirror=mirror,
            worker=worker,
            even=False,
            encoding=encoding,
            threads=threads,
        ),
        skip,
    )
