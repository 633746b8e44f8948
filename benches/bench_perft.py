"""Perft with no hash table, and leaves counted in bulk."""

from functools import partial

import native_peers
from harness import race, report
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


def main() -> None:
    for name, fen, depth, leaves in POSITIONS:
        board = Board(fen)
        assert board.perft(depth) == leaves
        custom = {label: Board(fen, rules=rules, validate=False) for label, rules in CUSTOM.items()}
        rivals = {"one": partial(board.perft, depth), "two": partial(board.perft, depth, threads=2)}
        rivals |= {label: partial(other.perft, depth) for label, other in custom.items()}
        if native_peers.available():
            rivals["cozy"] = partial(native_peers.run, leaves, "perft", fen, depth)
        times = race(rivals)
        ours = leaves / times["one"]
        if "cozy" in times:
            report(
                f"{name}, depth {depth}", "nodes", ours, "cozy-chess", leaves / times["cozy"], 1.5
            )
        report(f"{name}, two threads", "nodes", leaves / times["two"], "one", ours, 1.8)
        for label, other in custom.items():
            rate, target = other.perft(depth) / times[label], None if label == "nightrider" else 0.4
            report(f"{name}, {label}", "nodes", rate, "standard", ours, target)
