"""Writing one row group of a Parquet file while the next is read."""

from __future__ import annotations

import threading
from typing import Any, Self


class RowGroups:
    """Hands each group to a `ParquetWriter` on another thread. It holds one group at a time."""

    def __init__(self, writer: Any) -> None:
        self.rows = 0
        self._writer = writer
        self._in_use = threading.Lock()
        self._taken = threading.Semaphore(0)
        self._failure: BaseException | None = None

    def add(self, group: Any) -> None:
        """Wait for the last group, raise its error if it had one, and begin to write this one."""
        with self._in_use:
            self._raise()
        if group.num_rows:
            threading.Thread(target=self._write, args=(group,), name="pieceworks-parquet").start()
            self._taken.acquire()
            self.rows += group.num_rows

    def _write(self, group: Any) -> None:
        with self._in_use:
            self._taken.release()
            try:
                self._writer.write_table(group, row_group_size=group.num_rows)
            except BaseException as error:
                self._failure = error

    def _raise(self) -> None:
        if self._failure is not None:
            raise self._failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        with self._in_use, self._writer:
            if kind is None:
                self._raise()
