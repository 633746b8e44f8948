"""A bounded cache for a function's results."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

_F = TypeVar("_F", bound=Callable[..., object])


def cached(function: _F) -> _F:
    """`lru_cache`, but type checkers still see the parameters."""
    return cast(_F, lru_cache(maxsize=256)(function))
