"""Training batches for PyTorch. They need `pip install 'pieceworks[torch]'`."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from ._core.chess import Board
from ._core.pgn import check_version
from ._errors import PieceworksError
from ._extras import require
from ._tables.batches import column_names, pair, split_bounds, stream
from .ml._batches import batcher
from .ml._fingerprint import filter_fingerprint, positions_fingerprint, source_fingerprint
from .ml._positions import PositionData, position_batcher
from .pgn._sources import game_segments

if TYPE_CHECKING:
    import torch as _torch  # type: ignore[import-not-found, unused-ignore]

    from ._core.ml import Batcher, PositionBatcher, _Actions, _Planes, _Rules
    from ._io.segment import Segment
    from .ml._positions import Extras
    from .pgn._filter import Filter
    from .pgn._sources import Source

    _Item: TypeAlias = dict[str, _torch.Tensor]
    _Dataset: TypeAlias = _torch.utils.data.IterableDataset[_Item]
else:
    try:
        from torch.utils.data import IterableDataset as _Dataset
    except ModuleNotFoundError:
        _Dataset = object  # making a dataset then says what to install

__all__ = ["PgnDataset", "PositionDataset"]

# How many positions are encoded at a time where they are given out singly.
_UNBATCHED_SIZE = 256
# Odd, so that every epoch of one seed gets a seed of its own.
_EPOCH_STRIDE = 0x9E3779B97F4A7C15
_STATE_VERSION = 1
# What a dataset shares with its workers, who may have started long ago: the epoch, whether
# `set_epoch` chose it, and whether a worker has begun a pass since. Then the state that has been
# loaded: its epoch, the number of its readers, which is 0 if there is none, and each one's count.
_EPOCH, _IS_CHOSEN, _WORKERS_BEGAN, _LOADED_EPOCH, _READERS, _COUNTS = range(6)
_MOST_WORKERS = 1024


class _Place(NamedTuple):
    """Where a reader is: `given` items into one of the shares of a loader's workers."""

    epoch: int
    given: int
    share: int


class _Stream(_Dataset):  # type: ignore[misc, unused-ignore]
    """Batches as tensors, with epochs, workers' shares and a place to resume from."""

    _PICKLE_VERSION: ClassVar[int]

    def _begin(self, batch_size: int | None, **arguments: Any) -> None:
        self._is_batched = batch_size is not None
        self._start_at(0)
        self._arguments: dict[str, Any] = arguments | {
            "batch_size": _UNBATCHED_SIZE if batch_size is None else batch_size,
            "split": split_bounds(arguments["split"]),
            "worker": pair("worker", "index, count", arguments["worker"]),
        }
        # A bad argument should fail here, and not inside a worker.
        self._batcher(self._arguments | {"even": bool(arguments["even"])})

    def _batcher(self, arguments: dict[str, Any]) -> Batcher | PositionBatcher:
        raise NotImplementedError

    def _data(self) -> dict[str, Any]:
        """What a state knows its data by."""
        raise NotImplementedError

    def _start_at(self, epoch: int) -> None:
        values = [epoch] + [0] * (_COUNTS - 1 + _MOST_WORKERS)
        self._shared = require("torch", "torch").tensor(values).share_memory_()
        # The place that a worker has loaded for itself.
        self._loaded: _Place | None = None
        # The state of the latest pass in this process.
        self._progress: dict[str, Any] | None = None

    def _next_place(self) -> _Place:
        """Where this process's next pass begins."""
        epoch, _, _, loaded_epoch, readers, *counts = self._shared.tolist()
        worker, workers = _worker()
        if self._loaded:
            return self._loaded
        if readers != workers:
            return _Place(loaded_epoch if readers else epoch, 0, worker)
        # A loader asks its workers in turn, from the first, so that one takes the share next due.
        latest = max(range(workers), key=lambda share: (counts[share], share))
        share = (latest + 1 + worker) % workers
        return _Place(loaded_epoch, counts[share], share)

    @property
    def epoch(self) -> int:
        """The epoch to go on with: what `set_epoch` or a loaded state made it, and at first 0."""
        return self._next_place().epoch

    def set_epoch(self, epoch: int) -> None:
        """Shuffle later passes differently. Persistent workers see this too.

        The epochs before that of a loaded state are done, so their passes give nothing.
        """
        epoch = operator.index(epoch)
        if not 0 <= epoch < 2**63:
            raise PieceworksError(f"epoch must be at least 0 and below 2**63, not {epoch}")
        if epoch > self.epoch:
            self._shared[_READERS] = 0
        self._shared[_EPOCH] = epoch
        self._shared[_IS_CHOSEN] = 1
        self._shared[_WORKERS_BEGAN] = 0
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
        return dict(self._progress or self._state(self._next_place()))

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Make the next pass go on from there. What it skips is read, but not encoded."""
        fields = {"version": int, "epoch": int, "given": int, "order": dict}
        if not isinstance(state, dict) or not all(
            isinstance(state.get(name), kind) for name, kind in fields.items()
        ):
            raise PieceworksError(f"this is not the state_dict of a {type(self).__name__}")
        check_version(type(self).__name__, state["version"], _STATE_VERSION)
        place = _Place(state["epoch"], state["given"], self._share_in(state["order"]))
        if not (0 <= place.epoch < 2**63 and 0 <= place.given < 2**63):
            raise PieceworksError("the state_dict is damaged: its epoch or its count is impossible")
        if place.given:
            if ("data" in state["order"]) != isinstance(self, PositionDataset):
                raise PieceworksError(f"this is not the state_dict of a {type(self).__name__}")
            self._check_order(state["order"], place)
        # A StatefulDataLoader loads its state late, when an epoch may have been chosen.
        if not self._shared[_IS_CHOSEN]:
            self._shared[_EPOCH] = place.epoch
        if _loader() is None:
            self._shared[_WORKERS_BEGAN] = 0
        else:
            self._loaded = place
        # Workers may be gone by the time that the place is reached.
        if _loader() is None or self._is_resuming(place):
            self._shared[_LOADED_EPOCH] = place.epoch
            self._shared[_COUNTS + place.share] = place.given
            self._shared[_READERS] = _worker()[1]
        self._progress = None

    def _is_resuming(self, place: _Place) -> bool:
        """Whether a loop over epochs is at the place's epoch, or has yet to reach it."""
        return bool(self._shared[_IS_CHOSEN] and self._shared[_EPOCH] <= place.epoch)

    def _share_in(self, order: dict[str, Any]) -> int:
        """The share that a state is of, or this process's own if the state is not of this rank."""
        worker, workers = _worker()
        fits = (share for share in range(workers) if self._part(share) == order.get("worker"))
        return next(fits, worker)

    def _part(self, share: int) -> list[int]:
        """A worker's share of its rank's, as `batches` takes it. Ranks may differ in workers."""
        rank, ranks = map(int, self._arguments["worker"])
        return [rank + ranks * share, ranks * _worker()[1]]

    def _check_order(self, order: dict[str, Any], place: _Place) -> None:
        """A count means nothing in another order. Older states do not name their data."""
        for name, ours in self._state(place)["order"].items():
            if (theirs := order.get(name, ours)) == ours:
                continue
            if name in ("source", "data", "where"):
                raise PieceworksError(
                    f"the state_dict is of other data: the {name} argument differs"
                )
            raise PieceworksError(
                f"the state_dict was taken with {name}={theirs}, and this dataset has {ours}"
            )

    def _is_even(self) -> bool | None:
        """None while it is open, since the process group may be yet to begin."""
        distributed = require("torch.distributed", "torch")
        if self._arguments["even"] is not None or self._arguments["worker"][1] == 1:
            return bool(self._arguments["even"])
        return (distributed.is_available() and distributed.is_initialized()) or None

    def _state(self, place: _Place) -> dict[str, Any]:
        own = self._arguments
        order = {
            "batch_size": int(own["batch_size"]) if self._is_batched else None,
            "split": own["split"] and [float(end) for end in own["split"]],
            "shuffle": own["shuffle"] is True or int(own["shuffle"]),
            "seed": int(own["seed"]),
            "worker": self._part(place.share),
            "even": bool(self._is_even()),
            "actions": own["actions"],
            "encoding": own["encoding"],
            "rules": Board(rules=own["rules"]).rules.name,
            "where": filter_fingerprint(own["where"]),
            **self._data(),
        }
        return {
            "version": _STATE_VERSION,
            "epoch": place.epoch,
            "given": place.given,
            "order": order,
        }

    def __iter__(self) -> Iterator[_Item]:
        place = self._next_place()
        _, _, _, _, readers, *counts = self._shared.tolist()
        if not self._loaded and readers not in (0, _worker()[1]) and any(counts[:readers]):
            raise PieceworksError(
                "the state_dict is that of one reader, and several workers cannot take it up: "
                "use num_workers=0 or 1, or torchdata's StatefulDataLoader"
                if readers == 1
                else f"the state that was loaded needs a loader with {readers} workers"
            )
        has_just_loaded = self._loaded is not None
        self._loaded = None
        self._progress = self._state(place)
        self._shared[_WORKERS_BEGAN] = _loader() is not None
        if not self._is_resuming(place):
            self._forget_loaded()
        elif self._shared[_EPOCH] < place.epoch:
            return iter(())
        return self._resumed(self._tensors(place, self._progress), has_just_loaded)

    def _forget_loaded(self) -> None:
        if self._shared[_READERS] == _worker()[1]:
            self._shared[_READERS] = 0

    def _resumed(self, items: Iterator[_Item], has_just_loaded: bool) -> Iterator[_Item]:
        """Use up a loaded state, but only once its pass is surely being read.

        A StatefulDataLoader that was saved after a pass loads its state, drops the iterator and
        makes another. By then its workers have asked the first for items, and got none.
        """
        first = list(itertools.islice(items, 1))
        if first or not has_just_loaded:
            self._forget_loaded()
        yield from first
        yield from items

    def _tensors(self, place: _Place, progress: dict[str, Any]) -> Iterator[_Item]:
        from_numpy = require("torch", "torch").from_numpy
        arguments: dict[str, Any] = self._arguments | {
            "even": bool(self._is_even()),
            "worker": self._part(place.share),
            "seed": (operator.index(self._arguments["seed"]) + place.epoch * _EPOCH_STRIDE) % 2**64,
        }
        if _loader() is not None:
            arguments["threads"] = arguments["threads"] or 1
        if arguments["even"] and not self._is_batched:
            arguments["batch_size"] = 1  # so that the shares have as many positions
        batches = self._batcher(arguments)
        skipped, first = divmod(place.given, 1 if self._is_batched else arguments["batch_size"])
        if not all(batches.skip() for _ in range(skipped)):
            raise PieceworksError("the source ends before the place that the state_dict names")
        for batch in stream(batches):
            if self._is_batched:
                progress["given"] += 1
                yield {name: from_numpy(array) for name, array in batch.items()}
                continue
            for row in range(first, len(batch["planes"])):
                progress["given"] += 1
                # Copies, since a view would take its whole batch along to the loader.
                yield {name: from_numpy(array[row, ...].copy()) for name, array in batch.items()}
            first = 0

    def __getstate__(self) -> dict[str, Any]:
        # A spawned worker has no process group to ask.
        arguments = self._arguments | {"even": self._is_even()}
        return vars(self) | {"_arguments": arguments, "_version": self._PICKLE_VERSION}


class PgnDataset(_Stream):
    """`pieceworks.ml.batches` as an iterable dataset of tensors, shared among a loader's workers.

    With a `batch_size`, it gives whole batches: use `DataLoader(dataset, batch_size=None)`.
    Without one, it gives single positions for the loader to collate, which is far slower.

    `worker` is this process's share in distributed training: `(rank, world_size)`. With `even`,
    every share has as many batches, so that no rank waits for another at the end. Left out, it is
    on once `torch.distributed` is initialised. In a loader's worker, `threads=None` is one thread.
    """

    # A pickle that names no version is of the first.
    _PICKLE_VERSION = 4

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
        mirror: float = 0.0,
        worker: tuple[int, int] = (0, 1),
        even: bool | None = None,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        require("torch", "torch")
        is_one_pass = isinstance(source, Iterator) and not hasattr(source, "read")
        source = list(source) if is_one_pass else source  # type: ignore[arg-type, assignment]
        _check_rewinds(game_segments(source))
        self._begin(
            batch_size,
            source=source,
            extras=column_names(extras),
            planes=planes,
            actions=actions,
            rules=rules,
            where=where,
            split=split,
            shuffle=shuffle,
            seed=seed,
            mirror=mirror,
            worker=worker,
            even=even,
            encoding=encoding,
            threads=threads,
        )

    def _batcher(self, arguments: dict[str, Any]) -> Batcher:
        return batcher(**arguments)

    def _data(self) -> dict[str, Any]:
        return {"source": source_fingerprint(self._arguments["source"], self._arguments["rules"])}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        version = self.__dict__.pop("_version", 1)
        check_version("PgnDataset", version, self._PICKLE_VERSION)
        if version == 1:
            self._start_at(self.__dict__.pop("_epoch"))
            added: dict[str, Any] = {"rules": None, "extras": [], "split": None, "even": None}
            self._arguments = added | self._arguments
        elif version == 2:
            old = self._shared
            self._start_at(0)
            self._shared[:_READERS] = old[:_READERS]
            self._shared[_READERS] = old[-1] >= 0
            self._shared[_COUNTS] = max(old[-1], 0)
            self._progress = state["_progress"]
        self._shared.share_memory_()


class PositionDataset(_Stream):
    """`pieceworks.ml.position_batches` as a dataset, which is used just as a `PgnDataset` is."""

    _PICKLE_VERSION = 1

    def __init__(
        self,
        data: Any,
        batch_size: int | None = None,
        *,
        fen: str = "fen",
        move: str | None = None,
        extras: Extras = (),
        planes: _Planes = "simple",
        actions: _Actions | None = "lc0",
        rules: _Rules = None,
        where: Filter | None = None,
        split: tuple[float, float] | None = None,
        shuffle: int = 0,
        seed: int = 0,
        mirror: float = 0.0,
        worker: tuple[int, int] = (0, 1),
        even: bool | None = None,
        encoding: str | None = None,
        threads: int | None = None,
    ) -> None:
        require("torch", "torch")
        if isinstance(data, Iterator) and not hasattr(data, "read_next_batch"):
            data = [item.copy() if isinstance(item, Board) else item for item in data]
        source = PositionData(data, fen, move, extras)
        _check_rewinds(source.parts)
        self._begin(
            batch_size,
            source=source,
            planes=planes,
            actions=actions,
            rules=rules,
            where=where,
            split=split,
            shuffle=shuffle,
            seed=seed,
            mirror=mirror,
            worker=worker,
            even=even,
            encoding=encoding,
            threads=threads,
        )

    def _batcher(self, arguments: dict[str, Any]) -> PositionBatcher:
        return position_batcher(**arguments)

    def _data(self) -> dict[str, Any]:
        source = self._arguments["source"]
        extras = (f"{name}: {dtype}" if dtype else name for name, dtype in source.dtypes.items())
        columns = [source.fen, source.move, *extras]
        return {"data": positions_fingerprint(source, self._arguments["rules"]), "columns": columns}

    def __getstate__(self) -> dict[str, Any]:
        state, source = super().__getstate__(), self._arguments["source"]
        state["_arguments"]["source"] = source.data, source.fen, source.move, source.dtypes
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        check_version("PositionDataset", self.__dict__.pop("_version"), self._PICKLE_VERSION)
        self._arguments["source"] = PositionData(*self._arguments["source"])
        self._shared.share_memory_()


def _check_rewinds(segments: list[Segment]) -> None:
    for segment in segments:
        if segment.size is None:
            raise TypeError(
                f"every epoch and worker reads the source from its start, which {segment.name} "
                "does not allow: give a path or bytes, or a table in memory"
            )


def _worker() -> tuple[int, int]:
    """This process's index among a loader's workers, and their count: (0, 1) for the main one."""
    loader = _loader()
    return (0, 1) if loader is None else (loader.id, loader.num_workers)


def _loader() -> Any:
    """What a loader's worker knows of itself. None in any other process."""
    return require("torch", "torch").utils.data.get_worker_info()
