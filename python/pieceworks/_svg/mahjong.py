"""Pictures of tiles, hands and tables."""

from collections.abc import Iterable

from ..mahjong import Hand, Meld, Observation, Seat, Suit, Table, Tile
from . import markup, options, tile_art
from .markup import INK, PAPER, Svg, label, placed, tag
from .tile_art import HEIGHT, WIDTH

_GAP = 24  # between the groups of a row
_PIXELS_A_UNIT = 0.7
_CLOTH, _GOLD = "#1f4d3f", "#ffd75e"
_PAD, _LINE = 24, 40
_DISCARD_SCALE, _DISCARDS_A_ROW = 0.7, 25
_TABLE_WIDTH = 18 * WIDTH + 5 * _GAP + 2 * _PAD  # four kongs, one tile and the tile drawn


def _name(tile: Tile) -> str:
    return f"{tile.number} of {tile.suit.name.lower()}"


def _tile(tile: Tile | None, void: Suit | None = None, marked: bool = False) -> str:
    """A tile, face down if it is None, and greyed if it is of the void suit."""
    if tile is None:
        return tag("g", tile_art.back(), class_="pw-back")
    parts = [markup.title(_name(tile)), tile_art.face(tile.suit, tile.number)]
    if tile.suit == void:
        parts.append(tile_art.cover(class_="pw-void", fill="#777", opacity="0.35"))
    if marked:
        parts.append(tile_art.cover(class_="pw-mark", fill="none", stroke=_GOLD, stroke_width="7"))
    return tag("g", *parts, class_="pw-tile", data_tile=str(tile))


def _meld(meld: Meld) -> list[str]:
    """A concealed kong has its outer tiles face down."""
    return [_tile(None if meld.concealed and n in (0, 3) else t) for n, t in enumerate(meld.tiles)]


def _row(groups: Iterable[list[str]]) -> tuple[str, float]:
    """Groups of tiles side by side, and their width."""
    drawn, x = [], 0
    for group in filter(None, groups):
        drawn += [placed(tile, x=x + n * WIDTH) for n, tile in enumerate(group)]
        x += len(group) * WIDTH + _GAP
    return "".join(drawn), max(x - _GAP, 0)


def _finish(drawing: str, width: float, height: float, size: object, name: str) -> Svg:
    size = width * _PIXELS_A_UNIT if size is None else size
    return markup.document(drawing, width=width, height=height, size=size, name=name)


def tile_svg(tile: Tile, *, size: object = None) -> Svg:
    return _finish(_tile(tile), WIDTH, HEIGHT, size, _name(tile))


def hand_svg(hand: Hand, *, size: object = None, caption: object = None) -> Svg:
    drawing, width = _row([[_tile(t, hand.void) for t in hand.tiles], *map(_meld, hand.melds)])
    words = "" if caption is None else options.instance("caption", caption, str)
    lines = markup.wrap(words, width / 22, 6)
    below = len(lines) * 30 + 16 if lines else 0
    if lines:
        drawing += placed(
            markup.title(words),
            tag("rect", width=width, height=below - 6, rx=7, fill=PAPER),
            *(label(line, width / 2, 20 + 30 * n, 22, INK) for n, line in enumerate(lines)),
            y=HEIGHT + 6,
        )
    return _finish(drawing, width, HEIGHT + below, size, str(hand))


def _heading(table: Table, number: int, seat: Seat) -> str:
    facts = [f"Seat {number}"]
    if number == table.dealer:
        facts.append("dealer")
    if seat.void is not None:
        facts.append(f"void in {seat.void.name.lower()}")
    wins = [win for win in table.wins if win.seat == number]
    if len(wins) > 1:
        facts.append(f"won {len(wins)} times")
    elif wins:
        source = "by self-draw" if wins[0].source is None else f"from seat {wins[0].source}"
        facts.append(f"won {source} with {wins[0].score.fan} fan")
    return " · ".join(facts)


def _standing(seat: Seat, own: Observation | None, *, has_left: bool) -> list[list[str]]:
    """A seat's standing tiles and, set apart, the one that it has just drawn or won on."""
    won = seat.winning_tile if has_left else None
    if own is None:
        hidden = [_tile(None)] * (seat.tile_count - (won is not None))
        return [hidden, [] if won is None else [_tile(won, marked=True)]]
    tiles, void = list(own.hand.tiles), own.hand.void
    apart = []
    if (latest := own.drawn if won is None else won) is not None:
        tiles.remove(next(tile for tile in tiles if tile.kind == latest.kind))
        apart = [_tile(latest, void, marked=won is not None)]
    return [[_tile(tile, void) for tile in tiles], apart]


def _seat(table: Table, number: int, view: Observation, viewer: int | None) -> tuple[str, float]:
    """One seat's strip of the table, and its height."""
    seat = view.seats[number]
    known = viewer in (None, number)
    # Who is being asked shows who can claim a tile, which the other seats must not learn.
    acting = known and table.player == number
    heading = _heading(table, number, seat) + (" · to act" if acting else "")
    ink = _GOLD if acting else PAPER
    is_river = table.rules.blood_river
    own = table.observe(number) if known else None
    standing = _standing(seat, own, has_left=seat.has_won and not is_river)
    parts = [
        label(heading, 0, _LINE / 2, 24, ink, "start"),
        label(
            f"{seat.score:+}" if seat.score else "0", _TABLE_WIDTH - 2 * _PAD, 20, 24, ink, "end"
        ),
        placed(_row([*standing, *map(_meld, seat.melds)])[0], y=_LINE),
    ]
    offer = view.offer
    offered = offer.tile if offer and offer.seat == number and not offer.robbing else None
    last = len(seat.discards) - 1
    discards = [_tile(t, marked=n == last and t == offered) for n, t in enumerate(seat.discards)]
    # In blood river, winning tiles are set aside.
    aside = [_tile(win.tile, marked=True) for win in table.wins if is_river and win.seat == number]
    height = _LINE + HEIGHT + 10.0
    for name, tiles in (("pw-discards", discards), ("pw-wins", aside)):
        for start in range(0, len(tiles), _DISCARDS_A_ROW):
            row, _ = _row([tiles[start : start + _DISCARDS_A_ROW]])
            parts.append(placed(row, y=height, scale=_DISCARD_SCALE, class_=name))
            height += HEIGHT * _DISCARD_SCALE + 6
    return tag("g", *parts, class_="pw-seat"), height + 8


def table_svg(table: Table, *, seat: object = None, size: object = None) -> Svg:
    seats = len(table.seats)
    viewer = None if seat is None else options.whole("seat", seat, seats - 1)
    view = table.observe((table.player or 0) if viewer is None else viewer)
    summary = f"{table.tiles_left} in the wall" + (" · over" if table.is_over() else "")
    if view.offer is not None and view.offer.robbing:
        summary += f" · seat {view.offer.seat} adds the {_name(view.offer.tile)} to a pung"
    parts = [label(summary, _PAD, 30, 24, PAPER, "start", font_weight="bold")]
    y = 58.0
    for number in range(seats):
        strip, height = _seat(table, number, view, viewer)
        rule = tag("path", d=f"M0 0H{_TABLE_WIDTH - 2 * _PAD}", stroke=PAPER, opacity=0.3)
        parts.append(placed(rule, strip, x=_PAD, y=y))
        y += height
    cloth = tag("rect", width=_TABLE_WIDTH, height=y + 6, rx=12, fill=_CLOTH)
    drawing = cloth + "".join(parts)
    return _finish(drawing, _TABLE_WIDTH, y + 6, 720 if size is None else size, "mahjong table")
