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


STANDARD = ("pawn", "knight", "bishop", "rook", "queen", "king")
SHAPES = {
    "pawn": _Shape(
        (
            "M43 49C43 62 40 71 33 78H67C60 71 57 62 57 49z",
            _ball(50, 32.5, 12),
            _band(43, 30, 7),
            _foot(48),
        ),
        highlights="M43 50h14M37 78h26",
    ),
    "knight": _Shape(
        (
            "M30 78C30 66 37 61 43 55C46 52 48 49 48 45C44 50 39 51 35 53C32 55 31 60 27 61"
            "C22 62 14 58 14 52C14 48 19 44 23 38C26 33 27 28 34 23L34 11L44 19L50 10L54 20"
            "C73 24 81 46 74 78z",
            _foot(58),
        ),
        marks="M33.5 35.5l3.5-2.5M20.5 51.5l1-1.5M56 28.5C67 35 71 50 67.5 70",
        highlights="M33 78h38",
    ),
    "bishop": _Shape(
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
    "rook": _Shape(
        (
            "M35 40L32.5 71H67.5L65 40z",
            "M26 16h11v9h7.5v-9h11v9H63v-9h11v18l-8 7H34l-8-7z",
            _band(70, 46, 8),
            _foot(58),
        ),
        marks="M31 33.5h38",
        highlights="M38 41h24M36 70h28M31 78h38",
    ),
    "queen": _Shape(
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
    "king": _Shape(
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
    # A horse that wears a mitre.
    "archbishop": _Shape(
        (
            "M53 10C44 16 37 24 37 32L40 43H67L70 32C70 24 62 16 53 10z",
            _ball(53, 8, 4),
            "M32 78C32 72 40 69 47 60C42 63 38 63 35 65C33 67 32 70 28 71C23 72 16 68 16 63"
            "C16 59 22 55 26 51C29 47 32 44 38 41H68C76 51 78 64 74 78z",
            "M39 38H68a3 3 0 0 1 0 6H39a3 3 0 0 1 0-6z",
            _foot(58),
        ),
        marks="M53.5 21v12M48 26h11M36.5 52.5l3.5-2M22.5 62.5l1-1.5M64 51C68 57 69 64 67.5 71",
        highlights="M40 38h27M40 44h27M35 78h36",
    ),
    # A horse that looks out of a tower.
    "chancellor": _Shape(
        (
            "M36 62C38 55 46 51 49 41C45 45 40 45 37 47C34 48 33 52 30 53C25 54 18 50 18 45"
            "C18 42 22 38 26 33C29 29 30 24 36 20L36 9L45 16L51 8L54 17C70 21 76 40 70 62z",
            "M24 55h12v7h8v-7h12v7h8v-7h12v14l-6 4v6H30v-6l-6-4z",
            _foot(58),
        ),
        marks="M35.5 31l3.5-2.5M24.5 44.5l1-1.5M55 25C62 30 65 38 65 47M30 69h40",
        highlights="M36 56v6h8v-7h12v7h8v-7h6M31 78h38",
    ),
    # Makruk's pieces are turned on a lathe: the met is a small seed, and the khon a tall bud.
    "met": _Shape(
        (
            "M50 27C48 38 45 43 41 48H59C55 43 52 38 50 27z",
            "M41 48C31 51 27 56 27 61C27 68 36 72 42 78H58C64 72 73 68 73 61C73 56 69 51 59 48z",
            _ball(50, 26, 4),
            _foot(44),
        ),
        marks="M33 61H67",
        highlights="M42 48h16M42 78h16",
    ),
    "khon": _Shape(
        (
            "M50 9C47 21 38 25 38 33C38 37 41 40 44 42H56C59 40 62 37 62 33C62 25 53 21 50 9z",
            "M41 47C27 49 21 54 21 59C21 67 35 71 39 78H61C65 71 79 67 79 59C79 54 73 49 59 47z",
            _band(41, 30, 7),
            _foot(56),
        ),
        marks="M27 59H73M43.5 33h13",
        highlights="M43 41h14M40 48h20M39 78h22",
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


def figure(name: str, white: bool, halo: bool = False) -> str:
    """A piece that has a shape. The `halo` keeps its outline visible on a dark page."""
    return _draw(SHAPES[name], white, halo)


def token(letter: str, white: bool, halo: bool = False) -> str:
    """The lettered disc that stands for a custom piece."""
    ink = (_WHITE if white else _BLACK).detail
    return _draw(_TOKEN, white, halo) + label(letter.upper(), 50, 52, 38, ink, font_weight="bold")
