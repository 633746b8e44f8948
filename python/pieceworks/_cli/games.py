"""`pieceworks replay`, and what the commands that read games share."""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from .. import PieceworksError
from .flags import add_encoding, add_progress

if TYPE_CHECKING:
    from .._io.sources import Source

_SAMPLE = Path(__file__).parent.parent / "sample.pgn"
_SHOWN_ERRORS = 20
# Fewer take some milliseconds, most of which go on starting.
_PLIES_FOR_A_RATE = 100_000
FILE_HELP = "PGN files or globs, plain or compressed; - is standard input"
OUT_HELP = "compressed if it ends with .gz, .bz2 or .zst; - is standard output"


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    replay = commands.add_parser(
        "replay",
        help="check every move of PGN files",
        description="Check every move of PGN files, and count games, plies, results and bad games. "
        "Exits with 1 if any game is bad.",
    )
    replay.add_argument("files", metavar="FILE", nargs="*", help=FILE_HELP)
    replay.add_argument("--sample", action="store_true", help="replay a few classic games instead")
    replay.set_defaults(run=_replay)
    add_reading_flags(replay, default_rules="all")


def add_reading_flags(parser: argparse.ArgumentParser, default_rules: str = "none") -> None:
    parser.add_argument(
        "--rules",
        action="extend",
        type=lambda names: names.split(","),
        metavar="NAME",
        help=f"the variants to accept besides standard chess, or all (default: {default_rules})",
    )
    add_encoding(parser)
    parser.add_argument("--threads", type=int, help="default: every core")
    add_progress(parser)


def source_of(files: list[str]) -> Source:
    if "-" in files and sys.stdin is None:
        raise PieceworksError("standard input is closed")
    return [sys.stdin.buffer if name == "-" else name for name in files]


def _replay(args: argparse.Namespace) -> int:
    from .._core.pgn import Counter as GameCounter
    from .._io.progress import progress_for
    from .._io.sources import segments
    from ..pgn._reading import make_input

    if bool(args.files) == args.sample:
        raise PieceworksError("replay takes either a FILE or --sample")
    parts = segments(_SAMPLE if args.sample else source_of(args.files))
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
    if plies < _PLIES_FOR_A_RATE:
        print("speed: too short a run to measure in games/s")
    else:
        rates = f"{games / seconds:.0f} games/s, {plies / seconds:.0f} plies/s"
        print(f"speed: {rates}, in {seconds:.3f} s")
    return 1 if bad else 0
