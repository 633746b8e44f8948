"""The sheet that every picture of a board is drawn on."""

from math import atan2, degrees, hypot

from .. import Board, Color, Piece, PieceKind, PieceworksError, Rules, Square
from .._cached import cached
from .._cells import squares_of
from . import markup, options, piece_art, xiangqi
from .geometry import Geometry
from .markup import INK, PAPER, Box, Svg, label, number, placed, tag

SQUARE = 100
LIGHT, DARK = "#efe0c3", "#b48a64"
GREEN, RED, BLUE, YELLOW = "#1b7a3d", "#d1232a", "#1f5fbf", "#f2c200"

_MARGIN = 40
_CAPTION_SIZE, _CAPTION_LEADING, _CAPTION_LINES = 30, 40, 6
_STANDARD = frozenset(getattr(PieceKind, name.upper()) for name in piece_art.STANDARD)


def side_name(color: Color, rules: Rules) -> str:
    return ("Red" if xiangqi.is_played(rules) else "White") if color else "Black"


def piece_name(piece: Piece, rules: Rules | None = None) -> str:
    side = str(piece.color) if rules is None else side_name(piece.color, rules).lower()
    return f"{side} {piece.kind.name}"


@cached
def piece_drawing(piece: Piece, halo: bool = False, is_xiangqi: bool = False) -> str:
    """A kind of the user's own is a lettered disc, whatever it is called, except in xiangqi."""
    kind, is_white = piece.kind, bool(piece.color)
    is_ours = kind in _STANDARD or any(kind in rules.kinds for rules in Rules._built_in())
    if kind.name in xiangqi.NAMES and (is_ours or is_xiangqi):
        return xiangqi.disc(kind.name, is_white)
    if kind.name in piece_art.SHAPES and is_ours:
        return piece_art.figure(kind.name, is_white, halo)
    return piece_art.token(kind.letter, is_white, halo)


def black_below(orientation: object, flipped: object, rules: Rules) -> bool:
    if not isinstance(orientation, str | int):
        raise options.wrong_type("orientation", "a colour", orientation)
    first = side_name(Color.WHITE, rules).lower()
    if str(orientation).lower() == first:
        orientation = Color.WHITE
    try:
        color = Color(orientation)  # type: ignore[arg-type]  # it reads names too
    except ValueError:
        raise PieceworksError(
            f"orientation must be {first} or black, not {orientation!r}"
        ) from None
    return (color == Color.BLACK) != options.flag("flipped", flipped)


def _paint(color: str, opacity: float) -> dict[str, str]:
    """Fill attributes. Converters for print do not read `#rrggbbaa`, so its alpha is split off."""
    if color.startswith("#") and len(color) == 9:
        color, opacity = color[:7], int(color[7:], 16) / 255
    return {"fill": color, "fill_opacity": number(opacity)}


class Diagram:
    """A board's picture, built up in layers from the squares to the arrows.

    The board spans 0 to `width` across and `-height` to 0 down: SVG's y is the geometry's, negated.
    In xiangqi a square is the patch around a point where lines cross.
    """

    def __init__(
        self,
        orientation: object = "white",
        flipped: object = False,
        coordinates: object = True,
        rules: Rules | None = None,
    ) -> None:
        self.rules = Rules() if rules is None else rules
        self.is_xiangqi = xiangqi.is_played(self.rules)
        self._files, self._ranks = size = self.rules.size
        self.width, self.height = self._files * SQUARE, self._ranks * SQUARE
        turned = black_below(orientation, flipped, self.rules)
        self.geometry = Geometry(SQUARE, (SQUARE / 2, SQUARE / 2), turned, size=size)
        self.squares = squares_of(size)
        self._margin = _MARGIN if options.flag("coordinates", coordinates) else 0
        self._layers: list[str] = []
        self._height_below = 0.0  # of what is drawn below the board
        self._height_above = 0.0
        self.pockets: dict[Piece, Box] = {}  # where each piece in a pocket is drawn

    def at(self, square: Square) -> tuple[float, float]:
        """The middle of `square`, in the picture."""
        x, y = self.geometry.center(square)
        return x, -y

    def box(self, square: Square) -> Box:
        x, y = self.at(square)
        return Box(x - SQUARE / 2, y - SQUARE / 2, SQUARE, SQUARE)

    @property
    def sheet(self) -> Box:
        """The whole picture, as it is so far."""
        margin = self._margin
        top = -self.height - margin - self._height_above
        height = self._height_above + self.height + 2 * margin + self._height_below
        return Box(-margin, top, self.width + 2 * margin, height)

    @property
    def drawing(self) -> str:
        """What has been added, to be laid over another picture of the same board."""
        return "".join(self._layers)

    def add(self, *drawings: str) -> None:
        self._layers += drawings

    def fill(
        self, square: Square, color: str, role: str, opacity: float = 1, tip: str = ""
    ) -> None:
        box = self.box(square)
        self.add(
            tag(
                "rect",
                *([markup.title(tip)] if tip else []),
                x=box.left,
                y=box.top,
                width=SQUARE,
                height=SQUARE,
                shape_rendering="crispEdges",
                class_=f"pw-{role}",
                data_square=square.name,
                **_paint(color, opacity),
            )
        )

    def chequer(self) -> None:
        for square in self.squares:
            color = LIGHT if (square.file + square.rank) % 2 else DARK
            self.fill(square, xiangqi.WOOD if self.is_xiangqi else color, "square")
        if self.is_xiangqi:
            self.add(xiangqi.lines(self._files, self._ranks))

    def tint(self, square: Square) -> None:
        """Mark an end of the last move."""
        self.fill(square, "#b9c42c" if self.is_xiangqi else "#e3d43c", "lastmove", 0.55)

    def _circle(self, square: Square, role: str, **style: str | float) -> None:
        x, y = self.at(square)
        self.add(tag("circle", cx=x, cy=y, class_=f"pw-{role}", data_square=square.name, **style))

    def dot(self, square: Square, color: str, role: str) -> None:
        self._circle(square, role, r=15, fill=color, opacity=0.75)

    def ring(self, square: Square, color: str, role: str, **more: str) -> None:
        radius = 49 if self.is_xiangqi else 45  # a disc would hide the smaller
        style = {"fill": "none", "stroke": color, **more}
        self._circle(square, role, r=radius, **style, stroke_width=8, opacity=0.85)

    def line(self, start: Square, end: Square, color: str, role: str) -> None:
        """A dotted line, which no arrow is taken for."""
        (x, y), (to_x, to_y) = self.at(start), self.at(end)
        ends = {"x1": x, "y1": y, "x2": to_x, "y2": to_y}
        dots = {"stroke_width": "12", "stroke_linecap": "round", "stroke_dasharray": "0.1 22"}
        self.add(tag("line", **ends, stroke=color, **dots, class_=f"pw-{role}"))

    def glow(self, square: Square) -> None:
        """Red that fades outward, made of discs because a gradient would need an id."""
        x, y = self.at(square)
        widest = 66 if self.is_xiangqi else 50
        discs = (tag("circle", r=radius) for radius in range(widest, widest - 22, -3))
        glow = tag("g", *discs, fill=RED, fill_opacity=0.2)
        self.add(placed(glow, x=x, y=y, class_="pw-check", data_square=square.name))

    def pieces(self, board: Board, halo: bool = False) -> None:
        for square, piece in sorted(board.piece_map().items()):
            box = self.box(square)
            self.add(
                placed(
                    markup.title(f"{piece_name(piece, self.rules)} on {square.name}"),
                    piece_drawing(piece, halo, self.is_xiangqi),
                    x=box.left,
                    y=box.top,
                    class_="pw-piece",
                    data_square=square.name,
                    data_piece=piece.symbol(),
                )
            )

    def turn(self, color: Color) -> None:
        """A dot in the margin, on the side of the player to move."""
        if self._margin:
            near = bool(color) != self.geometry.flipped
            self.add(
                tag(
                    "circle",
                    markup.title(f"{side_name(color, self.rules)} to move"),
                    cx=self.width + _MARGIN / 2,
                    cy=-14 if near else 14 - self.height,
                    r=10,
                    fill=(RED if self.is_xiangqi else "#fff") if color else INK,
                    stroke=INK,
                    stroke_width=2.5,
                )
            )

    def arrow(self, tail: Square, head: Square, color: str) -> None:
        if tail == head:
            self.ring(head, color, "arrow")
            return
        (x, y), (to_x, to_y) = self.at(tail), self.at(head)
        tip = hypot(to_x - x, to_y - y) - 10
        neck = number(tip - 40)
        angle = number(degrees(atan2(to_y - y, to_x - x)))
        self.add(
            tag(
                "path",
                d=f"M28 -8H{neck}V-24L{number(tip)} 0L{neck} 24V8H28z",
                transform=f"translate({number(x)} {number(y)}) rotate({angle})",
                class_="pw-arrow",
                data_from=tail.name,
                data_to=head.name,
                **_paint(color, 0.8),
            )
        )

    def below(self, *drawings: str, height: float) -> None:
        """Hang `drawings`, whose top is at y = 0, under all that is there."""
        self.add(placed(*drawings, y=self._margin + self._height_below))
        self._height_below += height

    def beside(self, color: Color, *drawings: str, height: float) -> float:
        """Put `drawings`, whose top is at y = 0, on the side of `color`. Returns their new top."""
        if bool(color) != self.geometry.flipped:
            top = self._margin + self._height_below
            self._height_below += height
        else:
            self._height_above += height
            top = -self.height - self._margin / 2 - self._height_above
        self.add(placed(*drawings, y=top))
        return top

    def caption(self, words: object, lines: int = _CAPTION_LINES, **style: str) -> None:
        if words is None:
            return
        words = options.instance("caption", words, str)
        if rows := markup.wrap(words, self.width / _CAPTION_SIZE, lines):
            drawn = (
                label(line, self.width / 2, 24 + n * _CAPTION_LEADING, _CAPTION_SIZE, INK, **style)
                for n, line in enumerate(rows)
            )
            self.below(markup.title(words), *drawn, height=len(rows) * _CAPTION_LEADING + 14)

    def _coordinates(self) -> list[str]:
        labels = []
        for n in range(max(self._files, self._ranks)):
            if n < self._files:
                square = Square.at(n, 0)
                labels.append(label(square.name[0], self.at(square)[0], _MARGIN / 2 - 1, 26, INK))
            if n < self._ranks:
                _, y = self.at(Square.at(0, n))
                labels.append(label(str(n + 1), -_MARGIN / 2, y, 26, INK))
        return labels

    def finish(self, size: object, name: str) -> Svg:
        margin = self._margin
        left, top, width, height = self.sheet
        frame = f"M0 0H{self.width}V-{self.height}H0z"
        return markup.document(
            tag("rect", x=left, y=top, width=width, height=height, rx=margin / 4, fill=PAPER),
            *(self._coordinates() if margin else []),
            *self._layers,
            tag("path", d=frame, fill="none", stroke=INK, stroke_width=2),
            corner=(left, top),
            width=width,
            height=height,
            size=size,
            name=name,
        )
