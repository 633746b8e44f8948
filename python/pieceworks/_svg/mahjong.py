"""Pictures of tiles, hands and tables."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from .._core.mahjong import Hand, Meld, Table, Tile
from ..mahjong._text import tile_name
from ..mahjong._types import Observation, Seat, Suit
from . import markup, options, tile_art
from .markup import INK, PAPER, Box, Svg, label, placed, tag
from .tile_art import HEIGHT, WIDTH

TABLE_SIZE = 720

_GAP = 24  # between the groups of a row
_PIXELS_A_UNIT = 0.7
_CLOTH, _GOLD = "#1f4d3f", "#ffd75e"
_PAD, _LINE = 24, 40
_DISCARD_SCALE, _DISCARDS_A_ROW = 0.7, 25
_TABLE_WIDTH = 18 * WIDTH + 5 * _GAP + 2 * _PAD  # four kongs, one tile and the tile drawn


def _tile(tile: Tile | None, numerals: bool, void: Suit | None = None, marked: bool = False) -> str:
    """A tile, face down if it is None, and greyed if it is of the void suit."""
    if tile is None:
        return tag("g", tile_art.back(), class_="pw-back")
    parts = [markup.title(tile_name(tile)), tile_art.face(tile.suit, tile.number, numerals)]
    if tile.suit == void:
        parts.append(tile_art.cover(class_="pw-void", fill="#777", opacity="0.35"))
    if marked:
        parts.append(tile_art.cover(class_="pw-mark", fill="none", stroke=_GOLD, stroke_width="7"))
    return tag("g", *parts, class_="pw-tile", data_tile=str(tile))


def _melds(melds: Iterable[Meld], numerals: bool, added: Tile | None = None) -> list[list[str]]:
    """A concealed kong has its outer tiles face down. A tile being `added` lies by its pung."""
    groups = []
    for meld in melds:
        tiles = [None if meld.concealed and n in (0, 3) else t for n, t in enumerate(meld.tiles)]
        groups.append([_tile(tile, numerals) for tile in tiles])
        if added is not None and not meld.is_kong and meld.tile.kind == added.kind:
            groups[-1].append(_tile(added, numerals, marked=True))
    return groups


def _row(groups: Iterable[list[str]]) -> tuple[str, list[int]]:
    """Groups of tiles side by side, and where each tile begins."""
    drawn, lefts, x = [], [], 0
    for group in filter(None, groups):
        for tile in group:
            drawn.append(placed(tile, x=x))
            lefts.append(x)
            x += WIDTH
        x += _GAP
    return "".join(drawn), lefts


def _finish(drawing: str, width: float, height: float, size: object, name: str) -> Svg:
    size = width * _PIXELS_A_UNIT if size is None else size
    return markup.document(drawing, width=width, height=height, size=size, name=name)


@options.checked_as("Tile.svg")
def tile_svg(tile: Tile, *, size: object = None, numerals: object = False) -> Svg:
    drawing = _tile(tile, options.flag("numerals", numerals))
    return _finish(drawing, WIDTH, HEIGHT, size, tile_name(tile))


@options.checked_as("Hand.svg")
def hand_svg(
    hand: Hand, *, size: object = None, caption: object = None, numerals: object = False
) -> Svg:
    numerals = options.flag("numerals", numerals)
    standing = [_tile(tile, numerals, hand.void) for tile in hand.tiles]
    drawing, lefts = _row([standing, *_melds(hand.melds, numerals)])
    width = lefts[-1] + WIDTH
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


def state_of_play(table: Table, viewer: int | None, picked: int = 0) -> str:
    """Where play stands. A viewer is not told who is weighing a claim, or whether anyone is."""
    if table.player is None:
        return "The deal is over."
    view = table.observe(table.player if viewer is None else viewer)
    who = f"Seat {view.seat} is to" if viewer is None else "You are to"
    offered = ""
    if (offer := view.offer) is not None:
        source = "You" if offer.seat == viewer else f"Seat {offer.seat}"
        deed = "added the {} to a pung" if offer.robbing else "discarded the {}"
        offered = f"{source} {deed.format(tile_name(offer.tile))}."
    match view.phase:
        case "give":
            return f"{who} give three tiles of one suit: {3 - len(view.given) - picked} to go."
        case "void":
            return f"{who} choose a void suit."
        case "turn":
            return f"{who} play."
        case "claim":
            return f"{offered} {who} claim it or pass."
    choosing = {"give": "tiles to give", "void": "void suits"}.get(table.phase)
    return offered or (
        f"The others are choosing {choosing}." if choosing else f"Seat {table.player} is to play."
    )


def _heading(table: Table, number: int, void: Suit | None, is_you: bool) -> str:
    facts = [f"Seat {number}" + " (you)" * is_you]
    if table.players:
        facts += markup.wrap(table.players[number], 10, 1)
    if number == table.dealer:
        facts.append("dealer")
    if void is not None:
        facts.append(f"void in {void.name.lower()}")
    wins = [win for win in table.wins if win.seat == number]
    if len(wins) > 1:
        facts.append(f"won {len(wins)} times")
    elif wins:
        source = "by self-draw" if wins[0].source is None else f"from seat {wins[0].source}"
        facts.append(f"won {source} with {wins[0].score.fan} fan")
    return " · ".join(facts)


def _standing(seat: Seat, own: Observation | None, won: Tile | None) -> list[list[Tile | None]]:
    """A seat's standing tiles and, set apart, the one that it has just drawn or won on."""
    if own is None:
        return [[None] * (seat.tile_count - (won is not None)), [] if won is None else [won]]
    tiles = list(own.hand.tiles)
    if (latest := own.drawn if won is None else won) is None:
        return [[*tiles], []]
    tiles.remove(next(tile for tile in tiles if tile.kind == latest.kind))
    return [[*tiles], [latest]]


def _given_places(tiles: Iterable[Tile | None], given: Iterable[Tile]) -> set[int]:
    """Where in a hand the tiles are that it has chosen to give."""
    kinds = [None if tile is None else tile.kind for tile in tiles]
    places = set()
    for tile in given:
        places.add(place := kinds.index(tile.kind))
        kinds[place] = None
    return places


class TableSheet(NamedTuple):
    """A table's picture, and where each of the viewer's standing tiles is in it."""

    drawing: str
    box: Box
    tiles: list[tuple[Tile, Box]]
    given: set[int]  # the places of those that it has given already

    def finish(self, size: object) -> Svg:
        return _finish(self.drawing, self.box.width, self.box.height, size, "mahjong table")


class _Strip(NamedTuple):
    drawing: str
    height: float
    tiles: list[tuple[Tile, int]]  # those standing and in sight, each with its left edge
    given: set[int]


def _strip(
    table: Table,
    number: int,
    view: Observation,
    *,
    known: bool,
    is_you: bool,
    numerals: bool,
    picked: Collection[int],
) -> _Strip:
    """One seat's part of the table. `known` shows its hand, with the `picked` places marked."""
    seat, is_river = view.seats[number], table.rules.blood_river
    own = table.observe(number) if known else None
    void = seat.void if own is None else own.hand.void
    # Who is being asked shows who can claim a tile, which the other seats must not learn.
    acting = known and table.player == number
    heading = _heading(table, number, void, is_you) + (" · to act" if acting else "")
    ink = _GOLD if acting else PAPER
    won = None if is_river else seat.winning_tile
    held, apart = _standing(seat, own, won)
    given = _given_places(held + apart, own.given if own and table.phase == "give" else ())
    marked = {*given, *picked, *([] if won is None else [len(held)])}
    tiles = [_tile(tile, numerals, void, n in marked) for n, tile in enumerate(held + apart)]
    offer = view.offer if view.offer and view.offer.seat == number else None
    added = offer.tile if offer and offer.robbing else None
    hand, lefts = _row(
        [tiles[: len(held)], tiles[len(held) :], *_melds(seat.melds, numerals, added)]
    )
    score = f"{seat.score:+}" if seat.score else "0"
    parts = [
        label(heading, 0, _LINE / 2, 24, ink, "start"),
        label(score, _TABLE_WIDTH - 2 * _PAD, _LINE / 2, 24, ink, "end"),
        placed(hand, y=_LINE),
    ]
    offered = offer.tile if offer and not offer.robbing else None
    last = len(seat.discards) - 1
    discards = [
        _tile(tile, numerals, marked=n == last and tile == offered)
        for n, tile in enumerate(seat.discards)
    ]
    # In blood river, winning tiles are set aside.
    wins = [win for win in table.wins if is_river and win.seat == number]
    aside = [_tile(win.tile, numerals, marked=True) for win in wins]
    height = _LINE + HEIGHT + 10.0
    for name, tiles, least in (("pw-discards", discards, 1), ("pw-wins", aside, 0)):
        # A row of discards has its room from the start, so that the hands stay where they are.
        for start in range(0, max(len(tiles), least), _DISCARDS_A_ROW):
            row, _ = _row([tiles[start : start + _DISCARDS_A_ROW]])
            parts.append(placed(row, y=height, scale=_DISCARD_SCALE, class_=name))
            height += HEIGHT * _DISCARD_SCALE + 6
    shown = [(t, left) for t, left in zip(held + apart, lefts, strict=False) if t is not None]
    return _Strip(tag("g", *parts, class_="pw-seat"), height + 8, shown, given)


def table_sheet(
    table: Table,
    viewer: int | None,
    *,
    numerals: bool,
    is_open: bool = False,
    first: int = 0,
    picked: Collection[int] = (),
) -> TableSheet:
    """What `viewer` knows, or everything if it is None or `is_open`. Seat `first` is at the top.

    `picked` are the places in the viewer's hand of tiles that it is about to give.
    """
    asker = None if is_open else viewer
    view = table.observe((table.player or 0) if asker is None else asker)
    parts = [
        label(
            state_of_play(table, asker, len(picked)),
            _PAD,
            30,
            24,
            PAPER,
            "start",
            font_weight="bold",
        ),
        label(f"{view.tiles_left} in the wall", _TABLE_WIDTH - _PAD, 30, 24, PAPER, "end"),
    ]
    y, tiles, given = 58.0, [], set[int]()
    for number in ((first + n) % len(view.seats) for n in range(len(view.seats))):
        known, is_you = asker in (None, number), number == viewer
        own = picked if is_you else ()
        strip = _strip(
            table, number, view, known=known, is_you=is_you, numerals=numerals, picked=own
        )
        if is_you:
            given = strip.given
            band = {"width": _TABLE_WIDTH, "height": strip.height, "opacity": 0.08}
            parts.append(tag("rect", y=y, fill=PAPER, class_="pw-own", **band))
            tiles = [(tile, Box(_PAD + x, y + _LINE, WIDTH, HEIGHT)) for tile, x in strip.tiles]
        rule = tag("path", d=f"M0 0H{_TABLE_WIDTH - 2 * _PAD}", stroke=PAPER, opacity=0.3)
        parts.append(placed(rule, strip.drawing, x=_PAD, y=y))
        y += strip.height
    cloth = tag("rect", width=_TABLE_WIDTH, height=y + 6, rx=12, fill=_CLOTH)
    return TableSheet(cloth + "".join(parts), Box(0, 0, _TABLE_WIDTH, y + 6), tiles, given)


@options.checked_as("Table.svg")
def table_svg(
    table: Table, *, seat: object = None, size: object = None, numerals: object = False
) -> Svg:
    viewer = None if seat is None else options.whole("seat", seat, len(table.seats) - 1)
    sheet = table_sheet(table, viewer, numerals=options.flag("numerals", numerals))
    return sheet.finish(TABLE_SIZE if size is None else size)
