"""Perft with no hash table, and leaves counted in bulk."""

import os
import subprocess
import sys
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


def forcing(variable: str, fen: str, depth: int) -> Elapsed:
    """On the path of older processors, which a variable of the environment asks for."""
    script = f"import pieceworks, timeit; b = pieceworks.Board({fen!r}); b.perft(2)\n"
    script += f"print(timeit.timeit(lambda: b.perft({depth}), number=1))"
    environment = os.environ | {variable: "1"}
    return Elapsed(subprocess.check_output([sys.executable, "-c", script], env=environment))


def main() -> None:
    for name, fen, depth, leaves in POSITIONS:
        board = Board(fen)
        assert board.perft(depth) == leaves
        rivals = {"one": partial(board.perft, depth), "two": partial(board.perft, depth, threads=2)}
        builds = [build for build in native_peers.BUILDS if native_peers.available(build)]
        for build in builds:
            rivals[build] = partial(native_peers.run, leaves, "perft", fen, depth, build=build)
        others = dict.fromkeys(["portable", "no PEXT"], leaves)  # how many leaves each has
        rivals["portable"] = partial(forcing, "PIECEWORKS_PORTABLE", fen, depth)
        rivals["no PEXT"] = partial(forcing, "PIECEWORKS_NO_PEXT", fen, depth)
        for label, rules in CUSTOM.items():
            rider = label == "nightrider"
            rivals[label] = partial(Board(fen, rules=rules, validate=False).perft, depth - rider)
            others[label] = rivals[label]()
        times = race(rivals, rounds=9)
        ours = leaves / times["one"]
        if builds:
            best = min(builds, key=times.__getitem__)
            cozy = f"cozy-chess with {best}", leaves / times[best]
            report(f"{name}, depth {depth}", "nodes", ours, *cozy)
            report(f"{name}, no PEXT", "nodes", leaves / times["no PEXT"], *cozy)
        report(f"{name}, two threads", "nodes", leaves / times["two"], "one", ours)
        for label, count in others.items():
            report(f"{name}, {label}", "nodes", count / times[label], "standard", ours)
