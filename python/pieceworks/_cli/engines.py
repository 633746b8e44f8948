"""`pieceworks analyse` and `match`: the commands that run engines."""

from __future__ import annotations

import argparse
import contextlib
import os
import shlex
from typing import Any

from .. import PieceworksError
from ..engine._limits import TIMEOUT
from .flags import add_encoding, add_force, add_progress
from .games import FILE_HELP, source_of
from .selecting import _check_output

_DEFAULT_DEPTH = 12
_ENGINE_HELP = "a UCI program, or in quotes one with its arguments"


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    analyse = commands.add_parser(
        "analyse",
        aliases=["analyze"],
        help="review games with an engine",
        description="Copy games with an engine's evaluations, judgements and better lines.",
    )
    analyse.add_argument("files", metavar="GAMES", nargs="+", help=FILE_HELP)
    analyse.add_argument("out", metavar="OUT.pgn", help="compressed if it ends with .gz or .zst")
    analyse.add_argument("--engine", default="stockfish", help=f"{_ENGINE_HELP} (%(default)s)")
    add_encoding(analyse)
    add_force(analyse)
    analyse.set_defaults(run=_analyse)

    match = commands.add_parser(
        "match",
        help="play two engines against each other",
        description="Play each opening twice with the colours swapped, and rate A against B.",
    )
    add = match.add_argument
    add("a", metavar="A", help=_ENGINE_HELP)
    add("b", metavar="B", help="its opponent")
    add("--games", type=int, default=100, metavar="N", help="default: %(default)s")
    add("--out", metavar="OUT.pgn", help="where to save the games")
    add("--openings", metavar="FILE", help="PGN, EPD or a Polyglot .bin (default: random plies)")
    add("--rules", metavar="NAME", help="a variant")
    add("--seed", type=int, default=0, help="for random openings and books")
    add("--clock", type=float, metavar="SECONDS", help="each side's time for a game")
    add("--increment", type=float, default=0, metavar="SECONDS")
    for side in "ab":
        only = f"an option of {side.upper()} alone"
        add(f"--option-{side}", action="append", default=[], metavar="NAME=VALUE", help=only)
    match.set_defaults(run=_match)

    for parser in (analyse, match):
        add = parser.add_argument
        add("--depth", type=int, metavar="N", help=f"{_DEFAULT_DEPTH}, if no other limit is given")
        add("--nodes", type=int, metavar="N", help="for each position")
        add("--seconds", type=float, help="for each position")
        add("--option", action="append", default=[], metavar="NAME=VALUE", help="such as Hash=64")
        hung = "before an engine counts as hung (default: %(default)g)"
        add("--timeout", type=float, default=TIMEOUT, metavar="SECONDS", help=hung)
        add("--threads", type=int, metavar="N", help="searches at once (default: every core)")
        add_progress(parser)


def _command(text: str) -> str | list[str]:
    if os.path.exists(os.path.expanduser(text)):
        return text
    try:
        return shlex.split(text)
    except ValueError as error:
        raise PieceworksError(f"cannot read the command {text!r}: {error}") from None


def _options(flags: list[str]) -> dict[str, str | None]:
    """A name alone is a button."""
    parts = (flag.partition("=") for flag in flags)
    return {name.strip(): value if equals else None for name, equals, value in parts}


def _limits(args: argparse.Namespace) -> dict[str, Any]:
    names = ("depth", "nodes", "seconds", "clock")
    given = {name: value for name in names if (value := getattr(args, name, None)) is not None}
    return given or {"depth": _DEFAULT_DEPTH}


def _analyse(args: argparse.Namespace) -> int:
    from .._io.files import output
    from .._io.segment import Segments
    from .._io.sources import segments
    from ..engine import EnginePool
    from ..pgn import read_games

    _check_output(args, is_like_input=True)
    parts, count, bad = segments(source_of(args.files)), 0, 0
    command, options = _command(args.engine), _options(args.option)
    games = read_games(Segments(parts), encoding=args.encoding, rules="all")
    with (
        output(args.out, "PGN", parts) as file,
        EnginePool(command, args.threads, options=options, timeout=args.timeout) as pool,
        contextlib.closing(pool.annotate(games, progress=args.progress, **_limits(args))) as done,
    ):
        for game in done:
            # A bad game is copied as it was, since all after its fault would be lost.
            text = game.pgn() if game.error is None else f"{(game.text or '').strip()}\n"
            file.write(f"{text}\n".encode(errors="replace"))
            count, bad = count + 1, bad + (game.error is not None)
    is_whole = not (bad or pool._has_missed)
    print(f"wrote {count} games to {args.out}" + ("" if is_whole else ", not all of them analysed"))
    return 0 if is_whole else 1


def _match(args: argparse.Namespace) -> int:
    from .._io.files import output
    from .._io.sources import segments
    from ..engine import Engine, match

    if args.out == "-":
        raise PieceworksError("--out is the file to write, not -")
    with contextlib.ExitStack() as stack:
        # First, so that a name which cannot be written is known before the games are played.
        sources = segments(args.openings) if args.openings else []
        file = stack.enter_context(output(args.out, "PGN", sources)) if args.out else None
        players = []
        for text, own in ((args.a, args.option_a), (args.b, args.option_b)):
            options = _options(args.option + own)
            players.append(Engine(_command(text), options=options, timeout=args.timeout))
            stack.enter_context(players[-1])
        names = ("openings", "rules", "seed", "increment", "threads", "progress")
        given = {name: getattr(args, name) for name in names}
        result = match(players[0], players[1], args.games, **given, **_limits(args))
        if file is not None:
            file.writelines(f"{game.pgn()}\n".encode() for game in result.games)
    low, high = result.elo_interval
    print(result.games[0].headers["Event"])
    print(f"wins: {result.wins}\ndraws: {result.draws}\nlosses: {result.losses}")
    print(f"Elo: {result.elo:+.1f}, with 95% confidence from {low:+.1f} to {high:+.1f}")
    return 0
