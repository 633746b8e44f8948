"""Pictures as pixels, and as files."""

import io
import os
import re
from html import escape, unescape
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .._cached import cached
from .._errors import LimitError, PieceworksError
from .._extras import require
from .._warn import warn
from . import options

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from PIL.Image import Image

MOST_PIXELS = 8192  # on a side
_PLOT_DPI = 300
_PLOT_PIXELS = 2400
_SIZE = re.compile(r'<svg [^>]*? width="([^"]+)" height="([^"]+)"')
_FONT_SIZE = re.compile(r'(<text [^>]*font-size=")([^"]+)')
_FONT = "DejaVu Sans"
_FONT_SCALE = 0.88  # it is that much wider than the fonts that pictures are laid out for
_TEXT = re.compile(r"<text [^>]*>([^<]*)")
_NO_CHARACTER = "\U0010ffff"
_CELL, _COLUMNS = 48, 32  # of the sheet on which characters are tried
_IN_SYSTEM_FONTS: set[str] = set()  # the characters that were found there


def _fonts() -> list[str]:
    """Those that come with Matplotlib, since a server may have none of its own."""
    spec = find_spec("matplotlib") or require("matplotlib", "images").__spec__
    assert spec is not None and spec.origin is not None
    folder = os.path.join(os.path.dirname(spec.origin), "mpl-data", "fonts", "ttf")
    names = (f"DejaVuSans{style}.ttf" for style in ("", "-Bold", "-Oblique"))
    return [path for name in names if os.path.exists(path := os.path.join(folder, name))]


def _size(picture: str) -> tuple[float, float]:
    found = _SIZE.match(picture)
    assert found is not None
    return float(found[1]), float(found[2])


def _render(picture: str, zoom: float, *, with_system: bool) -> bytes:
    fonts = _fonts()
    data = require("resvg_py", "images").svg_to_bytes(
        svg_string=picture,
        zoom=zoom,
        font_files=fonts,
        sans_serif_family=_FONT,
        style_sheet=f'text {{ font-family: "{_FONT}", Helvetica, Arial }}',
        skip_system_fonts=bool(fonts) and not with_system,
    )
    return bytes(data)


def _lacking(characters: str, *, with_system: bool) -> str:
    """Those that come out as the same empty box as a character that no font has."""
    if not characters:
        return ""
    tried = _NO_CHARACTER + characters
    corners = [(n % _COLUMNS * _CELL, n // _COLUMNS * _CELL) for n in range(len(tried))]
    texts = "".join(
        f'<text x="{x + 12}" y="{y + 32}" font-size="20">{escape(character)}</text>'
        for character, (x, y) in zip(tried, corners, strict=True)
    )
    size = f'width="{_COLUMNS * _CELL}" height="{corners[-1][1] + _CELL}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{texts}</svg>'
    data = _render(svg, 1, with_system=with_system)
    sheet = require("PIL.Image", "images").open(io.BytesIO(data))
    box, *cells = (sheet.crop((x, y, x + _CELL, y + _CELL)).tobytes() for x, y in corners)
    return "".join(one for one, cell in zip(characters, cells, strict=True) if cell == box)


@cached
def _foreign(characters: str) -> str:
    """Those that need the system's fonts, which can be slow to load."""
    return _lacking(characters, with_system=False)


def _missing(foreign: str) -> str:
    """Those that no font has. They are tried again each time, since a font may be installed."""
    untried = "".join(one for one in foreign if one not in _IN_SYSTEM_FONTS)
    missing = _lacking(untried, with_system=True)
    _IN_SYSTEM_FONTS.update(set(untried) - set(missing))
    return missing


def png(picture: str, zoom: float = 1, *, warns: bool = True) -> bytes:
    require("resvg_py", "images")
    width, height = (side * zoom for side in _size(picture))
    if not 1 <= min(width, height) <= max(width, height) <= MOST_PIXELS:
        raise LimitError(
            f"an image has 1 to {MOST_PIXELS} pixels on a side, not {width:g} by {height:g}: "
            "give the picture another size="
        )
    written = dict.fromkeys(unescape("".join(_TEXT.findall(picture))))
    foreign = _foreign("".join(one for one in written if one > "~"))
    if warns and (missing := _missing(foreign)):
        warn(
            f"no font on this system has {missing!r}, so the image has empty boxes there: install "
            "one that does, such as Noto Sans CJK for Chinese, or give another caption="
        )
    fitted = _FONT_SIZE.sub(lambda m: f"{m[1]}{float(m[2]) * _FONT_SCALE:g}", picture)
    return _render(fitted, zoom, with_system=bool(foreign))


def image(picture: str, zoom: float = 1, *, warns: bool = True) -> "Image":
    pillow = require("PIL.Image", "images")
    pixels: Image = pillow.open(io.BytesIO(png(picture, zoom, warns=warns))).convert("RGBA")
    return pixels


def plot(picture: str, ax: "Axes | None") -> "Axes":
    require("resvg_py", "images")
    width, height = _size(picture)
    kind: type[Axes] = require("matplotlib.axes", "images").Axes
    if ax is None:
        pyplot = require("matplotlib.pyplot", "images")
        ax = pyplot.figure(figsize=(width / 100, height / 100)).add_axes((0, 0, 1, 1))
    if not isinstance(ax, kind):
        raise options.wrong_type("ax", "one Matplotlib Axes", ax)
    # Enough pixels for print at the size of the axes, and no more, so that a large grid is cheap.
    dots = _PLOT_DPI / ax.figure.dpi
    fitting = min(ax.bbox.width / width, ax.bbox.height / height) * dots
    zoom = min(max(fitting, 100 / min(width, height)), _PLOT_PIXELS / max(width, height))
    ax.imshow(image(picture, zoom))
    ax.set_axis_off()
    return ax


def kind_of(path: str | os.PathLike[str], *kinds: str) -> str:
    """Which of these kinds of file a path names."""
    from .._io.paths import expanded, named_format

    kind, compression = named_format(path)
    if kind not in kinds or compression:
        suffixes = " or ".join(f".{kind.lower()}" for kind in kinds)
        raise PieceworksError(f"cannot save to {expanded(path)}: the name must end in {suffixes}")
    return kind


def output(path: str | os.PathLike[str], kind: str) -> Any:
    """A picture can be made again, so it replaces what is there, once it is whole."""
    from .._io.output import derived_output

    return derived_output(path, kind, (), overwrite=True)
