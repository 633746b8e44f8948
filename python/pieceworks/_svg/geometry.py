"""Squares to drawing coordinates, and back."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from math import isfinite
from typing import Any

from .. import PieceworksError, Square
from .._cells import LARGEST_SIZE
from . import options
from .options import SquareLike

_STANDARD = (8, 8)


def _size(given: object) -> tuple[int, int]:
    sides = options.several("size", given)
    if len(sides) != 2 or 0 in sides:
        raise PieceworksError(f"size must be the numbers of files and of ranks, not {given!r}")
    files, ranks = LARGEST_SIZE
    return options.whole("files", sides[0], files), options.whole("ranks", sides[1], ranks)


@dataclass(frozen=True, init=False)
class Geometry:
    """Where a board's squares lie in a drawing whose y axis points up.

    `origin` is the centre of the bottom-left square: a1, or the far corner when `flipped`.
    `size` is the numbers of files and ranks, as in `rules.size`.
    """

    __module__ = "pieceworks.view"

    square_size: float
    origin: tuple[float, float]
    flipped: bool
    size: tuple[int, int]

    def __init__(
        self,
        square_size: float = 1.0,
        origin: Iterable[float] = (0.0, 0.0),
        flipped: bool = False,
        *,
        size: tuple[int, int] = _STANDARD,
    ) -> None:
        point = tuple(options.finite("origin", n) for n in options.several("origin", origin))
        if len(point) != 2:
            raise PieceworksError(f"origin must be two numbers, x and y, not {len(point)}")
        object.__setattr__(self, "square_size", options.positive("square_size", square_size))
        object.__setattr__(self, "origin", point)
        object.__setattr__(self, "flipped", options.flag("flipped", flipped))
        object.__setattr__(self, "size", _size(size))
        for axis, start in enumerate(point):
            edges = self._edges(axis)
            middles = (start + n * self.square_size for n in range(self.size[axis]))
            apart = all(edges[n] < middle < edges[n + 1] for n, middle in enumerate(middles))
            if not (apart and all(map(isfinite, edges))):
                raise PieceworksError(
                    f"a float cannot tell apart squares of size {self.square_size:g} at {start:g}"
                )

    def __reduce__(self) -> tuple[Any, ...]:
        state = None if self.size == _STANDARD else {"size": self.size}
        return type(self), (self.square_size, self.origin, self.flipped), state

    def center(self, square: SquareLike) -> tuple[float, float]:
        """The `(x, y)` of the middle of `square`."""
        square = Square(square)
        files, ranks = self.size
        if square.file >= files or square.rank >= ranks:
            raise PieceworksError(f"{square} is not on a board of {files}x{ranks}")
        x, y = self.origin
        column, row = self._turned(square.file, square.rank)
        return x + column * self.square_size, y + row * self.square_size

    def square_at(self, x: float, y: float) -> Square | None:
        """The square under a point, or None if it is off the board or NaN.

        A point on a border belongs to the lower or left square, so the board holds its top and
        right edges but not the other two.
        """
        # No edge is less than NaN, which therefore falls before the first.
        column = bisect_left(self._edges(0), options.real("x", x)) - 1
        row = bisect_left(self._edges(1), options.real("y", y)) - 1
        if 0 <= column < self.size[0] and 0 <= row < self.size[1]:
            return Square.at(*self._turned(column, row))
        return None

    def _turned(self, across: int, up: int) -> tuple[int, int]:
        files, ranks = self.size
        return (files - 1 - across, ranks - 1 - up) if self.flipped else (across, up)

    def _edges(self, axis: int) -> list[float]:
        """The borders along one axis.

        A caller may work out a border from the square on either side or from the origin, and
        these round differently. Taking the highest gives each of them to the lower square.
        """
        size = self.square_size
        start = self.origin[axis]
        return [
            max(
                start + (n - 1) * size + size / 2,
                start + n * size - size / 2,
                start + (n - 0.5) * size,
            )
            for n in range(self.size[axis] + 1)
        ]
