"""`pieceworks play`: mahjong against bots, in the terminal."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from .._errors import PieceworksError
from .flags import add_output_flags
from .mahjong import add_rollouts_flag, add_rule_flags, advice_lines, rules_of

if TYPE_CHECKING:
    from ..mahjong import Event, Table
    from ..mahjong._matches import Policy

_HELP = """\
Type a tile to discard it (3s, 三条), or: pung, kong, win, pass, void m, give 1s 2s 3s.
  advice  what each action is worth     auto  let the expert choose
  table   show the table again          quit  leave"""


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "play",
        help="play Sichuan mahjong against bots",
        description="Play Sichuan mahjong against bots. Type 'advice' or 'help' at any prompt.",
        epilog='example: pieceworks play --deals 4 --pass-three --fan "all simples=1"',
    )
    add = parser.add_argument
    add("--players", type=int, choices=(4, 3), default=4, help="3 plays without characters")
    add("--seat", type=int, default=0, help="yours; seat 0 deals first (default: 0)")
    add("--seed", type=int, help="fixes the walls (default: a new one)")
    add("--deals", type=int, default=1, help="how many to play (default: 1)")
    bots = ("greedy", "expert", "advised")
    add("--bots", choices=bots, default="expert", help="weakest first (default: expert)")
    add_rollouts_flag(parser)
    add("--save", metavar="FILE", help="write the logs there, as JSON Lines")
    add_output_flags(parser)
    add_rule_flags(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from ..mahjong import Adviser, Match, expert_action, greedy_action, write_deals
    from ..mahjong._text import name_of, signed
    from .outputs import output_of

    if sys.stdin is None:
        raise PieceworksError("standard input is closed")
    names = ["you" if seat == args.seat else "bot" for seat in range(args.players)]
    match = Match(args.deals, args.players, seed=args.seed, rules=rules_of(args), players=names)
    # A bad seat or path is refused before play.
    match.tables[0].observe(args.seat)
    output = None if args.save is None else output_of(args.save, "JSON Lines", args)
    bots: dict[str, Policy] = {
        "greedy": greedy_action,
        "expert": expert_action,
        "advised": Adviser(rollouts=args.rollouts),
    }
    print(_HELP)
    try:
        for number, table in enumerate(match, 1):
            print(f"\nDeal {number} of {args.deals}, seed {table.seed}")
            if not _play(table, args.seat, bots[args.bots], args.rollouts):
                print("You left before the end.")
                break
    finally:
        if output is not None:
            write_deals(output.path, match.tables, overwrite=args.force, append=args.append)
    if args.deals > 1:
        totals = (f"{name_of(table, seat)} {signed(n)}" for seat, n in enumerate(match.scores))
        print("\nTotals:", ", ".join(totals))
    return 0


def _is_seen(event: Event, seat: int) -> bool:
    """The table shows voids once all are chosen."""
    if event.kind in ("draw", "receive"):
        return event.seat == seat
    return event.kind not in ("give", "void")


def _play(table: Table, seat: int, bots: Policy, rollouts: int) -> bool:
    """Play one deal. False if the person leaves."""
    from ..mahjong import _text as text
    from ..mahjong._matches import choice_of

    told = 0
    while True:
        while (player := table.player) not in (seat, None):
            table.step(choice_of(bots, table, player))
        events = table.events
        for event in events[told:]:
            if _is_seen(event, seat):
                print(" ", text.event_text(table, event))
        told = len(events)
        if table.is_over():
            break
        print(f"\n{text.table_text(table, seat)}")
        if not _ask(table, seat, rollouts):
            return False
    print(f"\n{table}\n")
    for line in [text.win_text(table, win) for win in table.wins]:
        print(line)
    for line in map(text.payment_text, table.payments):
        print(line)
    print(f"Your score: {text.signed(table.scores[seat])}")
    return True


def _ask(table: Table, seat: int, rollouts: int) -> bool:
    """Take one action of the person's. False if they leave."""
    from ..mahjong import expert_action
    from ..mahjong._text import table_text

    choices = (a.kind if a.kind in ("discard", "give") else str(a) for a in table.legal_actions)
    prompt = f"{', '.join(dict.fromkeys(choices))}> "
    while True:
        try:
            line = input(prompt).strip()
        except EOFError:
            print()
            return False
        match line.lower():
            case "quit" | "exit" | "q":
                return False
            case "advice" | "advise" | "hint" | "?":
                print(*advice_lines(table.advise(rollouts=rollouts)), sep="\n")
            case "table":
                print(table_text(table, seat))
            case "help" | "":
                print(_HELP, f"Legal: {', '.join(map(str, table.legal_actions))}", sep="\n")
            case word:
                try:
                    table.step(expert_action(table) if word == "auto" else line)
                    return True
                except PieceworksError as error:
                    print(f"  {error}")
