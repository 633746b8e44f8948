"""`pieceworks convert` and `filter`: commands that choose games and write them."""

from __future__ import annotations

import argparse
import os
from typing import Any

from .. import PieceworksError
from .._io.paths import expanded
from .flags import add_force
from .games import FILE_HELP, add_reading_flags, source_of

_OPTIONS = ("errors", "encoding", "rules", "threads", "progress")
_SINGLE = ("min_elo", "max_elo", "since", "until", "min_plies", "mirrored")
_REPEATED = (
    "player",
    "white",
    "black",
    "result",
    "eco",
    "speed",
    "variant",
    "position",
    "material",
)


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    convert = commands.add_parser(
        "convert",
        help="turn PGN files into a Parquet or CSV table",
        description="Turn PGN files into a table of games or of moves.",
    )
    convert.add_argument("files", metavar="IN", nargs="+", help=FILE_HELP)
    convert.add_argument("out", metavar="OUT", help="a .parquet or .csv file")
    convert.add_argument(
        "--table", choices=("games", "moves"), default="games", help="default: games"
    )
    convert.add_argument("--columns", metavar="A,B", help="default: the table's usual columns")
    convert.set_defaults(run=_convert)

    copy = commands.add_parser(
        "filter",
        help="copy some games to a new PGN file",
        description="Copy the games that meet all conditions, with their text unchanged.",
    )
    copy.add_argument("files", metavar="IN", nargs="+", help=FILE_HELP)
    copy.add_argument("out", metavar="OUT.pgn", help="compressed if it ends with .gz, .bz2 or .zst")
    copy.add_argument("--unique", action="store_true", help="only the first with the same moves")
    copy.add_argument(
        "--strip", action="append", default=[], metavar="A,B", help="comments, nags or variations"
    )
    add_force(copy)
    copy.set_defaults(run=_filter)

    for parser in (convert, copy):
        parser.add_argument(
            "--errors",
            choices=("keep", "skip", "raise"),
            default="keep",
            help="what to do with a bad game (default: keep)",
        )
        add_reading_flags(parser)
        tables = parser.add_argument_group("tables", "IN may be Parquet or CSV, with a game a row.")
        tables.add_argument("--moves", metavar="COLUMN", help="the column of moves")
        tables.add_argument("--fen", metavar="COLUMN", help="that of starting positions")
        _add_conditions(parser)


def _add_conditions(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "filters", "All must hold. Repeat a flag for a choice of values."
    )
    add = group.add_argument
    add("--min-elo", type=int, metavar="N", help="of both players")
    add("--max-elo", type=int, metavar="N", help="of both players")
    add("--player", action="append", metavar="NAME", help="of either colour")
    add("--white", action="append", metavar="NAME")
    add("--black", action="append", metavar="NAME")
    add("--result", action="append", help="1-0, 0-1, 1/2-1/2 or *")
    add("--eco", action="append", help="such as B90, B or B20-B99")
    add("--speed", action="append", help="such as bullet, blitz, rapid or classical")
    add("--since", metavar="DATE", help="such as 2024-05-17, inclusive")
    add("--until", metavar="DATE", help="inclusive")
    add("--tag", action="append", default=[], metavar="NAME=VALUE")
    add("--variant", action="append", help="such as standard, chess960 or atomic")
    add("--games", action="append", metavar="ID,ID", help="as in the column game")
    add("--min-plies", type=int, metavar="N")
    add("--position", action="append", metavar="FEN", help="anywhere in the main line")
    add("--pieces", action="append", metavar="h7=B,g8=k,f6=-", help="all at once; - is empty")
    add("--material", action="append", metavar="KRPvKR", help="P* is any number, P+ at least one")
    add("--mirrored", action="store_true", help="try those three with colours swapped too")


def _items(flags: list[str]) -> list[str]:
    return [item.strip() for flag in flags for item in flag.split(",")]


def _pair(flag: str, form: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise PieceworksError(f"{flag} takes {form}, not {text!r}")
    return name, value


def _reading(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments that both commands pass on."""
    from ..pgn import Filter, from_table

    given = {name: getattr(args, name) for name in _SINGLE + _REPEATED}
    given["tags"] = {}
    for name, value in (_pair("--tag", "NAME=VALUE", text) for text in args.tag):
        given["tags"].setdefault(name, []).append(value)
    if args.pieces:
        pairs = (_pair("--pieces", "SQUARE=PIECE", text) for text in _items(args.pieces))
        given["pieces"] = {square: None if piece in ("-", "") else piece for square, piece in pairs}
    if args.games:
        if not all(text.isdecimal() for text in _items(args.games)):
            raise PieceworksError(f"--games takes numbers, not {','.join(args.games)!r}")
        given["games"] = map(int, _items(args.games))
    source = source_of(args.files)
    if args.moves:
        source = from_table(source, moves=args.moves, fen=args.fen)
    elif args.fen:
        raise PieceworksError("--fen names a column of a table, and needs --moves. See --position")
    options = {name: getattr(args, name) for name in _OPTIONS}
    return {"source": source, "where": Filter(**given), **options}


def _head(name: str) -> bytes:
    """The first bytes of a file, if there is one."""
    if not os.path.isfile(path := expanded(name)):
        return b""
    with open(path, "rb") as file:
        return file.read(4)


def _check_output(args: argparse.Namespace, is_like_input: bool) -> None:
    """With the output forgotten, the last input would be taken for it."""
    if args.out == "-":
        raise PieceworksError("the last argument is the file to write, not -")
    if (
        is_like_input
        and len(args.files) > 1
        and _head(args.out)
        and not getattr(args, "force", False)
    ):
        advice = "give --force to replace it" if "force" in args else "remove it first"
        raise PieceworksError(f"{args.out} exists, and may be meant as an input: {advice}")


def _convert(args: argparse.Namespace) -> int:
    from .._io.files import named_format
    from ..pgn import scan_games, scan_moves

    kind = named_format(args.out)[0]
    if kind == "PGN" or (kind is None and _head(args.out) not in (b"PAR1", b"")):
        raise PieceworksError(
            f"the last argument is the Parquet or CSV file to write, not {args.out}"
        )
    _check_output(args, is_like_input=bool(args.moves))
    scan = scan_games if args.table == "games" else scan_moves
    table = scan(columns=args.columns and _items([args.columns]), **_reading(args))
    write = table.to_csv if kind == "CSV" else table.to_parquet
    print(f"wrote {write(args.out)} rows to {args.out}")
    return 0


def _filter(args: argparse.Namespace) -> int:
    from ..pgn import copy_games

    _check_output(args, is_like_input=not args.moves)
    count = copy_games(
        path=args.out, unique=args.unique, strip=_items(args.strip), **_reading(args)
    )
    print(f"wrote {count} games to {args.out}")
    return 0
