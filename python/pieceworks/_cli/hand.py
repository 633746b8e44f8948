"""`pieceworks hand`: analyse a mahjong hand."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ..mahjong import Hand, Tile


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "hand",
        help="shanten, waits and best discards of a mahjong hand",
        description="Print the shanten, waits and best discards of a Sichuan mahjong hand.",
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
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from ..mahjong import Hand

    hand = Hand(" ".join(args.tiles), melds=" ".join(args.meld), void=args.void, mode=args.players)
    title = [str(hand), *(f"[{meld}]" for meld in hand.melds)]
    if hand.void is not None:
        title.append(f"(void: {hand.void.name.lower()})")
    state = {-1: " (a winning hand)", 0: " (ready)"}.get(hand.shanten(), "")
    must_discard = len(hand.tiles) % 3 == 2
    advice = _discards(hand, args.seen, args.by) if must_discard else _draws(hand, args.seen)
    lines = [f"hand: {' '.join(title)}", f"shanten: {hand.shanten()}{state}"]
    print(*lines, *advice, sep="\n")
    return 0


def _listed(tiles: Iterable[Tile]) -> str:
    return " ".join(map(str, tiles))


def _draws(hand: Hand, seen: str | None) -> list[str]:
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
            score = hand.score(tile)
            line += f"  {score.fan} fan  {', '.join(score.patterns)}"
        lines.append(line.rstrip())
    return lines


def _discards(hand: Hand, seen: str | None, by: Literal["tiles", "points"]) -> list[str]:
    lines = ["best discards:"]
    for tile, shanten, live, useful in hand.discards(seen, by=by):
        label = "waits" if shanten == 0 else "useful"
        lines.append(f"  {tile}  shanten {shanten}  {live:2} live  {label}: {_listed(useful)}")
    return lines
