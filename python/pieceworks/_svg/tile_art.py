"""The mahjong tiles."""

from .._cached import cached
from .brush import NUMERALS, TEN_THOUSAND, written
from .markup import placed, tag

WIDTH, HEIGHT = 60, 84  # the face is the top 79 units; the rest is the tile's thickness

_RED, _GREEN, _BLUE = "#c0272d", "#17753f", "#1d3f8a"
_IVORY, _JADE, _EDGE = "#fffdf5", "#3d9970", "#5b5a52"
_INKS = {"r": _RED, "g": _GREEN, "b": _BLUE}

# For two to nine: the radius of the dots, then each row of them as its y, and each one's ink and x.
_DOTS = (
    (13.5, "23 g30, 56 b30"),
    (10.5, "17 b16, 39.5 r30, 62 g44"),
    (10.5, "23 b17.5 g42.5, 56 g17.5 b42.5"),
    (9.5, "18 b16 g44, 39.5 r30, 61 g16 b44"),
    (9, "16 g19 g41, 44 r19 r41, 64 r19 r41"),
    (7.5, "13 g13.5, 20 g30, 27 g46.5, 48 r20 r40, 65.5 r20 r40"),
    (7.8, "14 b20 b40, 31 b20 b40, 48 b20 b40, 65 b20 b40"),
    (7.7, "17 b13 b30 b47, 39.5 r13 r30 r47, 62 g13 g30 g47"),
)
# Likewise, with the length of the sticks. Those of the eight lean, so it has its own function.
_STICKS = {
    2: (28, "22.5 g30, 56.5 g30"),
    3: (28, "22.5 g30, 56.5 g18 g42"),
    4: (28, "22.5 g18 g42, 56.5 g18 g42"),
    5: (28, "22.5 g14 g46, 39.5 r30, 56.5 g14 g46"),
    6: (28, "22.5 g14 g30 g46, 56.5 g14 g30 g46"),
    7: (18.5, "16.5 r30, 39.5 g14 g30 g46, 62.5 g14 g30 g46"),
    9: (18.5, "16.5 g14 r30 g46, 39.5 g14 r30 g46, 62.5 g14 r30 g46"),
}
# One to nine as lines, in a box of 10 by 14.
_DIGITS = (
    "M1.5 3L6 0V14",
    "M.5 3.5C1-1 9.5-1 9 4C8.5 7 3 10 .5 14H9.5",
    "M.5 2C3-1 9-.5 8.5 3.5Q8 6.5 4 6.5C11 6.5 10 14 4.5 14Q2 14 .3 12",
    "M7.5 14V0L0 10H10",
    "M8.5 0H2L1 6.5C5 4 9.3 5.5 9.3 9.5C9.3 14.5 3 15 .5 12.3",
    "M8 .5C3-1 .5 4 .5 9.6a4.4 4.4 0 0 0 8.8 0a4.4 4.4 0 0 0-8.8 0",
    "M0 0H9.5L3.5 14",
    "M5 6.4a3.7 3.2 0 0 1 0-6.4a3.7 3.2 0 0 1 0 6.4a4.4 3.8 0 0 0 0 7.6a4.4 3.8 0 0 0 0-7.6",
    "M1.8 13.5C7 15 9.3 10 9.3 4.4a4.4 4.4 0 0 0-8.8 0a4.4 4.4 0 0 0 8.8 0",
)


def _spots(layout: str) -> list[tuple[str, float, float]]:
    rows = (row.split() for row in layout.split(","))
    return [(_INKS[spot[0]], float(spot[1:]), float(y)) for y, *spots in rows for spot in spots]


def _dot(ink: str, x: float, y: float, radius: float) -> str:
    ring = tag("circle", cx=x, cy=y, r=radius * 0.52, stroke=_IVORY, stroke_width=radius * 0.2)
    return tag("g", tag("circle", cx=x, cy=y, r=radius), ring, fill=ink)


def _rosette() -> str:
    """The one of dots."""
    petals = (
        tag("ellipse", cy=-16.5, rx=2.4, ry=3.6, transform=f"rotate({30 * n})") for n in range(12)
    )
    return placed(
        tag("circle", r=23, fill=_GREEN),
        tag("g", *petals, tag("circle", r=11.5), fill=_IVORY),
        _dot(_RED, 0, 0, 9.8),
        x=30,
        y=39.5,
    )


def _dots(number: int) -> str:
    if number == 1:
        return _rosette()
    radius, layout = _DOTS[number - 2]
    return "".join(_dot(*spot, radius) for spot in _spots(layout))


def _stick(ink: str, x: float, y: float, length: float, lean: float = 0) -> str:
    """A cane with a joint at each end and one in the middle."""
    half = length / 2 - 1.5
    groove = f"v{half - 5:g}"
    return tag(
        "g",
        tag("path", d=f"M0 {-half:g}V{half:g}", stroke_width=6.4, stroke_linecap="butt"),
        tag("path", d=f"M-3 {-half:g}h6M-3 0h6M-3 {half:g}h6", stroke_width=3.4),
        tag("path", d=f"M0 {2.5 - half:g}{groove}M0 2.5{groove}", stroke=_IVORY, stroke_width=1.4),
        stroke=ink,
        stroke_linecap="round",
        transform=f"translate({x:g} {y:g}) rotate({lean:g})",
    )


def _eight_sticks() -> str:
    """A W above an M."""
    return "".join(
        placed(_stick(_GREEN, 0, 0, 33, lean), x=30 + side * out, y=39.5 + row * 17, scale=0.84)
        for row in (-1, 1)
        for side in (-1, 1)
        for out, lean in ((19.5, side * row * -9), (7.5, side * row * 21))
    )


def _bird() -> str:
    """The one of bamboo, by custom a bird on a cane."""

    def line(d: str, ink: str, width: float) -> str:
        return tag("path", d=d, fill="none", stroke=ink, stroke_width=width, stroke_linecap="round")

    return "".join(
        (
            _stick(_GREEN, 21, 62, 27, 80),
            line("M23 48l-3 11.5M28 49l-1 9.5", _RED, 1.6),
            tag("path", d="M34 45Q35 62 41 74Q45 60 39 44z", fill=_BLUE),
            tag("path", d="M36 44Q42 60 51 70Q51 55 40 42z", fill=_RED),
            tag("path", d="M37 43Q46 53 56 57Q52 45 39 39z", fill=_GREEN),
            tag("path", d="M20 15Q19 8 25 5Q25 9 24 11Q28 7 33 9Q29 14 24 16z", fill=_RED),
            tag("path", d="M15 18L6 22L15 24z", fill=_RED),
            tag(
                "path",
                d="M14 21C14 11 28 11 28 21C28 27 39 30 43 46C32 53 14 50 13 36C13 30 16 27 14 21z",
                fill=_GREEN,
            ),
            tag(
                "path",
                d="M21 32Q33 27 41 44Q24 46 21 32z",
                fill=_BLUE,
                stroke=_IVORY,
                stroke_width=1.3,
            ),
            line("M26 34.5l8 6.5", _IVORY, 1),
            tag("circle", cx=20, cy=19.5, r=1.9, fill="#121110", stroke=_IVORY, stroke_width=1.4),
        )
    )


def _bamboo(number: int) -> str:
    if number == 1:
        return _bird()
    if number == 8:
        return _eight_sticks()
    length, layout = _STICKS[number]
    return "".join(_stick(*spot, length) for spot in _spots(layout))


def _characters(number: int, arabic: bool) -> str:
    ink = "#17233f"
    place = "matrix(.3 0 0 .29 24.5 5.5)" if arabic else "matrix(.37 0 0 .29 11.5 5.5)"
    parts = [
        tag("path", d=written(NUMERALS[number - 1]), fill=ink, transform=place),
        tag("path", d=written(TEN_THOUSAND), fill=_RED, transform="matrix(.42 0 0 .37 9 37)"),
    ]
    if arabic:
        line = {"stroke": _BLUE, "stroke_linecap": "round", "stroke_linejoin": "round"}
        digit = tag("path", d=_DIGITS[number - 1], fill="none", stroke_width=2.2, **line)
        parts.append(placed(digit, x=7, y=9, scale=1.35, class_="pw-numeral"))
    return "".join(parts)


def _slab(top: str, side: str) -> str:
    return tag(
        "g",
        tag("rect", x=0.75, y=8, width=WIDTH - 1.5, height=HEIGHT - 8.75, rx=7, fill=side),
        tag("rect", x=0.75, y=0.75, width=WIDTH - 1.5, height=77.5, rx=7, fill=top),
        stroke=_EDGE,
        stroke_width=1.2,
    )


@cached
def face(suit: int, number: int, arabic: bool) -> str:
    """A tile lying face up. With `arabic`, one of characters has its number in the corner too."""
    art = _characters(number, arabic) if suit == 2 else (_bamboo, _dots)[suit](number)
    return _slab(_IVORY, _JADE) + art


def back() -> str:
    """A tile lying face down."""
    return _slab(_JADE, _IVORY)


def cover(**style: str) -> str:
    """A shape to lay over a tile, to tint or frame it."""
    return tag("rect", x=1, y=1, width=WIDTH - 2, height=HEIGHT - 2, rx=7, **style)
