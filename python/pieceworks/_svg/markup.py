"""Writing SVG text."""

import os
from html import escape
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import east_asian_width

from . import options, raster

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from PIL.Image import Image

FONT = "Helvetica,Arial,sans-serif"
# Text always lies on paper of the picture's own, so it reads on light and dark pages alike.
PAPER, INK = "#f7f3ea", "#33302e"

# XML cannot hold most control characters, even escaped, so they are shown by their symbols.
_STAND_INS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_STAND_INS |= dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD)


class Svg(str):
    """SVG text that shows itself in a notebook. To make pixels it needs the extra `images`."""

    __slots__ = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .svg or a .png file, which replaces any other. A PNG is `size` pixels wide."""
        kind = raster.kind_of(path, "SVG", "PNG")
        data = raster.png(self) if kind == "PNG" else self.encode()
        with raster.output(path, kind) as file:
            file.write(data)

    def to_image(self) -> "Image":
        """The picture as a Pillow image in RGBA, `size` pixels wide."""
        return raster.image(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the picture on Matplotlib's `ax`, or in a new figure, and return the axes."""
        return raster.plot(self, ax)

    def _repr_svg_(self) -> str:
        return str(self)  # marimo would send a subclass to the page as {}

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # a pickle must not name this private class


class Box(NamedTuple):
    """A rectangle in a picture's units."""

    left: float
    top: float
    width: float
    height: float

    def within(self, sheet: "Box") -> list[float]:
        """The same four numbers, as percentages of `sheet`."""
        across, down = 100 / sheet.width, 100 / sheet.height
        left, top = (self.left - sheet.left) * across, (self.top - sheet.top) * down
        return [round(n, 3) for n in (left, top, self.width * across, self.height * down)]


def printable(words: str) -> str:
    """`words`, with a visible stand-in for each character that XML or UTF-8 cannot carry."""
    return words.translate(_STAND_INS)


def number(value: float) -> str:
    """A coordinate, without needless digits."""
    return f"{round(value, 3) + 0.0:.10g}"


def tag(name: str, *children: str, **attributes: str | float | None) -> str:
    """An element around `children`, which are markup. `stroke_width` is written `stroke-width`."""
    written = "".join(
        f" {key.rstrip('_').replace('_', '-')}="
        f'"{escape(printable(value)) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def title(words: str) -> str:
    """A tooltip, which also names its parent to a screen reader."""
    return tag("title", escape(printable(words), quote=False))


def label(
    words: str, x: float, y: float, size: float, fill: str, anchor: str = "middle", **more: str
) -> str:
    """One line of text, centred on `y`."""
    # Many converters ignore `dominant-baseline`, so the baseline is placed by hand.
    return tag(
        "text",
        escape(printable(words), quote=False),
        x=x,
        y=y + 0.35 * size,
        font_size=size,
        fill=fill,
        text_anchor=anchor,
        **more,
    )


def placed(*children: str, x: float = 0, y: float = 0, scale: float = 1, **more: str) -> str:
    """`children`, scaled and then moved."""
    scaling = "" if scale == 1 else f" scale({number(scale)})"
    return tag("g", *children, transform=f"translate({number(x)} {number(y)}){scaling}", **more)


def document(
    *children: str,
    width: float,
    height: float,
    size: object,
    name: str,
    corner: tuple[float, float] = (0, 0),
) -> Svg:
    """A whole picture, drawn in `width` by `height` units and shown `size` pixels wide."""
    pixels = options.positive("size", size)
    return Svg(
        tag(
            "svg",
            title(name),
            *children,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=" ".join(map(number, (*corner, width, height))),
            width=pixels,
            height=pixels * (height / width),
            role="img",
            font_family=FONT,
        )
    )


def _ems(character: str) -> float:
    """A generous guess at a character's width, since the viewer chooses the font."""
    if east_asian_width(character) in "WF" or character in "MWmw@%":
        return 1.0
    if character in " fijlrtI.,:;'!()":
        return 0.34
    return 0.76 if character.isupper() else 0.58


def wrap(words: str, ems: float, most: int) -> list[str]:
    """`words` in at most `most` lines, each `ems` wide. An ellipsis shows where it was cut."""
    lines: list[str] = []
    line, width = "", 0.0
    for character in " ".join(printable(words).split()):
        width += _ems(character)
        if width > ems:
            if len(lines) == most - 1:
                return [*lines, line[:-1] + "…"]
            full, _, line = line.rpartition(" ") if " " in line else (line, "", "")
            lines.append(full)
            width = sum(map(_ems, line + character))
        line += character
    return [*lines, line] if line else lines


def note(words: str, size: object) -> Svg:
    """A picture of a sentence, for when there is nothing else to draw."""
    lines = wrap(words, 27, 6)
    height = 20 * len(lines) + 20
    return document(
        tag("rect", width=440, height=height, rx=5, fill=PAPER),
        *(label(line, 220, 20 + 20 * n, 15, INK) for n, line in enumerate(lines)),
        width=440,
        height=height,
        size=size,
        name=words,
    )
