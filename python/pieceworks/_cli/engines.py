"""`pieceworks analyse` and `match`: the commands that run engines."""

from __future__ import annotations

import argparse
import contextlib
import os
import shlex
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TextIO

from .. import LimitError, PgnError, PieceworksError
from .._defaults import TIMEOUT
from .flags import add_encoding, add_output_flags, add_progress
from .games import FILE_HELP, OUT_HELP, source_of

if TYPE_CHECKING:
    from ..engine import MatchResult
    from ..pgn import Game

_DEFAULT_DEPTH = 12
_ENGINE_HELP = "builtin, a UCI program, or in quotes one with its arguments"


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    analyse = commands.add_parser(
        "analyse",
        aliases=["analyze"],
        help="review games with an engine",
        description="Copy games with an engine's evaluations, judgements and better lines.",
    )
    analyse.add_argument("files", metavar="GAMES", nargs="+", help=FILE_HELP)
    analyse.add_argument("out", metavar="OUT.pgn", help=OUT_HELP)
    analyse.add_argument("--engine", default="stockfish", help=f"{_ENGINE_HELP} (%(default)s)")
    add_encoding(analyse)
    resume = "carry on after the games that OUT.pgn has"
    add_output_flags(analyse).add_argument("--resume", action="store_true", help=resume)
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
        own = f"a limit of {side.upper()}, in place of the others, such as depth=4"
        add(f"--limit-{side}", action="append", default=[], metavar="NAME=VALUE", help=own)
    early = "stop once it is clear which of these, in normalised Elo, is nearer to A's lead"
    add("--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"), help=early)
    lost = "end lost games: by centipawns and moves (600 3)"
    add("--resign", type=int, nargs="*", metavar="N", help=lost)
    level = "end level games: by centipawns, moves and the first move number (10 8 40)"
    add("--draw", type=int, nargs="*", metavar="N", help=level)
    add_output_flags(match)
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
    if text == "builtin" or os.path.exists(os.path.expanduser(text)):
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


def _own_limits(flags: list[str]) -> dict[str, float]:
    limits: dict[str, float] = {}
    for name, text in _options(flags).items():
        try:
            limits[name] = (int if name in ("depth", "nodes") else float)(text or "")
        except ValueError:
            raise PieceworksError(f"the limit {name} needs a number, not {text!r}") from None
    return limits


def _text(game: Game) -> str:
    """A bad game is copied as it was, like `filter`'s, unless only its beginning was kept."""
    if game.error is None or isinstance(game.error, LimitError):
        return game.pgn()
    with contextlib.suppress(PgnError):
        return game.pgn()
    return f"{game.text}\n"


def _pass_over_finished(games: Iterator[Game], path: str) -> None:
    """Take as many games as an earlier run has written, which must be the same."""
    from ..pgn import read_games

    def identity(game: Game) -> object:
        return [game.headers.get(tag, "?") for tag in ("White", "Black", "Date")], game.moves

    number, has_moves, has_evals = 0, False, False
    for number, done in enumerate(read_games(path, rules="all"), 1):
        if (game := next(games, None)) is None or identity(game) != identity(done):
            raise PieceworksError(
                f"cannot resume: game {number} of {path} is not game {number} of the input. "
                "If it was cut short, delete it from the file. Or give --force to begin again"
            )
        has_moves = has_moves or (done.error is None and len(done.moves) > 1)
        has_evals = has_evals or any(done.evals)
    if has_moves and not has_evals:
        raise PieceworksError(f"cannot resume: {path} has no analysis. Give --force to replace it")
    print(f"{path} has {number} games already", file=sys.stderr)


def _analyse(args: argparse.Namespace) -> int:
    from .._io.journal import journal
    from .._io.output import refuse_sources
    from .._io.segment import Segments
    from .._io.sources import segments
    from ..engine import EnginePool
    from ..pgn import read_games
    from .outputs import output_of, summarise

    parts = segments(source_of(args.files))
    output = output_of(args.out, "PGN", args)
    # The output grows game by game, so it would take its source's place unfinished.
    refuse_sources(output.path, parts)
    games = read_games(Segments(parts), encoding=args.encoding, rules="all")
    if args.resume and output.has_content():
        _pass_over_finished(games, output.path)
    command, options = _command(args.engine), _options(args.option)
    count = bad = 0
    try:
        with (
            EnginePool(command, args.threads, options=options, timeout=args.timeout) as pool,
            contextlib.closing(
                pool.annotate(games, progress=args.progress, **_limits(args))
            ) as done,
            journal(output) as write,
        ):
            for game in done:
                write(_text(game) + "\n")
                count, bad = count + 1, bad + (game.error is not None)
    except BaseException:
        if count and not output.is_stream:
            summarise(count, "games", args.out, ": give --resume to carry on")
        elif args.force and output.has_content():
            print(f"no game was finished, so {args.out} is as it was", file=sys.stderr)
        raise
    is_whole = not (bad or pool._has_missed)
    summarise(count, "games", args.out, "" if is_whole else ", not all of them analysed")
    return 0 if is_whole else 1


def _match(args: argparse.Namespace) -> int:
    from ..engine import Engine
    from ..engine._matches import play_games, saving
    from ..engine._rating import result_of
    from ..engine._sprt import Sprt
    from .outputs import output_of

    # First, so that a name which cannot be written is known before the games are played.
    output = output_of(args.out, "PGN", args) if args.out else None
    sprt = Sprt.of(args.sprt)
    for name, most in (("resign", 2), ("draw", 3)):
        if len(getattr(args, name) or ()) > most:
            raise PieceworksError(f"--{name} takes at most {most} numbers")
    played: list[Game] = []
    with contextlib.ExitStack() as stack:
        save = stack.enter_context(saving(output, args.openings))
        players = []
        for text, own in ((args.a, args.option_a), (args.b, args.option_b)):
            options = _options(args.option + own)
            players.append(Engine(_command(text), options=options, timeout=args.timeout))
            stack.enter_context(players[-1])
        names = ("openings", "rules", "seed", "increment", "threads", "progress", "resign", "draw")
        given = {name: getattr(args, name) for name in names}
        a, b = zip(players, map(_own_limits, (args.limit_a, args.limit_b)), strict=True)
        games = play_games(a, b, args.games, sprt=sprt, **given, **_limits(args))
        for game in stack.enter_context(contextlib.closing(games)):
            played.append(game)
            save(game)
    _report(result_of(played, sprt), sys.stderr if output and output.is_stream else sys.stdout)
    return 0


def _report(result: MatchResult, file: TextIO) -> None:
    low, high = result.elo_interval
    lines = [game.headers["Event"] for game in result.games[:1]]
    lines += [f"wins: {result.wins}", f"draws: {result.draws}", f"losses: {result.losses}"]
    lines.append(f"Elo: {result.elo:+.1f}, with 95% confidence from {low:+.1f} to {high:+.1f}")
    if any(late := result.time_losses):
        lines.append(f"lost on time: {late[0]} by A, {late[1]} by B")
    if result.repeated_pairs:
        lines.append(f"repeated pairs, left out of the Elo: {result.repeated_pairs}")
    if result.llr is not None:
        lines.append(f"LLR: {result.llr:.2f}, {result.verdict or 'with no verdict'}")
    print(*lines, sep="\n", file=file)
