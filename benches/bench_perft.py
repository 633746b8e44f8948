"""Perft with no hash table, and leaves counted in bulk."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import native_peers
from harness import Elapsed, race, report
from pieceworks import STARTING_FEN, Board, Direction, Limited, PieceKind, Rules, Unlimited

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
POSITIONS = [("start", STARTING_FEN, 6, 119_060_324), ("Kiwipete", KIWIPETE, 5, 193_690_690)]

_ROOK, _BISHOP = Unlimited(Direction.ORTHOGONAL), Unlimited(Direction.DIAGONAL)
_KNIGHT = Limited(Direction.KNIGHT)


def _rules(**strategies: object) -> Rules:
    return Rules(*(PieceKind(letter, letter, moves) for letter, moves in strategies.items()))


CUSTOM = {
    "amazon": _rules(q=_ROOK | _BISHOP | _KNIGHT),
    "short rook, camel": _rules(
        r=Limited(Direction.ORTHOGONAL, 4),
        n=Limited([(f, r) for f in (-3, -1, 1, 3) for r in (-3, -1, 1, 3) if abs(f) != abs(r)]),
    ),
    "hoppelpoppel": _rules(
        n=_KNIGHT.moves_only() | _BISHOP.attacks_only(),
        b=_BISHOP.moves_only() | _KNIGHT.attacks_only(),
    ),
    "nightrider": _rules(n=Unlimited(Direction.KNIGHT)),
}


def portable(fen: str, depth: int) -> Elapsed:
    """On the path of processors without AVX2 and BMI2, which is chosen at import."""
    script = f"import pieceworks, timeit; b = pieceworks.Board({fen!r})\n"
    script += f"print(timeit.timeit(lambda: b.perft({depth}), number=1))"
    environment = os.environ | {"PIECEWORKS_PORTABLE": "1"}
    return Elapsed(subprocess.check_output([sys.executable, "-c", script], env=environment))


def in_small_counts(board: Board, depth: int) -> Callable[[], int]:
    """The same tree in counts of depth 3, which slide by arithmetic as `legal_moves` does."""
    boards = [board]
    for _ in range(depth - 3):
        boards = [parent.after(move) for parent in boards for move in parent.legal_moves]
    return lambda: sum(board.perft(3) for board in boards)


def main() -> None:
    for name, fen, depth, leaves in POSITIONS:
        board = Board(fen)
        assert board.perft(depth) == leaves
        rivals = {"one": partial(board.perft, depth), "two": partial(board.perft, depth, threads=2)}
        if native_peers.available():
            rivals["cozy"] = partial(native_peers.run, leaves, "perft", fen, depth)
        others = dict.fromkeys(["portable", "no PEXT table"], leaves)  # how many leaves each has
        rivals["portable"] = partial(portable, fen, depth)
        rivals["no PEXT table"] = in_small_counts(board, depth)
        for label, rules in CUSTOM.items():
            rider = label == "nightrider"
            rivals[label] = partial(Board(fen, rules=rules, validate=False).perft, depth - rider)
            others[label] = rivals[label]()
        times = race(rivals, rounds=9)
        ours = leaves / times["one"]
        if "cozy" in times:
            report(f"{name}, depth {depth}", "nodes", ours, "cozy-chess", leaves / times["cozy"])
        report(f"{name}, two threads", "nodes", leaves / times["two"], "one", ours)
        for label, count in others.items():
            report(f"{name}, {label}", "nodes", count / times[label], "standard", ours)
