"""The pytest plugin, which explains a failed `==` between boards, games or hands.

Every run of pytest loads it, so it stands outside `pieceworks`, and imports that only if the tests
already have.
"""

from __future__ import annotations

import sys
from collections.abc import Generator
from typing import Any

import pytest

# The latest explanation, which pytest may cut short.
_latest: list[str] = []


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    if op != "==" or "pieceworks" not in sys.modules:
        return None
    from pieceworks._differences import explain

    lines = explain(left, right)
    _latest[:] = lines or []
    return lines


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    """Two diagrams are more than pytest shows of a comparison, so they get a section too."""
    report = (yield).get_result()
    lines = _latest.copy()
    _latest.clear()
    if lines and call.excinfo and hasattr(report.longrepr, "addsection"):
        shown = call.excinfo.exconly()
        if lines[0] in shown and not all(line.strip() in shown for line in lines):
            report.longrepr.addsection("pieceworks", "\n".join(lines))
