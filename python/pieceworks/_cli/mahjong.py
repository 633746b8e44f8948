"""What the mahjong commands share: the flags for rules and for advice, and advice as text."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..mahjong import Advice, TableRules

# The core checks this too, but only at the first advice, which may be in the middle of a deal.
_MAX_ROLLOUTS = 1_000_000


def add_rollouts_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rollouts", type=_rollouts, default=200, help="the effort of each advice (default: 200)"
    )


def add_rule_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add("--blood-river", action="store_true", help="winners stay in play")
    add("--pass-three", action="store_true", help="pass three tiles before play")
    add("--pass-direction", choices=("next", "across", "previous", "seeded"), help="to whom")
    add("--fan", type=_fan, action="append", default=[], metavar="PATTERN=N", help="repeatable")
    add("--fan-cap", type=int, default=3, metavar="N", help="default: 3")
    add("--min-fan", type=int, default=0, metavar="N", help="for a win on a discard")
    add("--self-draw-doubles", action="store_true", help="instead of adding 1")
    add("--kong-to-winner", action="store_true", help="a returned kong's payment")
    add("--late-kong-paid", action="store_true", help="even if the tile was not just drawn")


def _fan(text: str) -> tuple[str, int]:
    name, _, fan = text.partition("=")
    if not fan.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"expected such as 'all pungs=2', not {text!r}")
    return name.strip(), int(fan)


def _rollouts(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_ROLLOUTS):
        raise argparse.ArgumentTypeError(
            f"expected a number from 1 to {_MAX_ROLLOUTS}, not {text!r}"
        )
    return int(text)


def rules_of(args: argparse.Namespace) -> TableRules:
    from ..mahjong import TableRules

    return TableRules(
        fan_cap=args.fan_cap,
        pass_three=args.pass_three or args.pass_direction is not None,
        self_draw_doubles=args.self_draw_doubles,
        kong_to_winner=args.kong_to_winner,
        late_kong_paid=args.late_kong_paid,
        fan=dict(args.fan),
        min_fan_on_discard=args.min_fan,
        pass_direction=args.pass_direction or "next",
        blood_river=args.blood_river,
    )


def advice_lines(advice: Iterable[Advice]) -> list[str]:
    return [
        f"  {action!s:10}  {points:+6.2f} +/- {error:.2f}  wins {chance:4.0%}"
        for action, points, error, chance in advice
    ]
