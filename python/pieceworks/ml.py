"""Chess for machine learning: planes, action masks, training batches and self-play."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._core.ml import Batcher, ChessEnv, action_to_move, encode, move_to_action
from ._pgn.reading import make_input
from ._pgn.sources import segments
from ._step import Encoded, Step
from ._warn import warn

if TYPE_CHECKING:
    from ._core.ml import _Actions, _Planes
    from ._pgn.filter import Filter
    from ._pgn.sources import Source

__all__ = ["ChessEnv", "Encoded", "Step", "action_to_move", "batches", "encode", "move_to_action"]

_USUAL_SHUFFLE = 100_000


def batches(
    source: Source,
    batch_size: int,
    *,
    planes: _Planes = "simple",
    actions: _Actions = "lc0",
    where: Filter | None = None,
    shuffle: int = 0,
    seed: int = 0,
    worker: tuple[int, int] = (0, 1),
    encoding: str | None = None,
    threads: int | None = None,
) -> Iterator[dict[str, NDArray[Any]]]:
    """Stream a PGN source as dicts of arrays, with a row for each move of each main line.

    `planes` and `mask` show the position before the move, as in `encode`. `action` is the move,
    `value` the result for the mover (NaN if unknown) and `elo` the mover's rating (0 if unknown).
    `game` and `ply` are as in `scan_moves`. Only the last batch is short.

    `shuffle` is the size of a buffer, in positions, and `seed` fixes the order for any `threads`.
    `worker=(i, n)` takes one of `n` shares of the games. Bad games, and moves that the layout
    cannot express, are left out and counted in one `PieceworksWarning` at the end.
    """
    try:
        index, count = worker
    except (TypeError, ValueError):
        raise TypeError(f"worker must be a pair (index, count), not {worker!r}") from None
    games = make_input(segments(source), where, "skip", encoding)
    buffer = _USUAL_SHUFFLE if shuffle is True else shuffle
    return _stream(
        Batcher(games, batch_size, (planes, actions), buffer, seed, (index, count), threads)
    )


def _stream(batcher: Batcher) -> Iterator[dict[str, NDArray[Any]]]:
    try:
        yield from iter(batcher.batch, None)
    finally:
        if (message := batcher.warning()) is not None:
            warn(message)
