"""The chess pieces, each drawn in a box of 100 by 100."""

from typing import NamedTuple

from .markup import label, tag


class _Palette(NamedTuple):
    body: str
    outline: str
    detail: str


_WHITE = _Palette("#fffdf7", "#1d1b1a", "#1d1b1a")
_BLACK = _Palette("#33302e", "#121110", "#e9e4da")


class _Shape(NamedTuple):
    parts: tuple[str, ...]  # filled and outlined, back to front
    marks: str = ""  # lines on both colours
    highlights: str = ""  # lines that part Black's shapes, where an outline would not show


def _ball(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius:g} {y}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"


def _band(top: float, width: float, height: float) -> str:
    """A centred bar with round ends."""
    arc, straight = f"a{height / 2} {height / 2} 0 0 1 0", width - height
    return f"M{50 - straight / 2:g} {top}h{straight:g}{arc} {height}h{-straight:g}{arc} {-height}z"


def _foot(width: float) -> str:
    return f"M{50 - width / 2:g} 89v-3q0-8 8-8h{width - 16}q8 0 8 8v3z"


_SHAPES = {
    "p": _Shape(
        (
            "M43 49C43 62 40 71 33 78H67C60 71 57 62 57 49z",
            _ball(50, 32.5, 12),
            _band(43, 30, 7),
            _foot(48),
        ),
        highlights="M43 50h14M37 78h26",
    ),
    "n": _Shape(
        (
            "M30 78C30 66 37 61 43 55C46 52 48 49 48 45C44 50 39 51 35 53C32 55 31 60 27 61"
            "C22 62 14 58 14 52C14 48 19 44 23 38C26 33 27 28 34 23L34 11L44 19L50 10L54 20"
            "C73 24 81 46 74 78z",
            _foot(58),
        ),
        marks="M33.5 35.5l3.5-2.5M20.5 51.5l1-1.5M56 28.5C67 35 71 50 67.5 70",
        highlights="M33 78h38",
    ),
    "b": _Shape(
        (
            "M42 64C42 71 38 75 32 78H68C62 75 58 71 58 64z",
            "M50 19C40 26 31.5 36 31.5 46C31.5 52 35 57 39 60H61C65 57 68.5 52 68.5 46"
            "C68.5 40 65.5 34 61.5 29.5L53 44L48 41L56.5 24.5Q53.5 21.5 50 19z",
            _ball(50, 14.5, 5),
            _band(59, 34, 7),
            _foot(56),
        ),
        highlights="M40 59h20M43 66h14M34 78h32",
    ),
    "r": _Shape(
        (
            "M35 40L32.5 71H67.5L65 40z",
            "M26 16h11v9h7.5v-9h11v9H63v-9h11v18l-8 7H34l-8-7z",
            _band(70, 46, 8),
            _foot(58),
        ),
        marks="M31 33.5h38",
        highlights="M38 41h24M36 70h28M31 78h38",
    ),
    "q": _Shape(
        (
            "M29 70L14 31L31 47L30.5 21L42 43L50 17L58 43L69.5 21L69 47L86 31L71 70z",
            _ball(13.5, 28.5, 4.8) + _ball(30, 18.5, 4.8) + _ball(50, 14.5, 4.8),
            _ball(70, 18.5, 4.8) + _ball(86.5, 28.5, 4.8),
            _band(70, 48, 8),
            _foot(60),
        ),
        marks="M32 62Q50 56.5 68 62",
        highlights="M34 70h32M30 78h40",
    ),
    "k": _Shape(
        (
            "M46.5 7h7v6.5h7v7h-7V32h-7V20.5h-7v-7h7z",
            "M30 70C27 61 15 56 15 45C15 37 21 33 28 33C37 33 45 39 50 47"
            "C55 39 63 33 72 33C79 33 85 37 85 45C85 56 73 61 70 70z",
            "M45 70C45 56 40 47 40 39C40 32 44 28 50 28C56 28 60 32 60 39C60 47 55 56 55 70z",
            _band(70, 48, 8),
            _foot(60),
        ),
        highlights="M34 70h32M30 78h40M40 40C40 47 45 56 45 70M60 40C60 47 55 56 55 70",
    ),
}
_TOKEN = _Shape((_ball(50, 52, 35),), marks=_ball(50, 52, 28.5))


def _draw(shape: _Shape, white: bool, halo: bool) -> str:
    palette = _WHITE if white else _BLACK
    lines = shape.marks + ("" if white else shape.highlights)
    return tag(
        "g",
        tag("path", d="".join(shape.parts), stroke="#e9e4da", stroke_width=6) if halo else "",
        *(tag("path", d=part) for part in shape.parts),
        tag("path", d=lines, fill="none", stroke=palette.detail, stroke_width=2.4) if lines else "",
        fill=palette.body,
        stroke=palette.outline,
        stroke_width=3,
        stroke_linejoin="round",
        stroke_linecap="round",
    )


def figure(letter: str, white: bool, halo: bool = False) -> str:
    """A standard piece. The `halo` keeps its outline visible on a dark page."""
    return _draw(_SHAPES[letter], white, halo)


def token(letter: str, white: bool, halo: bool = False) -> str:
    """The lettered disc that stands for a custom piece."""
    ink = (_WHITE if white else _BLACK).detail
    return _draw(_TOKEN, white, halo) + label(letter.upper(), 50, 52, 38, ink, font_weight="bold")
