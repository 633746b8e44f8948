"""Jobs shared among engines, with their results in order, and a bar that counts them."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TypeVar

from .._errors import EngineError
from .._io.progress import Progress, progress_for

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")
_Worker = TypeVar("_Worker")

MOST_ENGINES = 1024


def cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1


def spread(
    work: Callable[[_Worker, _Job, threading.Event], _Result],
    jobs: Iterable[_Job],
    workers: Sequence[_Worker],
    ahead: int,
) -> Generator[_Result, None, None]:
    """Each worker has a thread, and takes the next job as soon as it is free.

    `jobs` is read by the caller's thread, at most `ahead` for each worker before the results. Once
    no more results are wanted, the event is set, and `work` should end soon.
    """
    queue: SimpleQueue[tuple[_Job, Future[_Result]] | None] = SimpleQueue()
    cancelled = threading.Event()
    pending = deque[Future[_Result]]()
    process = os.getpid()

    def serve(worker: _Worker) -> None:
        while (item := queue.get()) is not None and not cancelled.is_set():
            try:
                item[1].set_result(work(worker, item[0], cancelled))
            except BaseException as error:
                item[1].set_exception(error)

    # Daemons, so that a stream which is never finished cannot keep Python from exiting.
    threads = [threading.Thread(target=serve, args=(one,), daemon=True) for one in workers]
    rest, has_ended = iter(jobs), False
    try:
        for thread in threads:
            thread.start()
        while True:
            while not has_ended and len(pending) < ahead * len(workers):
                future = Future[_Result]()
                try:
                    queue.put((next(rest), future))
                except StopIteration:
                    has_ended = True
                    break
                except Exception as error:
                    # It is raised in its turn, after the results of the jobs before it.
                    future.set_exception(error)
                    has_ended = True
                pending.append(future)
                # A finished result does not wait for a slow source of jobs.
                if pending[0].done():
                    break
            if not pending:
                return
            yield pending.popleft().result()
            if process != os.getpid():
                raise EngineError(
                    "these engines belong to the process that this one was forked from"
                )
    finally:
        cancelled.set()
        for _ in threads:
            queue.put(None)


class Counter(Progress):
    """A progress bar of things, not of bytes."""

    def __init__(self, total: int | None, unit: str, asked: bool) -> None:
        super().__init__([], asked)
        self._total, self._unit = total, unit

    def _open(self, done: int) -> None:
        super()._open(done)
        if self._bar is not None:
            self._bar.unit, self._bar.unit_scale = self._unit, False
            self._bar.refresh()


def counted(
    results: Generator[_Result, None, None], total: int | None, unit: str, wanted: bool | None
) -> Generator[_Result, None, None]:
    """The same results, with a bar if one is `wanted`, or by default for long work."""
    bar = Counter(total, unit, bool(wanted)) if progress_for([], wanted) else lambda done: None
    try:
        bar(0)
        for done, result in enumerate(results, 1):
            bar(done)
            yield result
    finally:
        results.close()
        bar(None)
