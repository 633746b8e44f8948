"""A table, its events and its results as text."""

from __future__ import annotations

from collections.abc import Iterable

from .._core.mahjong import Meld, Table, Tile
from ._types import Event, Observation, Payment, Win


def name_of(table: Table, seat: int) -> str:
    if not table.players:
        return f"seat {seat}"
    # A terminal would obey some characters.
    shown = (one if one.isprintable() else ascii(one)[1:-1] for one in table.players[seat])
    return f"seat {seat} ({''.join(shown)})"


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"


def tile_name(tile: Tile) -> str:
    return f"{tile.number} of {tile.suit.name.lower()}"


def _tile_text(tile: Tile | None, in_words: bool) -> str:
    return f"the {tile_name(tile)}" if in_words and tile is not None else str(tile)


def _listed(tiles: Iterable[Tile | None]) -> str:
    return " ".join(map(str, tiles))


def _meld(meld: Meld) -> str:
    return f"({meld})" if meld.concealed else f"[{meld}]"


def _standing(own: Observation) -> str:
    """The tiles by suit, and apart from them the one just drawn."""
    tiles = list(own.hand.tiles)
    if own.drawn is not None:
        tiles.remove(own.drawn)
    suits = ["".join(str(t.number) for t in tiles if t.suit == suit) for suit in range(3)]
    groups = [numbers + letter for numbers, letter in zip(suits, "spm", strict=True) if numbers]
    return " ".join(groups + ([] if own.drawn is None else [f"+ {own.drawn}"]))


def _seat(table: Table, number: int, view: Observation, *, is_open: bool) -> list[str]:
    seat, own = view.seats[number], table.observe(number) if is_open else None
    void = seat.void if own is None else own.hand.void
    facts = [f"{name_of(table, number)}: {signed(seat.score)}"]
    if number == table.dealer:
        facts.append("dealer")
    if void is not None:
        facts.append(f"void {'spm'[void]}")
    if won := [win.tile for win in table.wins if win.seat == number]:
        facts.append(f"won on {_listed(won)}")
    standing = f"{seat.tile_count} hidden" if own is None else _standing(own)
    lines = [", ".join(facts), "  hand      " + " ".join([standing, *map(_meld, seat.melds)])]
    if own is not None and own.given and table.phase == "give":
        lines.append(f"  gives     {_listed(own.given)}")
    if seat.discards:
        lines.append(f"  discards  {_listed(seat.discards)}")
    return lines


def table_text(table: Table, viewer: int | None = None) -> str:
    """Every hand, or only what `viewer` knows."""
    view = table.observe((table.player or 0) if viewer is None else viewer)
    state = {
        "give": f"seat {view.seat} to give",
        "void": f"seat {view.seat} to choose a void suit",
        "turn": f"seat {view.seat} to play",
        "claim": f"seat {view.seat} to claim or pass",
        "wait": f"seat {view.seat} is waiting",
        "over": "the deal is over",
    }[view.phase]
    if (offer := view.offer) is not None:
        state += (
            f": {offer.tile} {'added to a pung by' if offer.robbing else 'from'} seat {offer.seat}"
        )
    lines = [f"{view.tiles_left} in the wall, {state}"]
    for number in range(table.mode):
        lines += _seat(table, number, view, is_open=viewer in (None, number))
    return "\n".join(lines)


def event_text(table: Table, event: Event, *, in_words: bool = False) -> str:
    who, tile = name_of(table, event.seat), _tile_text(event.tile, in_words)
    source = "" if event.source is None else f" from seat {event.source}"
    match event.kind:
        case "void" if in_words and event.suit is not None:
            return f"{who} voids {event.suit.name.lower()}"
        case "void":
            return f"{who} voids {'spm'[event.suit or 0]}"
        case "add":
            return f"{who} adds {tile} to a pung"
        case "win":
            return f"{who} wins on {tile}{source or ' by self-draw'}"
        case _:
            return f"{who} {event.kind}s {tile}{source}"


def win_text(table: Table, win: Win, *, in_words: bool = False) -> str:
    patterns = f": {', '.join(win.score.patterns)}" if win.score.patterns else ""
    tile = _tile_text(win.tile, in_words)
    return f"{name_of(table, win.seat)} won on {tile} with {win.score.fan} fan{patterns}"


def payment_text(payment: Payment) -> str:
    reason = payment.reason.replace("_", " ")
    return f"seat {payment.payer} paid {payment.points} to seat {payment.payee} ({reason})"
