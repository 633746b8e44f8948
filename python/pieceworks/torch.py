"""Training batches for PyTorch. They need `pip install 'pieceworks[torch]'`."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from ._errors import PieceworksError
from ._extras import require
from ._pgn.sources import segments
from .ml import batches

if TYPE_CHECKING:
    import torch as _torch  # type: ignore[import-not-found, unused-ignore]

    from ._core.ml import _Actions, _Planes
    from ._pgn.filter import Filter
    from ._pgn.sources import Source

    _Dataset: TypeAlias = _torch.utils.data.IterableDataset[dict[str, _torch.Tensor]]
else:
    try:
        from torch.utils.data import IterableDataset as _Dataset
    except ModuleNotFoundError:
        _Dataset = object  # making a dataset then says what to install

__all__ = ["PgnDataset"]

# How many positions are encoded at a time where they are given out singly.
_UNBATCHED_SIZE = 256
# Odd, so that every epoch of one seed gets a seed of its own.
_EPOCH_STRIDE = 0x9E3779B97F4A7C15


class PgnDataset(_Dataset):  # type: ignore[misc, unused-ignore]
    """`pieceworks.ml.batches` as an iterable dataset of tensors, shared among a loader's workers.

    With a `batch_size`, it gives whole batches: use `DataLoader(dataset, batch_size=None)`.
    Without one, it gives single positions for the loader to collate, which is far slower.

    `worker` is this process's share in distributed training: `(rank, world_size)`. In a loader's
    worker, `threads=None` means one thread.
    """

    def __init__(
        self,
        source: Source,
        batch_size: int | None = None,
        *,
        planes: _Planes = "simple",
        actions: _Actions = "lc0",
        where: Filter | None = None,
        shuffle: int = 0,
        seed: int = 0,
        worker: tuple[int, int] = (0, 1),
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        require("torch", "torch")
        is_one_pass = isinstance(source, Iterator) and not hasattr(source, "read")
        source = list(source) if is_one_pass else source  # type: ignore[arg-type]
        for segment in segments(source):
            if segment.size is None:
                raise TypeError(
                    f"every epoch and worker reads the source from its start, which {segment.name} "
                    "does not allow: give a path or bytes"
                )
        self._is_batched = batch_size is not None
        self._epoch = 0
        self._arguments: dict[str, Any] = {
            "source": source,
            "batch_size": _UNBATCHED_SIZE if batch_size is None else batch_size,
            "planes": planes,
            "actions": actions,
            "where": where,
            "shuffle": shuffle,
            "seed": seed,
            "worker": worker,
            "encoding": encoding,
            "threads": threads,
        }
        batches(**self._arguments)  # a bad argument should fail here, and not inside a worker

    def set_epoch(self, epoch: int) -> None:
        """Shuffle later passes differently. Persistent workers, once started, do not see this."""
        if operator.index(epoch) < 0:
            raise PieceworksError(f"epoch must be at least 0, not {epoch}")
        self._epoch = operator.index(epoch)

    def __iter__(self) -> Iterator[dict[str, _torch.Tensor]]:
        torch, arguments = require("torch", "torch"), self._arguments.copy()
        arguments["seed"] = (
            operator.index(arguments["seed"]) + self._epoch * _EPOCH_STRIDE
        ) % 2**64
        if (loader := torch.utils.data.get_worker_info()) is not None:
            # A split of this process's own share, so that ranks may differ in their workers.
            rank, ranks = arguments["worker"]
            arguments["worker"] = (rank + ranks * loader.id, ranks * loader.num_workers)
            arguments["threads"] = arguments["threads"] or 1
        for batch in batches(**arguments):
            if self._is_batched:
                yield {name: torch.from_numpy(array) for name, array in batch.items()}
                continue
            for row in range(len(batch["action"])):
                # Copies, since a view would take its whole batch along to the loader.
                yield {
                    name: torch.from_numpy(array[row, ...].copy()) for name, array in batch.items()
                }
