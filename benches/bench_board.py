"""Single calls from Python, over positions from seeded random games, beside each Python peer."""

import random
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from bench_perft import KIWIPETE
from harness import peer, race, report
from pieceworks import Board, Direction, Limited, PieceKind, Rules, Unlimited

Loop = Callable[[], object]
COUNT = 500
PASSES = 8
CALLS = COUNT * PASSES


def sample(start: Board) -> list[tuple[str, str, str]]:
    """The FEN, and one move in UCI and SAN, of positions from the first 80 plies."""
    rng, found = random.Random(0), []
    while len(found) < COUNT:
        board = start.copy()
        while len(board.move_stack) < 80 and board.legal_moves:
            move = rng.choice(board.legal_moves)
            found.append((board.fen(), move.uci(), board.san(move)))
            board.push(move)
    return found[:COUNT]


def loop(statement: str, rows: list[tuple[Any, ...]], passes: int = PASSES, **names: Any) -> Loop:
    """`statement` for each row `b, m, fen, san`, with no wrapper's call in the way."""
    exec(
        f"def run(rows=rows):\n for b, m, fen, san in rows:\n  {statement}",
        scope := {"rows": rows * passes, **names},
    )
    return scope["run"]


_USUAL = {"FEN read": "make(fen)", "FEN write": "b.fen()"}
_LIKE_PYTHON_CHESS = {"SAN read": "b.parse_san(san)", "SAN write": "b.san(m)"}
_STACK = _USUAL | _LIKE_PYTHON_CHESS | {"push and pop": "b.push(m); b.pop()"}
_BULLET = {
    "push and pop": "b.apply(m); b.undo()",
    "SAN read": "from_san(san, b)",
    "SAN write": "m.san(b)",
}

# For each library: how to make a board and a move, to list the legal moves, and to do the rest.
LIBRARIES = {
    "pieceworks": ("lib.Board", "b.parse_uci(uci)", "b.legal_moves", _STACK),
    "chess": ("lib.Board", "b.parse_uci(uci)", "list(b.legal_moves)", _STACK),
    "bulletchess": (
        "lib.Board.from_fen",
        "lib.Move.from_uci(uci)",
        "b.legal_moves()",
        _USUAL | _BULLET,
    ),
    "cozy_chess": ("lib.Board.from_fen", "None", "b.generate_moves()", _USUAL),
    "tensor_chess": ("lib.Position", "None", "b.generate_legal_moves()", _USUAL),
    "fastchess": ("lib.Board", "None", "b.legal_moves_uci()", _USUAL),
    "esca": (
        "lib.Position.from_fen",
        "b.parse_uci(uci)",
        "b.legal_moves()",
        {"FEN read": "make(fen)"} | _LIKE_PYTHON_CHESS,
    ),
}


def standard() -> None:
    positions = sample(Board())
    loops: dict[str, dict[str, Loop]] = {}
    for name, (maker, mover, listing, statements) in LIBRARIES.items():
        if (lib := peer(name)) is None:
            continue
        make, rows = eval(maker, {"lib": lib}), []
        for fen, uci, san in positions:
            board = make(fen)
            rows.append((board, eval(mover, {"lib": lib, "b": board, "uci": uci}), fen, san))
        from_san = lib.Move.from_san if name == "bulletchess" else None
        for work, statement in ({"legal_moves": listing} | statements).items():
            loops.setdefault(work, {})[name] = loop(statement, rows, make=make, from_san=from_san)
    for work, rivals in loops.items():
        times = race(rivals, rounds=9)
        ours = CALLS / times.pop("pieceworks")
        if times:
            best = min(times, key=times.__getitem__)
            report(work, "call", ours, best, CALLS / times[best])
        if "chess" in times:
            report(work, "call", ours, "python-chess", CALLS / times["chess"])


_WALK = """
def walk():
    leaves = 0
    for move in {moves}:
        b.{push}(move)
        for reply in {moves}:
            b.{push}(reply)
            leaves += len({moves})
            b.{pop}()
        b.{pop}()
    assert leaves == 97_862
"""
_WALKERS = {
    "pieceworks": ("push", "pop"),
    "bulletchess": ("apply", "undo"),
    "chess": ("push", "pop"),
}


def tree_walk() -> None:
    """Two plies deep from Kiwipete, counting the moves of the leaves."""
    walks = {}
    for name, (push, pop) in _WALKERS.items():
        if (lib := peer(name)) is not None:
            maker, _, moves, _ = LIBRARIES[name]
            scope = {"b": eval(maker, {"lib": lib})(KIWIPETE)}
            exec(_WALK.format(moves=moves, push=push, pop=pop), scope)
            walks[name] = scope["walk"]
    rates = {name: 2039 / seconds for name, seconds in race(walks, rounds=15).items()}
    ours = rates.pop("pieceworks")
    for name, theirs in rates.items():
        report("tree walk", "leaves", ours, "python-chess" if name == "chess" else name, theirs)


def custom() -> None:
    queen = Unlimited(Direction.ORTHOGONAL + Direction.DIAGONAL)
    kinds = {
        "amazon": PieceKind("amazon", "a", queen | Limited(Direction.KNIGHT)),
        "nightrider": PieceKind("nightrider", "n", Unlimited(Direction.KNIGHT)),
    }
    many = [
        PieceKind(letter, letter, queen | Unlimited(Direction.KNIGHT))
        for letter in "acdefghijlmostuv"
    ]
    seconds = race({"build": lambda: Rules(*many)})["build"]
    print(f"  building Rules of 16 new kinds: {seconds * 1e3:.2f} ms")
    if (fish := peer("pyffish")) is None:
        return
    for variant, kind in kinds.items():
        rules = Rules(kind, promotions="arbn" if variant == "amazon" else "qrbn")
        fens = [fen for fen, _, _ in sample(Board(fish.start_fen(variant), rules=rules))]
        rows = [(Board(fen, rules=rules), variant, fen, None) for fen in fens]
        times = race(
            {
                "ours": loop("b.legal_moves", rows),
                "fish": loop("legal(m, fen, [])", rows[::100], legal=fish.legal_moves),
            }
        )
        report(
            f"legal_moves, {variant}",
            "call",
            CALLS / times["ours"],
            "pyffish",
            CALLS / 100 / times["fish"],
        )


def importing() -> None:
    script = (
        "import time; t = time.perf_counter(); import pieceworks; print(time.perf_counter() - t)"
    )
    best = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(15))
    print(f"  import pieceworks: {best * 1e3:.1f} ms")


def main() -> None:
    standard()
    tree_walk()
    custom()
    importing()
