"""The pytest plugin, which explains a failed `==` between boards, games or hands.

Every run of pytest loads it, so it stands outside `pieceworks`, and imports that only if the tests
already have.

pytest cuts a comparison short at eight lines, but prints an exception's notes whole. So the
comparison has the differences, and a note has the diagrams and whatever else was cut.
"""

from __future__ import annotations

import sys
import textwrap
from collections import deque
from collections.abc import Iterator

import pytest

# The latest explanations. Hypothesis fails often as it shrinks, and last with what it reports.
_latest: deque[list[str]] = deque(maxlen=100)


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op != "==" or "pieceworks" not in sys.modules:
        return None
    from pieceworks._differences import explain

    if (parts := explain(left, right)) is None:
        return None
    _latest.append(parts)
    return [part for part in parts if "\n" not in part]


def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> None:
    if _latest and call.excinfo:
        for error in _newest_first(call.excinfo.value, set()):
            if isinstance(error, AssertionError):
                _complete(error)
    _latest.clear()


def _newest_first(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    """The error, those that it groups, and those that led to it."""
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        if isinstance(error, BaseExceptionGroup):
            for member in reversed(error.exceptions):
                yield from _newest_first(member, seen)
        error = error.__cause__ or error.__context__


def _complete(error: AssertionError) -> None:
    shown = str(error)
    parts = next((parts for parts in reversed(_latest) if parts[0] in shown), None)
    if parts is None:
        return
    _latest.remove(parts)
    lines = {line.strip() for line in shown.splitlines()}
    if missing := [part for part in parts[1:] if part.strip() not in lines]:
        note = textwrap.indent("\n".join(missing), "  ")
        error.__notes__ = [note, *getattr(error, "__notes__", [])]
