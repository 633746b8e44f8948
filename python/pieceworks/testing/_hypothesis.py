"""Hypothesis, and what the strategies share in their use of it."""

import operator
from typing import TYPE_CHECKING, SupportsIndex

from .._core.chess import type_name
from .._errors import PieceworksError
from .._extras import require

if TYPE_CHECKING:
    from hypothesis import strategies as st
    from hypothesis.vendor import pretty
else:
    st = require("hypothesis.strategies", "testing")
    pretty = require("hypothesis.vendor.pretty", "testing")

__all__ = ["pretty", "st", "uniform_bytes", "within"]


def uniform_bytes(size: int) -> st.SearchStrategy[bytes]:
    """Bytes that are evenly spread, and each of which shrinks to 0.

    Hypothesis favours small integers, and spends many examples on varying those that have several
    draws. One draw of bytes escapes both, so a share of the examples is the same for every seed.
    """
    return st.binary(min_size=size, max_size=size)


def within(name: str, value: SupportsIndex, least: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type_name(value)}")
    if not least <= operator.index(value) <= most:
        raise PieceworksError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)
