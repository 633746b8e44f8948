"""`pieceworks moves`, `explain` and `perft`: questions about one position."""

from __future__ import annotations

import argparse
import time

from .. import Board, PieceworksError, Rules

_FEN_HELP = "the position, in quotes, or 'start'"


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    moves = commands.add_parser(
        "moves",
        help="list the legal moves of a position",
        description="List the legal moves of a position, one a line, in UCI and SAN.",
    )
    moves.add_argument("fen", metavar="FEN", nargs="?", default="start", help=_FEN_HELP)
    moves.set_defaults(run=_moves)

    explain = commands.add_parser(
        "explain",
        help="say whether a move is legal, and why not",
        description="Say whether a move is legal, and why not. Exits with 1 if it is not.",
    )
    explain.add_argument("fen", metavar="FEN", help=_FEN_HELP)
    explain.add_argument("move", metavar="MOVE", help="the move, in SAN or UCI")
    explain.set_defaults(run=_explain)

    perft = commands.add_parser(
        "perft",
        usage="%(prog)s [options] [FEN] DEPTH",
        help="count the move sequences of a given length",
        description="Count the move sequences of DEPTH plies from FEN, or from the start.",
    )
    perft.add_argument("words", metavar="[FEN] DEPTH", nargs="*", help="in either order")
    perft.add_argument("--fen", help=_FEN_HELP)
    perft.add_argument("--depth", type=int, help="the number of plies")
    perft.add_argument("--threads", type=int, default=1, help="default: 1")
    perft.add_argument("--divide", action="store_true", help="give the count under each move")
    perft.set_defaults(run=_perft)

    for parser in (moves, explain, perft):
        parser.add_argument(
            "--rules", metavar="NAME", default="chess", help="a variant, such as atomic"
        )
        parser.add_argument(
            "--chess960", action="store_true", default=None, help="default: detected from the FEN"
        )
        parser.add_argument(
            "--no-validate", action="store_true", help="admit set-ups that no game reaches"
        )


def _board(fen: str, args: argparse.Namespace) -> Board:
    rules = Rules.variant(args.rules)
    fen = rules.start if fen in ("start", "startpos") else fen
    return Board(fen, rules=rules, chess960=args.chess960, validate=not args.no_validate)


def _moves(args: argparse.Namespace) -> int:
    board = _board(args.fen, args)
    for move in sorted(board.legal_moves, key=str):
        print(f"{move!s:5} {board.san(move)}")
    if not board.legal_moves:
        outcome = board.outcome()
        if outcome is not None and outcome.termination.startswith("variant"):
            print(f"no legal moves: {outcome.result()} by the rules of {board.rules.name}")
        else:
            print("no legal moves:", "checkmate" if board.is_check() else "stalemate")
    return 0


def _explain(args: argparse.Namespace) -> int:
    # argparse swallows the null move.
    verdict = _board(args.fen, args).explain("--" if args.move == [] else args.move)
    print(f"legal: {verdict}" if verdict else f"illegal ({verdict.reason}): {verdict}")
    return 0 if verdict else 1


def _perft(args: argparse.Namespace) -> int:
    numbers = [word for word in args.words if word.removeprefix("-").isdecimal()]
    depths = [int(word) for word in numbers] + ([] if args.depth is None else [args.depth])
    fens = [word for word in [*args.words, args.fen] if word is not None and word not in numbers]
    if len(depths) != 1 or len(fens) > 1:
        raise PieceworksError("perft takes one DEPTH, a whole number, and at most one quoted FEN")
    board, depth = _board(fens[0] if fens else "start", args), depths[0]
    start = time.perf_counter()
    if args.divide and depth > 0:
        nodes = 0
        for move in sorted(board.legal_moves, key=str):
            count = board.after(move).perft(depth - 1, threads=args.threads)
            print(f"{move!s:5} {count}")
            nodes += count
    else:
        nodes = board.perft(depth, threads=args.threads)
    seconds = max(time.perf_counter() - start, 1e-9)
    print(f"{nodes} nodes in {seconds:.3f} s, {nodes / seconds / 1e6:.0f} million a second")
    return 0
