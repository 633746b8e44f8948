"""`pieceworks hand`: analyse a mahjong hand, and advise on it at its table."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from .._errors import PieceworksError
from .mahjong import add_rollouts_flag, add_rule_flags, advice_lines, rules_of

if TYPE_CHECKING:
    from ..mahjong import Hand, Table, TableRules, Tile

_TABLE_FLAGS = (
    "voids",
    "discards",
    "table_melds",
    "winners",
    "offer",
    "tiles_left",
    "after",
    "given",
)


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "hand",
        help="shanten, waits and best discards of a mahjong hand",
        description="Print the shanten, waits and best discards of a Sichuan mahjong hand. "
        "Given the rest of the table, advise too.",
        epilog='example: pieceworks hand "678m 12377p 9s" --meld 9999m 444p --void s',
    )
    parser.add_argument("tiles", nargs="+", help="the standing tiles, such as 123m456p or 三万")
    parser.add_argument(
        "--meld", "--melds", nargs="+", action="extend", default=[], help="declared pungs and kongs"
    )
    parser.add_argument("--void", metavar="SUIT", help="s, p or m (default: the best choice)")
    parser.add_argument("--seen", metavar="TILES", help="other tiles in sight, which cannot come")
    parser.add_argument(
        "--players", type=int, choices=(4, 3), default=4, help="3 plays without characters"
    )
    parser.add_argument(
        "--by", choices=("tiles", "points"), default="tiles", help="what ranks ready discards"
    )
    add = parser.add_argument_group(
        "the rest of the table",
        "Any of these asks for advice. You are seat 0, and seat 1 plays after you. Type the tile "
        "that you have just drawn last, and - for a seat with nothing.",
    ).add_argument
    add("--voids", nargs="+", metavar="SUIT", help="each seat's, such as: m s s p")
    add("--discards", nargs="+", metavar="TILES", help="each seat's, oldest first")
    add("--table-melds", nargs="+", metavar="MELDS", help="each seat's; (9999m) is concealed")
    add("--winners", nargs="+", type=_winner, metavar="SEAT[=TILE]", help="who has won, on what")
    add("--offer", metavar="TILE", help="the tile that you can claim")
    add("--offer-from", type=int, metavar="SEAT", help="who gives it up")
    add("--robbing", action="store_true", help="it is being added to a pung")
    add("--after", choices=("pung", "kong"), help="the meld that you have just made")
    add("--tiles-left", type=int, metavar="N", help="checked against the rest")
    add("--given", metavar="TILES", help="your tiles for the pass of three")
    add("--advise", action="store_true", help="with nothing else to see, as before play")
    add_rollouts_flag(parser)
    add_rule_flags(parser)
    parser.set_defaults(run=_run)


def _winner(text: str) -> tuple[int, str | None]:
    seat, _, tiles = text.partition("=")
    if not seat.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"expected such as 2 or 2=5p, not {text!r}")
    return int(seat), tiles or None


def _by_seat(items: list[str] | None, players: int) -> list[str | None]:
    return [None if item == "-" else item for item in items or ["-"] * players]


def _table(args: argparse.Namespace, rules: TableRules) -> Table | None:
    """The table that the flags describe, if they describe one."""
    from ..mahjong import Hand, Table

    if args.offer is None and (args.robbing or args.offer_from is not None):
        raise PieceworksError("--offer-from and --robbing need --offer")
    if not args.advise and all(getattr(args, flag) is None for flag in _TABLE_FLAGS):
        return None
    if args.seen is not None:
        raise PieceworksError("for advice, give the tiles of --seen as --discards or --table-melds")
    tiles, melds = " ".join(args.tiles), _by_seat(args.table_melds, args.players)
    if args.meld and melds[0]:
        raise PieceworksError("give your melds by --meld or by --table-melds, not both")
    melds[0] = melds[0] or " ".join(args.meld)
    voids = args.voids and (args.voids[0] if len(args.voids) == 1 else args.voids)
    table = Table.from_view(
        tiles,
        melds=melds,
        discards=_by_seat(args.discards, args.players),
        voids=voids,
        winners=args.winners,
        tiles_left=args.tiles_left,
        offer=args.offer and (args.offer, args.offer_from, args.robbing, False),
        after=args.after,
        given=args.given,
        mode=args.players,
        rules=rules,
    )
    if args.void is not None and Hand(tiles, void=args.void).void != table.hand(0).void:
        raise PieceworksError("--void must be the first of --voids, which has every seat's")
    return table


def _run(args: argparse.Namespace) -> int:
    from ..mahjong import Hand

    rules = rules_of(args)
    if (table := _table(args, rules)) is not None:
        hand, seen = table.hand(0), _listed(table.observe(0).seen)
    else:
        melds, seen = " ".join(args.meld), args.seen
        hand = Hand(" ".join(args.tiles), melds=melds, void=args.void, mode=args.players)
    title = [str(hand), *(f"[{meld}]" for meld in hand.melds)]
    if hand.void is not None:
        title.append(f"(void: {hand.void.name.lower()})")
    state = {-1: " (a winning hand)", 0: " (ready)"}.get(hand.shanten(), "")
    must_discard = len(hand.tiles) % 3 == 2
    lines = [f"hand: {' '.join(title)}", f"shanten: {hand.shanten()}{state}"]
    lines += _discards(hand, seen, args.by, rules) if must_discard else _draws(hand, seen, rules)
    if table is not None:
        lines.append(f"advice, with {table.tiles_left} in the wall:")
        lines += advice_lines(table.advise(rollouts=args.rollouts))
    print(*lines, sep="\n")
    return 0


def _listed(tiles: Iterable[Tile]) -> str:
    return " ".join(map(str, tiles))


def _draws(hand: Hand, seen: str | None, rules: TableRules) -> list[str]:
    useful = hand.useful_tiles(seen)
    summary = f"{_listed(useful)} ({sum(useful.values())} live)"
    if not hand.is_ready():
        counts = [f"  {tile}  {live} live" for tile, live in useful.items()]
        return ["waits: none", f"useful tiles: {summary}", *counts]
    lines = [f"waits: {summary}"]
    knows_melds = len(hand.tiles) + 3 * len(hand.melds) == 13
    for tile, live in useful.items():
        line = f"  {tile}  {live} live"
        if knows_melds:
            score = hand.score(tile, rules=rules)
            line += f"  {score.fan} fan  {', '.join(score.patterns)}"
        lines.append(line.rstrip())
    return lines


def _discards(
    hand: Hand, seen: str | None, by: Literal["tiles", "points"], rules: TableRules
) -> list[str]:
    lines = ["best discards:"]
    for tile, shanten, live, useful in hand.discards(seen, by=by, rules=rules):
        label = "waits" if shanten == 0 else "useful"
        lines.append(f"  {tile}  shanten {shanten}  {live:2} live  {label}: {_listed(useful)}")
    return lines
