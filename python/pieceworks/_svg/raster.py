"""Pictures as pixels, and as files."""

import io
import os
import re
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .._errors import LimitError, PieceworksError
from .._extras import require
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
_FOREIGN = re.compile("[^\0-\u052f\u2010-\u2026]")  # past Latin, Greek and Cyrillic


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


def png(picture: str, zoom: float = 1) -> bytes:
    resvg = require("resvg_py", "images")
    width, height = (side * zoom for side in _size(picture))
    if not 1 <= min(width, height) <= max(width, height) <= MOST_PIXELS:
        raise LimitError(
            f"an image has 1 to {MOST_PIXELS} pixels on a side, not {width:g} by {height:g}: "
            "give the picture another size="
        )
    fonts = _fonts()
    data = resvg.svg_to_bytes(
        svg_string=_FONT_SIZE.sub(lambda m: f"{m[1]}{float(m[2]) * _FONT_SCALE:g}", picture),
        zoom=zoom,
        font_files=fonts,
        sans_serif_family=_FONT,
        style_sheet=f'text {{ font-family: "{_FONT}", Helvetica, Arial }}',
        skip_system_fonts=bool(fonts) and not _FOREIGN.search(picture),
    )
    return bytes(data)


def image(picture: str, zoom: float = 1) -> "Image":
    pillow = require("PIL.Image", "images")
    pixels: Image = pillow.open(io.BytesIO(png(picture, zoom))).convert("RGBA")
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
