"""The table that `Table.review` gives."""

from __future__ import annotations

from typing import Any

from .._core.mahjong import Table, review_table
from .._tables.lazy import LazyTable

Row = tuple[int, str, str, float, float, bool]


class Review(LazyTable):
    """It is in memory, so it has a length, shows its rows and can be pickled."""

    def __init__(self, rows: list[Row]) -> None:
        super().__init__(review_table(rows), [], False)
        self._rows = rows

    def head(self, n: int) -> LazyTable:
        """A table of the first `n` rows."""
        super().head(n)  # checks n
        return Review(self._rows[:n])

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        lines = ["step  action      best         loss  error  mistake"]
        for step, action, best, loss, error, mistake in self._rows:
            lines.append(f"{step:4}  {action:10}  {best:10}  {loss:5.2f}  {error:5.2f}  {mistake}")
        return "\n".join(lines)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table._restore_review, (1, self._rows)
