"""Training batches for PyTorch. They need `pip install 'pieceworks[torch]'`."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from ._core.pgn import check_version
from ._errors import PieceworksError
from ._extras import require
from ._io.sources import segments
from ._tables.batches import column_names, pair, split_bounds, stream
from .ml._batches import batcher

if TYPE_CHECKING:
    import torch as _torch  # type: ignore[import-not-found, unused-ignore]

    from ._core.ml import Batcher, _Actions, _Planes, _Rules
    from ._io.sources import Source
    from .pgn._filter import Filter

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
_STATE_VERSION = 1
# A pickle that names no version is of the first.
_PICKLE_VERSION = 2
# What a dataset shares with its workers, who may have started long ago: the epoch, whether
# `set_epoch` chose it, and whether a worker has begun a pass since. Then the place that the main
# process has loaded, as an epoch and a count, of which the latter is -1 if there is none.
_EPOCH, _IS_CHOSEN, _WORKERS_BEGAN, _LOADED_EPOCH, _LOADED_COUNT = range(5)


class PgnDataset(_Dataset):  # type: ignore[misc, unused-ignore]
    """`pieceworks.ml.batches` as an iterable dataset of tensors, shared among a loader's workers.

    With a `batch_size`, it gives whole batches: use `DataLoader(dataset, batch_size=None)`.
    Without one, it gives single positions for the loader to collate, which is far slower.

    `worker` is this process's share in distributed training: `(rank, world_size)`. With `even`,
    every share has as many batches, so that no rank waits for another at the end. Left out, it is
    on once `torch.distributed` is initialised. In a loader's worker, `threads=None` is one thread.
    """

    def __init__(
        self,
        source: Source,
        batch_size: int | None = None,
        *,
        planes: _Planes = "simple",
        actions: _Actions | None = "lc0",
        rules: _Rules = None,
        where: Filter | None = None,
        extras: str | Iterable[str] = (),
        split: tuple[float, float] | None = None,
        shuffle: int = 0,
        seed: int = 0,
        worker: tuple[int, int] = (0, 1),
        even: bool | None = None,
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
        self._start_at(0)
        self._arguments: dict[str, Any] = {
            "source": source,
            "batch_size": _UNBATCHED_SIZE if batch_size is None else batch_size,
            "planes": planes,
            "actions": actions,
            "rules": rules,
            "where": where,
            "extras": column_names(extras),
            "split": split_bounds(split),
            "shuffle": shuffle,
            "seed": seed,
            "worker": pair("worker", "index, count", worker),
            "even": even,
            "encoding": encoding,
            "threads": threads,
        }
        # A bad argument should fail here, and not inside a worker.
        arguments = self._arguments.copy()
        arguments["even"] = bool(even)
        batcher(**arguments)

    def _start_at(self, epoch: int) -> None:
        self._shared = require("torch", "torch").tensor([epoch, 0, 0, 0, -1]).share_memory_()
        # The place that a worker has loaded for itself.
        self._loaded: tuple[int, int] | None = None
        # The state of the latest pass in this process.
        self._progress: dict[str, Any] | None = None

    def _next_place(self) -> tuple[int, int]:
        """The epoch of the next pass, and how much of it to skip."""
        epoch, _, _, loaded_epoch, count = self._shared.tolist()
        return self._loaded or ((loaded_epoch, count) if count >= 0 else (epoch, 0))

    @property
    def epoch(self) -> int:
        """That of the next pass: what `set_epoch` or `load_state_dict` made it, and at first 0."""
        return self._next_place()[0]

    def set_epoch(self, epoch: int) -> None:
        """Shuffle later passes differently. Persistent workers see this too."""
        epoch = operator.index(epoch)
        if not 0 <= epoch < 2**63:
            raise PieceworksError(f"epoch must be at least 0 and below 2**63, not {epoch}")
        if epoch != self.epoch:
            self._shared[_LOADED_COUNT] = -1
        self._shared[_EPOCH], self._shared[_IS_CHOSEN], self._shared[_WORKERS_BEGAN] = epoch, 1, 0
        self._progress = None

    def state_dict(self) -> dict[str, Any]:
        """The epoch, and how much of it this process has given out, as plain data.

        A loader's workers each have their own, which torchdata's `StatefulDataLoader` gathers.
        """
        if _loader() is None and self._shared[_WORKERS_BEGAN]:
            raise PieceworksError(
                "a loader's workers have read this epoch, and only they know how far: take the "
                "state_dict of torchdata's StatefulDataLoader, or use num_workers=0"
            )
        return dict(self._progress or self._state(*self._next_place()))

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Make the next pass go on from there. What it skips is read, but not encoded."""
        fields = {"version": int, "epoch": int, "given": int, "order": dict}
        if not isinstance(state, dict) or not all(
            isinstance(state.get(name), kind) for name, kind in fields.items()
        ):
            raise PieceworksError("this is not the state_dict of a PgnDataset")
        check_version("PgnDataset", state["version"], _STATE_VERSION)
        epoch, count = state["epoch"], state["given"]
        if not (0 <= epoch < 2**63 and 0 <= count < 2**63):
            raise PieceworksError("the state_dict is damaged: its epoch or its count is impossible")
        # A count means nothing in another order.
        for name, ours in self._state(epoch, count)["order"].items():
            if count and (theirs := state["order"].get(name)) != ours:
                raise PieceworksError(
                    f"the state_dict was taken with {name}={theirs}, and this dataset has {ours}"
                )
        # A loader may load its state late, after the next epoch has been chosen.
        if not self._shared[_IS_CHOSEN]:
            self._shared[_EPOCH] = epoch
        if _loader() is not None:
            self._loaded = epoch, count
        else:
            self._shared[_LOADED_EPOCH], self._shared[_LOADED_COUNT] = epoch, count
            self._shared[_WORKERS_BEGAN] = 0
        self._progress = None

    def _own_arguments(self) -> dict[str, Any]:
        """Those of a pass in this process, but for the epoch."""
        arguments = self._arguments.copy()
        arguments["even"] = bool(self._is_even())
        if (loader := _loader()) is not None:
            # A split of this process's own share, so that ranks may differ in their workers.
            rank, ranks = arguments["worker"]
            arguments["worker"] = (rank + ranks * loader.id, ranks * loader.num_workers)
            arguments["threads"] = arguments["threads"] or 1
        return arguments

    def _is_even(self) -> bool | None:
        """None while it is open, since the process group may be yet to begin."""
        distributed = require("torch.distributed", "torch")
        if self._arguments["even"] is not None or self._arguments["worker"][1] == 1:
            return bool(self._arguments["even"])
        return (distributed.is_available() and distributed.is_initialized()) or None

    def _state(self, epoch: int, count: int) -> dict[str, Any]:
        own = self._own_arguments()
        order = {
            "batch_size": int(own["batch_size"]) if self._is_batched else None,
            "split": own["split"] and [float(end) for end in own["split"]],
            "shuffle": own["shuffle"] is True or int(own["shuffle"]),
            "seed": int(own["seed"]),
            "worker": [int(number) for number in own["worker"]],
            "even": own["even"],
        }
        return {"version": _STATE_VERSION, "epoch": epoch, "given": count, "order": order}

    def __iter__(self) -> Iterator[dict[str, _torch.Tensor]]:
        progress, arguments = self._state(*self._next_place()), self._own_arguments()
        if (loader := _loader()) is None or loader.num_workers == 1:
            self._shared[_LOADED_COUNT] = -1
        elif progress["given"] and self._loaded is None:
            raise PieceworksError(
                "the state_dict is that of one reader, and several workers cannot take it up: "
                "use num_workers=0 or 1, or torchdata's StatefulDataLoader"
            )
        self._progress, self._loaded = progress, None
        self._shared[_WORKERS_BEGAN] = loader is not None
        seed = operator.index(arguments["seed"]) + progress["epoch"] * _EPOCH_STRIDE
        arguments["seed"] = seed % 2**64
        if arguments["even"] and not self._is_batched:
            arguments["batch_size"] = 1  # so that the shares have as many positions
        return self._tensors(batcher(**arguments), arguments["batch_size"], progress)

    def _tensors(
        self, batches: Batcher, size: int, progress: dict[str, Any]
    ) -> Iterator[dict[str, _torch.Tensor]]:
        from_numpy = require("torch", "torch").from_numpy
        skipped, first = divmod(progress["given"], 1 if self._is_batched else size)
        if not all(batches.skip() for _ in range(skipped)):
            raise PieceworksError("the source ends before the place that the state_dict names")
        for batch in stream(batches):
            if self._is_batched:
                progress["given"] += 1
                yield {name: from_numpy(array) for name, array in batch.items()}
                continue
            for row in range(first, len(batch["action"])):
                progress["given"] += 1
                # Copies, since a view would take its whole batch along to the loader.
                yield {name: from_numpy(array[row, ...].copy()) for name, array in batch.items()}
            first = 0

    def __getstate__(self) -> dict[str, Any]:
        # A spawned worker has no process group to ask.
        arguments = self._arguments | {"even": self._is_even()}
        return vars(self) | {"_arguments": arguments, "_version": _PICKLE_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        check_version("PgnDataset", version := self.__dict__.pop("_version", 1), _PICKLE_VERSION)
        if version == 1:
            self._start_at(self.__dict__.pop("_epoch"))
            added: dict[str, Any] = {"rules": None, "extras": [], "split": None, "even": None}
            self._arguments = added | self._arguments
        self._shared.share_memory_()


def _loader() -> Any:
    """What a loader's worker knows of itself. None in any other process."""
    return require("torch", "torch").utils.data.get_worker_info()
