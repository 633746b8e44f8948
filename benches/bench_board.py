"""Single calls from Python, over positions from seeded random games, beside each Python peer."""

import random
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from harness import peer, race, report

from pieceworks import Board, Direction, Limited, PieceKind, Rules, Unlimited

Loop = Callable[[], object]
COUNT = 2000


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


def loop(statement: str, rows: list[tuple[Any, ...]], **names: Any) -> Loop:
    """`statement` for each row `b, m, fen, san`, with no wrapper's call in the way."""
    exec(
        f"def run(rows=rows):\n for b, m, fen, san in rows:\n  {statement}",
        scope := {"rows": rows, **names},
    )
    return scope["run"]


# For each library: how to make a board and a move, then the statement for each kind of work.
LIBRARIES = {
    "pieceworks": ("lib.Board", "b.parse_uci(uci)", {
        "legal_moves": "b.legal_moves", "push and pop": "b.push(m); b.pop()", "FEN read": "make(fen)",
        "FEN write": "b.fen()", "SAN read": "b.parse_san(san)", "SAN write": "b.san(m)"}),
    "chess": ("lib.Board", "b.parse_uci(uci)", {
        "legal_moves": "list(b.legal_moves)", "push and pop": "b.push(m); b.pop()", "FEN read": "make(fen)",
        "FEN write": "b.fen()", "SAN read": "b.parse_san(san)", "SAN write": "b.san(m)"}),
    "bulletchess": ("lib.Board.from_fen", "lib.Move.from_uci(uci)", {
        "legal_moves": "b.legal_moves()", "push and pop": "b.apply(m); b.undo()", "FEN read": "make(fen)",
        "FEN write": "b.fen()", "SAN read": "from_san(san, b)", "SAN write": "m.san(b)"}),
    "cozy_chess": ("lib.Board.from_fen", "None", {"legal_moves": "b.generate_moves()", "FEN read": "make(fen)", "FEN write": "b.fen()"}),
    "tensor_chess": ("lib.Position", "None", {"legal_moves": "b.generate_legal_moves()", "FEN read": "make(fen)", "FEN write": "b.fen()"}),
    "fastchess": ("lib.Board", "None", {"legal_moves": "b.legal_moves_uci()", "FEN read": "make(fen)", "FEN write": "b.fen()"}),
    "esca": ("lib.Position.from_fen", "b.parse_uci(uci)", {
        "legal_moves": "b.legal_moves()", "FEN read": "make(fen)", "SAN read": "b.parse_san(san)", "SAN write": "b.san(m)"}),
}  # fmt: skip
TARGETS = {"legal_moves": 4, "push and pop": 1}


def standard() -> None:
    positions = sample(Board())
    loops: dict[str, dict[str, Loop]] = {}
    for name, (maker, mover, statements) in LIBRARIES.items():
        if (lib := peer(name)) is None:
            continue
        make, rows = eval(maker, {"lib": lib}), []
        for fen, uci, san in positions:
            board = make(fen)
            rows.append((board, eval(mover, {"lib": lib, "b": board, "uci": uci}), fen, san))
        from_san = lib.Move.from_san if name == "bulletchess" else None
        for work, statement in statements.items():
            loops.setdefault(work, {})[name] = loop(statement, rows, make=make, from_san=from_san)
    for work, rivals in loops.items():
        times = race(rivals, rounds=15)
        ours = COUNT / times.pop("pieceworks")
        if times:
            best = min(times, key=times.__getitem__)
            report(work, "call", ours, best, COUNT / times[best], TARGETS.get(work, 1.2))
        if "chess" in times:
            report(work, "call", ours, "python-chess", COUNT / times["chess"])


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
    print(
        f"  building Rules of 16 new kinds: {race({'': lambda: Rules(*many)})[''] * 1e3:.2f} ms  target 5 ms"
    )
    if (fish := peer("pyffish")) is None:
        return
    for variant, kind in kinds.items():
        rules = Rules(kind, promotions="arbn" if variant == "amazon" else "qrbn")
        fens = [fen for fen, _, _ in sample(Board(fish.start_fen(variant), rules=rules))]
        rows = [(Board(fen, rules=rules), variant, fen, None) for fen in fens]
        times = race(
            {
                "ours": loop("b.legal_moves", rows),
                "fish": loop("legal(m, fen, [])", rows[::40], legal=fish.legal_moves),
            }
        )
        report(
            f"legal_moves, {variant}",
            "call",
            COUNT / times["ours"],
            "pyffish",
            COUNT / 40 / times["fish"],
            500,
        )


def importing() -> None:
    script = (
        "import time; t = time.perf_counter(); import pieceworks; print(time.perf_counter() - t)"
    )
    best = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(15))
    print(f"  import pieceworks: {best * 1e3:.1f} ms  target 10 ms")


def main() -> None:
    standard()
    custom()
    importing()
