"""`pieceworks convert` and `filter`: commands that choose games and write them."""

from __future__ import annotations

import argparse
import re
from typing import Any

from .. import PieceworksError
from .flags import add_output_flags
from .games import FILE_HELP, OUT_HELP, add_reading_flags, source_of

_OPTIONS = ("errors", "encoding", "rules", "threads", "progress")
_SINGLE = ("min_elo", "max_elo", "since", "until", "min_plies", "stable_plies", "mirrored")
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
    "player_contains",
    "line",
    "motif",
    "ending",
)


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    convert = commands.add_parser(
        "convert",
        help="turn PGN files into a Parquet or CSV table",
        description="Turn PGN files into a table of games or of moves.",
    )
    convert.add_argument("files", metavar="IN", nargs="+", help=FILE_HELP)
    convert.add_argument("out", metavar="OUT", help="a .parquet or .csv file; - prints CSV")
    convert.add_argument(
        "--table", choices=("games", "moves"), default="games", help="default: games"
    )
    convert.add_argument("--columns", metavar="A,B", help="default: the table's usual columns")
    add_output_flags(convert, can_append=False)
    convert.set_defaults(run=_convert)

    copy = commands.add_parser(
        "filter",
        help="copy some games to a new PGN file",
        description="Copy the games that meet all conditions, with their text unchanged.",
    )
    copy.add_argument("files", metavar="IN", nargs="+", help=FILE_HELP)
    copy.add_argument("out", metavar="OUT.pgn", help=OUT_HELP)
    copy.add_argument("--unique", action="store_true", help="drop repeated games")
    copy.add_argument(
        "--unique-moves",
        dest="unique",
        action="store_const",
        const="moves",
        help="or repeated moves, whoever played them",
    )
    copy.add_argument(
        "--strip", action="append", default=[], metavar="A,B", help="comments, nags or variations"
    )
    add_output_flags(copy)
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
    add("--player-contains", action="append", metavar="TEXT", help="in either name")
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
    add("--line", action="append", metavar="MOVES", help="such as 'Bxh7+ * Ng5+ ? Qh5'")
    add("--motif", action="append", help="such as fork, pin or backRankMate")
    add("--ending", action="append", help="such as checkmate or stalemate")
    add("--promotion", action="append", metavar="LETTER", help="such as n, or else any or none")
    add("--position", action="append", metavar="FEN", help="anywhere in the main line")
    add("--pieces", action="append", metavar="h7=B,g8=k,f6=-", help="all at once; - is empty")
    add("--material", action="append", metavar="KRPvKR", help="P* is any number, P+ at least one")
    add(
        "--facts",
        action="append",
        metavar="NAME=VALUE",
        help="such as white_isolated_pawns=1..,black_bishop_pair=true,material=-1..1",
    )
    add("--stable-plies", type=int, metavar="N", help="for how long those four must hold")
    add("--mirrored", action="store_true", help="try those four and --line with colours swapped")


def _items(flags: list[str]) -> list[str]:
    return [item.strip() for flag in flags for item in flag.split(",")]


def _pair(flag: str, form: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise PieceworksError(f"{flag} takes {form}, not {text!r}")
    return name, value


def _fact_value(text: str) -> object:
    if ends := re.fullmatch(r"(-?\d+)?\.\.(-?\d+)?", text):
        return tuple(None if end is None else int(end) for end in ends.groups())
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _facts(flags: list[str]) -> dict[str, list[object]]:
    facts: dict[str, list[object]] = {}
    for text in _items(flags):
        name, value = _pair("--facts", "NAME=VALUE", text)
        facts.setdefault(name, []).append(_fact_value(value))
    return facts


def _promotion(items: list[str]) -> bool | list[str]:
    if items in (["any"], ["none"]):
        return items == ["any"]
    if any(len(item) != 1 for item in items):
        raise PieceworksError(f"--promotion takes letters, any or none, not {','.join(items)!r}")
    return items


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
    if args.facts:
        given["facts"] = _facts(args.facts)
    if args.promotion:
        given["promotion"] = _promotion(_items(args.promotion))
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


def _convert(args: argparse.Namespace) -> int:
    from .._io.paths import named_format
    from ..pgn import scan_games, scan_moves
    from .outputs import output_of, summarise

    kind = "CSV" if args.out == "-" else named_format(args.out)[0]
    if kind == "PGN":
        raise PieceworksError(
            f"the last argument is the Parquet or CSV file to write, not {args.out}"
        )
    scan = scan_games if args.table == "games" else scan_moves
    table = scan(columns=args.columns and _items([args.columns]), **_reading(args))
    output = output_of(args.out, "CSV" if kind == "CSV" else "Parquet", args, table._parts)
    write = table.to_csv if kind == "CSV" else table.to_parquet
    summarise(write(output.path, overwrite=args.force), "rows", args.out)
    return 0


def _filter(args: argparse.Namespace) -> int:
    from ..pgn import copy_games
    from .outputs import output_of, summarise

    count = copy_games(
        path=output_of(args.out, "PGN", args).path,
        unique=args.unique,
        strip=_items(args.strip),
        overwrite=args.force,
        append=args.append,
        **_reading(args),
    )
    summarise(count, "games", args.out)
    return 0
