"""A value for each square, as colour."""

from collections import Counter
from math import floor, isfinite, isnan, log10, nan
from typing import Any

from .. import Board, Color, PieceworksError, Rules, Square
from .._cells import squares_of
from .._svg import options, xiangqi
from .._svg.chess import SIZE
from .._svg.diagram import SQUARE, Diagram
from .._svg.markup import INK, Svg, label, tag

# Both keep their order in greyscale, from the neutral colour outward, and to the colour-blind.
_RISING = ((252, 248, 227), (190, 226, 186), (92, 184, 190), (42, 116, 176), (26, 46, 110))
_SIGNED = ((150, 32, 40), (226, 134, 102), (250, 247, 240), (112, 168, 208), (28, 74, 144))
_NO_VALUE = "#c9c6c0"
_LEGEND_STEPS = 80


def _cell(square: Square, value: Any) -> float:
    if hasattr(value, "item"):  # a scalar of NumPy or PyTorch
        value = value.item()
    return nan if value is None else options.real(f"the value for {square.name}", value)


def _given(values: Any, size: tuple[int, int]) -> dict[Square, Any]:
    # A pandas Series is read by its index, since `value_counts` leaves squares in any order.
    if hasattr(values, "items") and getattr(values, "ndim", 1) == 1:
        given = {}
        for key, value in values.items():
            if (square := Square(key)) in given:
                raise PieceworksError(f"{square.name} is given two values")
            given[square] = value
        return given

    import numpy as np

    files, ranks = size
    if values is None or isinstance(values, str | bytes | set | frozenset):
        raise options.wrong_type("values", f"{files * ranks} numbers in order", values)
    if hasattr(values, "tolist"):  # which, unlike `asarray`, keeps a mask
        values = values.tolist()
    if not hasattr(values, "__array__"):
        values = options.several("values", values)
    grid = np.asarray(values, dtype=object)
    # A small board's squares keep their places among the 64, as in its planes.
    for across, up in [size, (8, 8)] if max(size) <= 8 else [size]:
        if grid.shape in ((across * up,), (up, across)):
            return dict(zip(squares_of((across, up)), grid.flat, strict=True))
    raise PieceworksError(
        f"a heatmap takes {files * ranks} values, flat or {ranks}×{files}, not the shape "
        f"{grid.shape}. For a board of another size, give rules= or board="
    )


def _read(values: Any, size: tuple[int, int]) -> list[float]:
    """The value of each square, rank by rank, and NaN where there is none."""
    absent = 0.0 if isinstance(values, Counter) else nan
    cells = dict.fromkeys(squares_of(size), absent)
    for square, value in _given(values, size).items():
        cell = _cell(square, value)
        if square in cells:
            cells[square] = cell
        elif cell and not isnan(cell):
            raise PieceworksError(
                f"{square.name} has a value, but is not on the board. "
                "For one of another size, give rules= or board="
            )
    return list(cells.values())


class _Scale:
    """Values to colours."""

    def __init__(self, cells: list[float], vmin: float | None, vmax: float | None) -> None:
        known = [cell for cell in cells if isfinite(cell)] or [0.0]
        low = min(known)
        high = max(known)
        if low < 0 < high and vmin is None and vmax is None:
            high = max(-low, high)
            low = -high
        if vmin is not None:
            low = options.finite("vmin", vmin)
            high = max(low, high)
        if vmax is not None:
            high = options.finite("vmax", vmax)
            if vmin is not None and high <= low:
                raise PieceworksError(f"vmin ({low:g}) must be below vmax ({high:g})")
            low = min(low, high)
        self.low = low
        self.high = high
        self._signed = low < 0 < high
        self.middle = 0.0 if self._signed else low / 2 + high / 2

    def share(self, value: float) -> float:
        """How far along the legend `value` lies, from 0 to 1."""
        if value >= self.high and value > self.low:
            return 1.0
        if value <= self.low:
            return 0.0
        if self._signed:
            return 0.5 + value / (self.high if value > 0 else -self.low) / 2
        return (value - self.low) / (self.high - self.low)

    def color(self, share: float) -> tuple[str, str]:
        """The colour at `share`, and an ink that reads on it."""
        stops = _SIGNED if self._signed else _RISING
        position = share * (len(stops) - 1)
        step = min(int(position), len(stops) - 2)
        red, green, blue = (
            round(start + (end - start) * (position - step))
            for start, end in zip(stops[step], stops[step + 1], strict=True)
        )
        light = 0.3 * red + 0.59 * green + 0.11 * blue > 135
        return f"#{red:02x}{green:02x}{blue:02x}", INK if light else "#fff"


def _decimals(cells: list[float]) -> int | None:
    """How many decimals give the largest value three digits, or None if that would not fit."""
    known = [abs(cell) for cell in cells if isfinite(cell)]
    largest = max(known, default=0) or 1
    if not 0.01 <= largest < 1e6:
        return None
    return 0 if all(map(float.is_integer, known)) else max(0, 2 - floor(log10(largest)))


def _short(value: float, digits: int = 3) -> str:
    whole = 10**digits <= abs(value) < 1e6
    return f"{value:.0f}" if whole else f"{value + 0.0:.{digits}g}"


def _legend(diagram: Diagram, scale: _Scale) -> None:
    side = diagram.width
    ticks = [(scale.low, 0, "start"), (scale.middle, side / 2, "middle"), (scale.high, side, "end")]
    flat = scale.low == scale.high
    step = side / _LEGEND_STEPS
    strips = (
        tag("rect", x=n * step, y=10, width=step, height=26, fill=scale.color(share)[0])
        for n in range(_LEGEND_STEPS)
        for share in [0 if flat else n / (_LEGEND_STEPS - 1)]
    )
    digits = next(
        (n for n in range(4, 12) if len({_short(tick[0], n) for tick in ticks}) == len(ticks)), 4
    )
    legend = tag(
        "g",
        tag("g", *strips, shape_rendering="crispEdges"),
        tag("rect", y=10, width=side, height=26, fill="none", stroke=INK, stroke_width=1.5),
        *(label(_short(value, digits), x, 58, 26, INK, anchor) for value, x, anchor in ticks),
        class_="pw-legend",
    )
    diagram.below(legend, height=84)


def heatmap(
    values: object,
    *,
    board: Board | None = None,
    rules: Rules | str | None = None,
    vmin: float | None = None,
    vmax: float | None = None,
    labels: bool | None = None,
    caption: str | None = None,
    size: float = SIZE,
    orientation: Color | str = Color.WHITE,
    flipped: bool = False,
    coordinates: bool = True,
) -> Svg:
    """A board coloured by `values`, with a legend, as SVG text that shows itself in a notebook.

    `values` is a number for each square, rank by rank from a1, or an array whose row 0 is the first
    rank, or a mapping from squares to numbers. A square with NaN, None or no entry is grey. The
    scale runs from `vmin` to `vmax`, and has a colour for each sign if it spans zero. `rules` sets
    the size, and so does `board`, which adds its pieces. `labels` prints the values, which is the
    default when no pieces cover them.
    """
    labelled = board is None if labels is None else options.flag("labels", labels)
    if rules is not None:
        rules = (
            Rules.variant(rules)
            if isinstance(rules, str)
            else options.instance("rules", rules, Rules)
        )
    if board is not None:
        if rules not in (None, options.instance("board", board, Board).rules):
            raise PieceworksError("rules are not those of board: give only one of the two")
        rules = board.rules
    diagram = Diagram(orientation, flipped, coordinates, rules)
    cells = _read(values, diagram.rules.size)
    scale = _Scale(cells, vmin, vmax)
    decimals = _decimals(cells)
    numbers = []
    for square, value in zip(diagram.squares, cells, strict=True):
        if isnan(value):
            diagram.fill(square, _NO_VALUE, "square", tip=f"{square.name}: no value")
            continue
        color, ink = scale.color(scale.share(value))
        diagram.fill(square, color, "square", tip=f"{square.name}: {value:.10g}")
        if labelled:
            words = _short(value) if decimals is None else f"{value:z.{decimals}f}"
            x, y = diagram.at(square)
            font = min(28, 160 / len(words))
            if board is not None and board.piece_at(square) is not None:
                y += 32  # on a plate across the piece's foot
                numbers.append(tag("rect", x=x - 46, y=y - 15, width=92, height=30, fill=color))
            numbers.append(label(words, x, y, font, ink))
    width = diagram.width
    height = diagram.height
    grid = "".join(
        f"M{n} 0v-{height}" * (n < width) + f"M0 -{n}h{width}" * (n < height)
        for n in range(SQUARE, max(width, height), SQUARE)
    )
    if diagram.is_xiangqi:
        diagram.add(xiangqi.lines(*diagram.rules.size, opacity=0.3))
    else:
        diagram.add(tag("path", d=grid, stroke=INK, stroke_opacity=0.2, stroke_width=1.5))
    if board is not None:
        diagram.pieces(board, halo=True)
    diagram.add(*numbers)
    _legend(diagram, scale)
    diagram.caption(caption)
    return diagram.finish(size, caption or "heatmap")
