"""`pieceworks replay` and `convert`: commands that read PGN files."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from .. import PieceworksError

if TYPE_CHECKING:
    from .._pgn.sources import Source

_SAMPLE = Path(__file__).parent.parent / "sample.pgn"
_SHOWN_ERRORS = 20
_FILE_HELP = "PGN files or globs, plain or compressed; - is standard input"


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    replay = commands.add_parser(
        "replay",
        help="check every move of PGN files",
        description="Check every move of PGN files, and count games, plies, results and bad games. "
        "Exits with 1 if any game is bad.",
    )
    replay.add_argument("files", metavar="FILE", nargs="*", help=_FILE_HELP)
    replay.add_argument("--sample", action="store_true", help="replay a few classic games instead")
    replay.add_argument(
        "--rules",
        action="extend",
        type=lambda names: names.split(","),
        metavar="NAME",
        help="the variants to accept besides standard chess (default: all)",
    )
    replay.set_defaults(run=_replay)

    convert = commands.add_parser(
        "convert",
        help="turn PGN files into a Parquet table",
        description="Turn PGN files into a Parquet table of games or of moves.",
    )
    convert.add_argument("files", metavar="IN", nargs="+", help=_FILE_HELP)
    convert.add_argument("out", metavar="OUT.parquet")
    convert.add_argument(
        "--table", choices=("games", "moves"), default="games", help="default: games"
    )
    convert.add_argument("--columns", metavar="A,B", help="default: the table's usual columns")
    convert.add_argument(
        "--errors",
        choices=("keep", "skip", "raise"),
        default="keep",
        help="what to do with a bad game (default: keep)",
    )
    filters = convert.add_argument_group(
        "filters", "All must hold. Repeat a flag for a choice of values."
    )
    filters.add_argument("--min-elo", type=int, metavar="N", help="of both players")
    filters.add_argument("--max-elo", type=int, metavar="N", help="of both players")
    filters.add_argument("--player", action="append", metavar="NAME", help="of either colour")
    filters.add_argument("--result", action="append", help="1-0, 0-1, 1/2-1/2 or *")
    filters.add_argument("--eco", action="append", help="such as B90, B or B20-B99")
    filters.add_argument(
        "--speed", action="append", help="such as bullet, blitz, rapid or classical"
    )
    filters.add_argument("--since", metavar="DATE", help="such as 2024-05-17, inclusive")
    filters.add_argument("--until", metavar="DATE", help="inclusive")
    filters.add_argument("--tag", action="append", default=[], metavar="NAME=VALUE")
    convert.set_defaults(run=_convert)

    for parser in (replay, convert):
        parser.add_argument("--encoding", help="default: detected")
        parser.add_argument("--threads", type=int, help="default: every core")
        parser.add_argument(
            "--progress",
            action=argparse.BooleanOptionalAction,
            help="default: for long work on a terminal",
        )


def _source(files: list[str]) -> Source:
    if "-" in files and sys.stdin is None:
        raise PieceworksError("standard input is closed")
    return [sys.stdin.buffer if name == "-" else name for name in files]


def _replay(args: argparse.Namespace) -> int:
    from .._core.pgn import Counter as GameCounter
    from .._pgn.progress import progress_for
    from .._pgn.reading import make_input
    from .._pgn.sources import segments

    if bool(args.files) == args.sample:
        raise PieceworksError("replay takes either a FILE or --sample")
    parts = segments(_SAMPLE if args.sample else _source(args.files))
    reader = GameCounter(
        make_input(parts, None, "keep", args.encoding, args.rules or "all"),
        args.threads,
        progress_for(parts, args.progress),
    )
    results: Counter[str] = Counter()
    shown: list[Exception] = []
    plies = bad = 0
    start = time.perf_counter()
    while chunks := reader.counts():
        for count, tally, errors in chunks:
            plies, bad = plies + count, bad + len(errors)
            results.update(dict(tally))
            shown += errors[: _SHOWN_ERRORS - len(shown)]
    seconds = max(time.perf_counter() - start, 1e-9)
    games = results.total()
    print(f"games: {games}\nplies: {plies}")
    print("results:", ", ".join(f"{result} {count}" for result, count in results.items()) or "none")
    print(f"bad games: {bad}")
    for error in shown:
        print(f"  {error}")
    if bad > len(shown):
        print(f"  and {bad - len(shown)} more")
    print(
        f"speed: {games / seconds:.0f} games/s, {plies / seconds:.0f} plies/s, in {seconds:.3f} s"
    )
    return 1 if bad else 0


def _may_write(name: str) -> bool:
    """With the output forgotten, the last input would be taken for it."""
    path = Path(os.path.expanduser(name))
    if path.suffix.lower() == ".parquet":
        return True
    if path.is_file():
        with path.open("rb") as file:
            return file.read(4) in (b"PAR1", b"")
    return name != "-" and ".pgn" not in map(str.lower, path.suffixes)


def _convert(args: argparse.Namespace) -> int:
    from ..pgn import Filter, scan_games, scan_moves

    if not _may_write(args.out):
        raise PieceworksError(f"the last argument is the Parquet file to write, not {args.out}")
    tags: dict[str, list[str]] = {}
    for condition in args.tag:
        name, equals, value = condition.partition("=")
        if not equals:
            raise PieceworksError(f"--tag takes NAME=VALUE, not {condition!r}")
        tags.setdefault(name, []).append(value)
    names = ("min_elo", "max_elo", "player", "result", "eco", "speed", "since", "until")
    table = (scan_games if args.table == "games" else scan_moves)(
        _source(args.files),
        columns=args.columns and [name.strip() for name in args.columns.split(",")],
        where=Filter(**{name: getattr(args, name) for name in names}, tags=tags),
        errors=args.errors,
        encoding=args.encoding,
        threads=args.threads,
        progress=args.progress,
    )
    print(f"wrote {table.to_parquet(args.out)} rows to {args.out}")
    return 0
